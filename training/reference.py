"""The filter's reference in C, which makes the network's inputs exactly as the filter does.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from video import Video

ROOT = Path(__file__).resolve().parent.parent
SOURCES = [f"tests/api/deinterlace_{part}.c" for part in ("crops", "inputs", "search")]

SIDE_INPUTS = 16
TERMS = {"fast": 16, "best": 32}
#: The structure Example of deinterlace_crops.c.
EXAMPLE = np.dtype([
    ("terms", np.int16, TERMS["best"]),
    ("side", np.uint8, SIDE_INPUTS),
    ("correction", np.int16),
    ("is_still", np.int16),
])
Examples = NDArray[np.void]


class Window(ctypes.Structure):
    _fields_ = [
        ("current", ctypes.c_void_p),
        ("neighbours", ctypes.c_void_p * 4),
        ("is_missing", ctypes.c_int * 4),
        ("parity", ctypes.c_int),
        ("width", ctypes.c_int),
        ("height", ctypes.c_int),
        ("depth", ctypes.c_int),
        ("shift_x", ctypes.c_int),
        ("shift_y", ctypes.c_int),
    ]


class Vectors(ctypes.Structure):
    _fields_ = [
        ("blocks", ctypes.c_void_p),
        ("columns", ctypes.c_int),
        ("rows", ctypes.c_int),
        ("side", ctypes.c_int),
    ]


@functools.cache
def library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/reference.so"
        options = ["-O3", "-march=native", "-shared", "-fPIC", "-I.", "-o", path]
        subprocess.run(["cc", *options, *SOURCES, "-lm"], cwd=ROOT, check=True)
        return ctypes.CDLL(path)


class Field:
    """A field of interlaced video, top field first, with the motion around it."""

    def __init__(self, video: Video, time: int, is_first: bool, is_last: bool) -> None:
        frame, parity = divmod(time, 2)
        before = frame + 1 if is_first else frame - 1
        after = frame - 1 if is_last else frame + 1
        if is_first and is_last:
            before = after = frame
        near = (frame, after) if parity else (before, frame)
        missing = (is_first and not parity, is_last and parity, is_first, is_last)

        self.planes = [plane[[frame, *near, before, after]].astype(np.uint16) for plane in video]
        self.windows = []
        for index, plane in enumerate(self.planes):
            current, *neighbours = (samples.ctypes.data for samples in plane)
            height, width = plane.shape[1:]
            shift = min(index, 1)
            self.windows.append(
                Window(current, tuple(neighbours), missing, parity, width, height, 8, shift, shift))
        self.motion = (Vectors * 8)()
        library().search_motion(ctypes.byref(self.windows[0]), self.motion)

    def __del__(self) -> None:
        library().free_motion(self.motion)

    def crop(self, plane: int, truth: NDArray[np.uint8], quality: str,
             box: tuple[int, int, int, int]) -> Examples:
        """Get the examples in a box: left, top, width and height, counted in missing samples."""
        examples = np.empty((box[3], box[2]), EXAMPLE)
        wanted = truth.astype(np.uint16)
        library().cut_crop(ctypes.byref(self.windows[plane]), self.motion, TERMS[quality],
                           wanted.ctypes, (ctypes.c_int * 4)(*box), examples.ctypes)
        return examples
