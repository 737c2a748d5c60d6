"""Short progressive scenes, cut from footage or made up, with a frame for each field.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

import textures
from textures import log_uniform
from video import Video

WIDTH = 224
HEIGHT = 160
FRAMES = 8
#: Around a layer, so that its edge seldom comes into view.
MARGIN = 40
SCALERS = [Image.Resampling.BICUBIC, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS,
           Image.Resampling.BOX, Image.Resampling.BILINEAR]

Track = NDArray[np.float64]


def track(rng: Generator) -> Track:
    """Get an offset for each frame: steady, accelerating, shaking, or along one axis."""
    time = np.arange(FRAMES)[:, None] - (FRAMES - 1) / 2
    speed = log_uniform(rng, 0.1, 7)
    path = time * rng.normal(0, speed, 2)
    if rng.random() < 0.6:
        path += time * time * rng.normal(0, speed * 0.04, 2)
        path += rng.normal(0, log_uniform(rng, 0.02, 0.4), (FRAMES, 2))
    axes = [[1, 1], [1, 1], [1, 0.3], [1, 0], [0, 1]]
    return np.asarray(path * axes[rng.integers(len(axes))])


def filmed(rng: Generator, footage: list[Video]) -> Video:
    """Cut a scene from the footage, at any scale and speed, perhaps with a moving camera."""
    video = footage[rng.integers(len(footage))]
    mirrored = tuple(np.flatnonzero(rng.random(3) < 0.5))
    video = [np.flip(plane, mirrored) for plane in video]
    if rng.random() < 0.3:
        video = [plane.transpose(0, 2, 1) for plane in video]
    count, height, width = video[0].shape
    step = min(int(rng.choice([1, 1, 1, 2])), count // FRAMES)
    first = rng.integers(count - step * (FRAMES - 1))
    path = track(rng) * (rng.random() < 0.35)
    path -= path.min(axis=0)
    extent = path.max(axis=0) + (WIDTH, HEIGHT)
    scale = min(rng.uniform(0.9, 3.2), *((width - 1, height - 1) / extent))
    corner = rng.uniform(0, (width, height) - extent * scale)
    scaler = SCALERS[rng.integers(len(SCALERS))]

    scene = []
    for plane in video:
        shrink = width // plane.shape[2]
        size = (WIDTH // shrink, HEIGHT // shrink)
        frames = []
        for i, offset in enumerate(path):
            left, top = (corner + offset * scale) / shrink
            box = (left, top, left + size[0] * scale, top + size[1] * scale)
            frame = Image.fromarray(plane[first + i * step])
            frames.append(np.asarray(frame.resize(size, scaler, box)))
        scene.append(np.stack(frames))
    return scene


def move(rng: Generator, layer: list[Image.Image], zoom: int) -> list[Image.Image]:
    """Show a layer in each frame. At a zoom of 1 it moves by whole pixels, as graphics do."""
    path = track(rng) * (rng.random() < 0.7)
    size = (WIDTH * zoom, HEIGHT * zoom)
    turn = 0j
    if zoom == 1 and rng.random() < 0.4:
        path = np.rint(path[1] - path[0]) * (np.arange(FRAMES)[:, None] - FRAMES // 2)
    elif path.any() and rng.random() < 0.4:
        turn = complex(*rng.normal(0, log_uniform(rng, 0.001, 0.03), 2))
    sampler = Image.Resampling.BILINEAR if zoom > 1 else Image.Resampling.NEAREST
    centre = complex(*size) / 2
    frames = []
    for i, offset in enumerate(path):
        spin = (1 + turn) ** (i - FRAMES // 2)
        shift = centre - spin * centre + (complex(*offset) + complex(MARGIN, MARGIN)) * zoom
        matrix = (spin.real, -spin.imag, shift.real, spin.imag, spin.real, shift.imag)
        frames.append(layer[i].transform(size, Image.Transform.AFFINE, matrix, sampler))
    return frames


def made_up(rng: Generator, footage: list[Video]) -> Video:
    """Move objects and text before a background."""
    zoom = 1 if rng.random() < 0.4 else 2
    size = ((WIDTH + 2 * MARGIN) * zoom, (HEIGHT + 2 * MARGIN) * zoom)
    is_plain = zoom == 1 and rng.random() < 0.4
    if is_plain:
        background = Image.new("RGBA", size, textures.colour(rng))
    else:
        background = textures.surface(rng, size, footage)
    frames = move(rng, [background] * FRAMES, zoom)
    for _ in range(rng.integers(3) + is_plain):
        if rng.random() < 0.35:
            layer = textures.text(rng, size, zoom, FRAMES)
        else:
            layer = textures.cutout(rng, size, footage, FRAMES)
        frames = list(map(Image.alpha_composite, frames, move(rng, layer, zoom)))

    scaler = SCALERS[rng.integers(len(SCALERS))]
    if zoom == 1 and rng.random() < 0.7:
        scaler = Image.Resampling.NEAREST
    contrast = min(rng.uniform(0.3, 2), 1)
    scene = []
    for band, shrink in enumerate((1, 2, 2)):
        plane_size = (WIDTH // shrink, HEIGHT // shrink)
        plane = np.stack([frame.getchannel(band).resize(plane_size, scaler) for frame in frames])
        scene.append(np.rint(128 + (plane - np.float32(128)) * contrast).astype(np.uint8))
    return scene


def scrolling(rng: Generator, footage: list[Video]) -> Video:
    """Scroll fine graphics by an odd number of rows, so that all fields show the same rows."""
    size = (WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN)
    kind = rng.random()
    if kind < 0.2:
        picture = np.asarray(textures.rules(rng, size))
    elif kind < 0.7:
        picture = np.asarray(textures.automaton(rng, size))
    else:
        picture = np.asarray(textures.surface(rng, size, footage))

    speed = np.array([rng.choice([-3, -1, 1, 3]), rng.integers(-3, 4)])
    corners = MARGIN + speed * (np.arange(FRAMES)[:, None] - FRAMES // 2)
    frames = np.stack([picture[top:top + HEIGHT, left:left + WIDTH] for top, left in corners])
    return [frames[:, ::shrink, ::shrink, band].copy() for band, shrink in enumerate((1, 2, 2))]


def any_scene(rng: Generator, footage: list[Video]) -> Video:
    if rng.random() < 0.5:
        return filmed(rng, footage)
    return made_up(rng, footage)
