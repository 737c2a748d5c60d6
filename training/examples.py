"""The crops that the network learns from.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import numpy as np
from numpy.random import Generator

from damage import shoot, transmit
from reference import EXAMPLE, Examples, Field
from scenes import scrolling
from video import Video

#: Of a crop, in missing samples. The outermost only feed the 3x3 layer.
COLUMNS = 26
ROWS = 18
#: The fields of a scene that have a frame on each side.
FIELDS = (2, 3, 4, 5)
#: The planes of the crops from each field.
PLANES = (0, 0, 0, 0, 1, 2)
CROPS_PER_SCENE = len(FIELDS) * len(PLANES)
#: How often a field is treated as if its frame began the stream, and how often as if it ended it.
SHARE_OF_ENDS = 0.03
#: The share of further scenes with scrolling graphics. Without them the fast network, which cannot
#: look around a sample, makes thin lines in those thicker than they are.
SHARE_OF_SCROLLING = {"fast": 0.04, "best": 0}


def place(rng: Generator, size: int, extent: int) -> int:
    """Choose where a crop starts. The edges of a plane get their share."""
    return int(np.clip(rng.integers(-4, size - extent + 5), -1, size - extent + 1))


def crops_of_scene(rng: Generator, truth: Video, quality: str) -> list[Examples]:
    video = transmit(rng, truth)
    crops = []
    for time in FIELDS:
        is_first, is_last = (rng.random(2) < SHARE_OF_ENDS).tolist()
        if is_first and rng.random() < 0.2:
            is_last = True
        field = Field(video, time, is_first, is_last)
        for plane in PLANES:
            height, width = truth[plane][time].shape
            box = (place(rng, width, COLUMNS), place(rng, height // 2, ROWS), COLUMNS, ROWS)
            crops.append(field.crop(plane, truth[plane][time], quality, box))
    return crops


def make_examples(seed: int, scenes: int, footage: list[Video], quality: str) -> Examples:
    """Get crops, indexed by number, row and column."""
    total = scenes + int(scenes * SHARE_OF_SCROLLING[quality])
    crops = np.empty((total, CROPS_PER_SCENE, ROWS, COLUMNS), EXAMPLE)
    for number in range(total):
        rng = np.random.default_rng([seed, number])
        make_scene = shoot if number < scenes else scrolling
        crops[number] = crops_of_scene(rng, make_scene(rng, footage), quality)
    return crops.reshape(-1, ROWS, COLUMNS)
