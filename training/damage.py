"""What happens to a scene on its way to a deinterlacer: editing, noise and compression.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from scenes import FRAMES, any_scene
from textures import log_uniform
from video import Samples, Video, compress

#: The frame that each field shows: film at half the rate in both phases, and 3:2 pulldown.
CADENCES = [[0, 0, 2, 2, 4, 4, 6, 6], [0, 1, 1, 2, 2, 3, 3, 4], [0, 0, 0, 1, 1, 2, 2, 2],
            [1, 1, 2, 2, 2, 3, 3, 4]]


def to_samples(values: NDArray[np.floating[Any]]) -> Samples:
    return np.asarray(np.clip(np.rint(values), 0, 255), np.uint8)


def mix(first: Video, second: Video, shares: NDArray[np.floating[Any]]) -> Video:
    """Mix two scenes, with a share of the second for each frame."""
    share: NDArray[np.float32] = shares.astype(np.float32)[:, None, None]
    return [to_samples(a * (1 - share) + b * share) for a, b in zip(first, second)]


def flat(like: Video, level: int) -> Video:
    return [np.full_like(plane, value) for plane, value in zip(like, (level, 128, 128))]


def edit(rng: Generator, scene: Video, footage: list[Video]) -> Video:
    """Now and then, add a cut, a dissolve, a fade, a flash or the cadence of film."""
    time = np.arange(FRAMES)
    kind = rng.random()
    if kind < 0.05:
        return mix(scene, any_scene(rng, footage), 1.0 * (time >= rng.integers(3, 6)))
    if kind < 0.06:
        shares = rng.uniform(0, 0.4) + time * rng.uniform(0, 0.08)
        return mix(scene, any_scene(rng, footage), shares)
    if kind < 0.09:
        return mix(scene, flat(scene, int(rng.choice([16, 235]))), time * rng.uniform(0, 0.1))
    if kind < 0.11:
        return mix(scene, flat(scene, 250), rng.uniform(0.1, 0.9) * (time == rng.integers(2, 6)))
    if kind < 0.17:
        return [plane[CADENCES[int(kind * 1000) % len(CADENCES)]] for plane in scene]
    return scene


def soften(plane: Samples) -> Samples:
    """Blur vertically, as cameras do against flicker."""
    rows = np.pad(plane, ((0, 0), (1, 1), (0, 0)), "edge").astype(np.float32)
    return to_samples((rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 4)


def add_noise(rng: Generator, scene: Video) -> Video:
    """Add white noise, or that of tape, which is smeared along the lines."""
    strength = log_uniform(rng, 0.4, 7)
    is_tape = rng.random() < 0.4
    noisy = []
    for plane in scene:
        noise = rng.standard_normal(plane.shape, np.float32)
        if is_tape:
            noise = (noise + np.roll(noise, 1, 2) + np.roll(noise, 2, 2)) * 0.6
        noisy.append(to_samples(plane + noise * strength))
    return noisy


def shoot(rng: Generator, footage: list[Video]) -> Video:
    """Make a scene as the deinterlacer should give it."""
    scene = edit(rng, any_scene(rng, footage), footage)
    if rng.random() < 0.15:
        scene = [soften(plane) for plane in scene]
    if rng.random() < 0.2:
        scene = add_noise(rng, scene)
    return scene


def transmit(rng: Generator, scene: Video) -> Video:
    """Interlace a scene, top field first, and perhaps compress it."""
    frames = [plane[0::2].copy() for plane in scene]
    for woven, plane in zip(frames, scene):
        woven[:, 1::2] = plane[1::2, 1::2]
    kind = rng.random()
    if kind < 0.2:
        return compress(frames, f"-c:v mpeg2video -q:v {rng.integers(2, 9)} -bf {rng.integers(3)}")
    if kind < 0.27:
        return compress(frames, f"-c:v libx264 -preset veryfast -crf {rng.integers(16, 28)}")
    return frames
