"""Video in memory, and its way through ffmpeg.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.uint8]
#: The Y, U and V planes of 4:2:0 video, each indexed by frame, row and column.
Video = list[Samples]

MAX_FOOTAGE_FRAMES = 1500
MAX_FOOTAGE_WIDTH = 1280


def run_ffmpeg(arguments: list[str], data: bytes = b"") -> bytes:
    """Run ffmpeg with data as its standard input, and return its standard output."""
    command = ["ffmpeg", "-v", "error", "-filter_threads", "1", "-threads", "1", *arguments]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def split_planes(frames: Samples, width: int, height: int) -> Video:
    """Split an array with a row of bytes for each frame."""
    area = width * height
    luma, blue, red = np.split(frames, [area, area + area // 4], axis=1)
    chroma_shape = (-1, height // 2, width // 2)
    return [luma.reshape(-1, height, width), blue.reshape(chroma_shape), red.reshape(chroma_shape)]


def parse_y4m(data: bytes) -> Video:
    header_end = data.index(b"\n")
    tags = {word[:1]: word[1:] for word in data[:header_end].split()}
    width = int(tags[b"W"])
    height = int(tags[b"H"])
    marker = len(b"FRAME\n")
    frames = np.frombuffer(data, np.uint8, offset=header_end + 1)
    frames = frames.reshape(-1, marker + width * height * 3 // 2)
    return split_planes(frames[:, marker:], width, height)


def read_footage(path: Path) -> Video:
    """Decode the start of a progressive file."""
    width = f"'2*trunc(min(iw,{MAX_FOOTAGE_WIDTH})/2)'"
    graph = f"scale={width}:-2:flags=lanczos+accurate_rnd+bitexact,format=yuv420p"
    source = ["-i", f"file:{path}", "-map", "0:v:0", "-vf", graph, "-fps_mode", "passthrough"]
    output = ["-frames:v", str(MAX_FOOTAGE_FRAMES), "-f", "yuv4mpegpipe", "-"]
    return parse_y4m(run_ffmpeg(source + output))


def compress(video: Video, encoder: str) -> Video:
    """Encode frames as interlaced, top field first, and decode them again."""
    count, height, width = video[0].shape
    raw = np.concatenate([plane.reshape(count, -1) for plane in video], axis=1)
    source = f"-f rawvideo -s {width}x{height} -i - -vf setfield=tff"
    output = f"{encoder} -flags +ildct+ilme+bitexact -threads 1 -f nut -"
    stream = run_ffmpeg(f"{source} {output}".split(), raw.tobytes())
    decoder = "-flags +bitexact -i - -fps_mode passthrough -f yuv4mpegpipe -"
    return parse_y4m(run_ffmpeg(decoder.split(), stream))
