"""Still pictures for made-up scenes. The channels that Pillow calls RGB hold Y, U and V.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import math
import string

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageChops, ImageDraw, ImageFont

from video import Video

Colour = tuple[int, int, int, int]
Size = tuple[int, int]

FONTS = ["Sans", "Sans-Bold", "SansMono", "SansMono-Bold", "Serif", "Serif-Bold"]
CLOCK_FONTS = ["SansMono", "SansMono-Bold"]
LETTERS = list(string.ascii_letters + string.digits + " " * 10 + ".,:-=")
#: The cellular automaton that the filter is tested on, with its mirror images and negatives.
TESTED_RULES = (110, 124, 137, 193)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def colour(rng: Generator) -> Colour:
    blue, red = np.clip(rng.normal(128, rng.choice([8, 30, 70, 200]), 2), 16, 240)
    return int(rng.integers(8, 245)), int(blue), int(red), 255


def photograph(rng: Generator, size: Size, footage: list[Video]) -> Image.Image:
    """Take a part of a frame of the footage."""
    video = footage[rng.integers(len(footage))]
    frame = rng.integers(len(video[0]))
    height, width = video[0].shape[1:]
    scale = min(width / size[0], height / size[1]) * rng.uniform(0.7, 1)
    left = rng.uniform(0, width - size[0] * scale)
    top = rng.uniform(0, height - size[1] * scale)
    box = np.array([left, top, left + size[0] * scale, top + size[1] * scale])
    bands = []
    for plane in video:
        part = tuple(box * plane.shape[2] / width)
        bands.append(Image.fromarray(plane[frame]).resize(size, Image.Resampling.BICUBIC, part))
    return Image.merge("RGB", bands).convert("RGBA")


def draw_shape(rng: Generator, draw: ImageDraw.ImageDraw, size: Size, radius: float,
               outline: int) -> None:
    x, y = rng.uniform(0, size)
    aspect = log_uniform(rng, 0.3, 3)
    box = (x - radius * aspect, y - radius / aspect, x + radius * aspect, y + radius / aspect)
    ink = (20, 128, 128, 255) if outline else None
    kind = rng.integers(4)
    if kind == 0:
        draw.ellipse(box, colour(rng), ink, outline)
    elif kind == 1:
        draw.rectangle(box, colour(rng), ink, outline)
    elif kind == 2:
        corners = [(x + dx, y + dy) for dx, dy in rng.normal(0, radius, (4, 2))]
        draw.polygon(corners, colour(rng))
        draw.line(corners + corners[:1], ink or colour(rng), outline)
    else:
        dx, dy = rng.normal(0, [8 * radius, 3 * radius])
        draw.line((x - dx, y - dy, x + dx, y + dy), colour(rng), int(rng.integers(1, 6)))


def shapes(rng: Generator, size: Size) -> Image.Image:
    """Pile up shapes of all sizes: many like foliage, or a few with outlines like a cartoon."""
    picture = Image.new("RGBA", size, colour(rng))
    draw = ImageDraw.Draw(picture)
    count = int(log_uniform(rng, 10, 800))
    outline = int(rng.integers(5)) if count < 100 else 0
    smallest = size[0] / math.sqrt(count) / 5
    for radius in sorted(smallest / np.sqrt(rng.uniform(0.01, 1, count)), reverse=True):
        draw_shape(rng, draw, size, radius, outline)
    return picture


def waves(rng: Generator, size: Size) -> Image.Image:
    """Make a grating, whose lines may be curved, or two that cross: fabric, tiles, test cards."""
    x = np.linspace(-1, 1, size[0], dtype=np.float32)[None, :]
    y = np.linspace(-1, 1, size[1], dtype=np.float32)[:, None]
    wave = np.zeros((size[1], size[0]), np.float32)
    for _ in range(rng.integers(1, 3)):
        across, down, bend = rng.normal(0, log_uniform(rng, 0.03, 0.35) * size[1], 3).tolist()
        bend *= int(rng.integers(2))
        wave += np.sin(across * x + down * y + bend * (x * x + y * y))
    mix = np.clip(128 + wave * log_uniform(rng, 30, 600), 0, 255).astype(np.uint8)
    ends = [Image.new("RGBA", size, colour(rng)) for _ in range(2)]
    return Image.composite(ends[0], ends[1], Image.fromarray(mix))


def grid(rng: Generator, size: Size, background: Image.Image) -> Image.Image:
    """Rule thin lines over a picture: fences, blinds, tables of figures."""
    draw = ImageDraw.Draw(background)
    ink = colour(rng)
    thickness = int(rng.integers(1, 5))
    slope = rng.normal(0, log_uniform(rng, 0.002, 0.2))
    pitch = thickness * log_uniform(rng, 3, 30)
    has_columns = rng.random() < 0.6
    for at in np.arange(-size[0], 2 * size[0], pitch):
        draw.line((0, at, size[0], at + slope * size[0]), ink, thickness)
        if has_columns:
            draw.line((at, 0, at - slope * size[1], size[1]), ink, thickness)
    return background


def rules(rng: Generator, size: Size) -> Image.Image:
    """Rule level lines of whole pixels on a plain ground, and perhaps upright ones too."""
    picture = np.full((size[1], size[0], 4), colour(rng), np.uint8)
    ink = colour(rng)
    thickness = rng.choice([1, 1, 1, 2])
    pitch = 2 * int(log_uniform(rng, 3, 16)) + (rng.random() < 0.3)
    picture[(np.arange(size[1]) + rng.integers(pitch)) % pitch < thickness] = ink
    if rng.random() < 0.6:
        picture[:, np.arange(size[0]) % pitch < thickness] = ink
    return Image.fromarray(picture)


def automaton(rng: Generator, size: Size) -> Image.Image:
    """Grow a pattern of single pixels, which nearly repeats, as dither and fabric do."""
    rule = rng.choice([rule for rule in range(256) if rule not in TESTED_RULES])
    rows = [rng.integers(2, size=size[0])]
    while len(rows) < size[1]:
        neighbourhood = 4 * np.roll(rows[-1], 1) + 2 * rows[-1] + np.roll(rows[-1], -1)
        rows.append(rule >> neighbourhood & 1)
    ends = [Image.new("RGBA", size, colour(rng)) for _ in range(2)]
    return Image.composite(ends[0], ends[1], Image.fromarray(np.array(rows, bool)))


def cells(rng: Generator, size: Size) -> Image.Image:
    """Make square cells of two colours."""
    side = int(rng.choice([1, 2, 3, 4, 8]))
    filled = rng.random((size[1] // side, size[0] // side)) < rng.uniform(0.05, 0.5)
    mix = Image.fromarray(filled).resize(size, Image.Resampling.NEAREST)
    ends = [Image.new("RGBA", size, colour(rng)) for _ in range(2)]
    return Image.composite(ends[0], ends[1], mix)


def text(rng: Generator, size: Size, zoom: int, frames: int) -> list[Image.Image]:
    """Make a ticker, credits or a running clock for each frame, on a band or on nothing."""
    is_clock = rng.random() < 0.4
    height = int(log_uniform(rng, 9, 40)) * zoom
    name = f"DejaVu{rng.choice(CLOCK_FONTS if is_clock else FONTS)}.ttf"
    font = ImageFont.truetype(name, height, layout_engine=ImageFont.Layout.BASIC)
    smoothing = "1" if rng.random() < 0.4 else "L"
    ink = colour(rng)
    pitch = int(height * rng.uniform(1.2, 2))
    count = min(int(rng.choice([1, 2, 10, 10])), size[1] // pitch)
    top = (size[1] - count * pitch) // 2
    ground = Image.new("RGBA", size, (*ink[:3], 0))
    if rng.random() < 0.5:
        ImageDraw.Draw(ground).rectangle((0, top, size[0], top + count * pitch), colour(rng))

    alphabet = list(string.digits) if is_clock else LETTERS
    lines = rng.choice(alphabet, (count, 2 * size[0] // height))
    restlessness = rng.choice([0, 0.3, 1, 1], lines.shape)
    pictures = []
    for _ in range(frames if is_clock else 1):
        changes = rng.random(lines.shape) < restlessness
        lines = np.where(changes, rng.choice(alphabet, lines.shape), lines)
        pictures.append(ground.copy())
        draw = ImageDraw.Draw(pictures[-1])
        draw.fontmode = smoothing
        for number, line in enumerate(lines):
            draw.text((0, top + number * pitch), "".join(line), ink, font)
    return pictures if is_clock else pictures * frames


def surface(rng: Generator, size: Size, footage: list[Video]) -> Image.Image:
    """Make an opaque picture of any kind."""
    kind = rng.random()
    if kind < 0.45:
        return photograph(rng, size, footage)
    if kind < 0.72:
        return shapes(rng, size)
    if kind < 0.82:
        return grid(rng, size, surface(rng, size, footage))
    if kind < 0.9:
        return waves(rng, size)
    if kind < 0.93:
        return cells(rng, size)
    return Image.new("RGBA", size, colour(rng))


def cutout(rng: Generator, size: Size, footage: list[Video], frames: int) -> list[Image.Image]:
    """Make a few objects with nothing around them, for each frame. Some flicker, as fire does."""
    mask = Image.new("RGBA", size)
    draw = ImageDraw.Draw(mask)
    for _ in range(rng.integers(3, 12)):
        draw_shape(rng, draw, size, log_uniform(rng, 0.02, 0.2) * size[1], 0)
    filling = surface(rng, size, footage)
    flickers = rng.random() < 0.2
    pictures = []
    for _ in range(frames if flickers else 1):
        pictures.append(ImageChops.offset(filling, *(rng.integers(size) * flickers).tolist()))
        pictures[-1].putalpha(mask.getchannel("A"))
    return pictures if flickers else pictures * frames
