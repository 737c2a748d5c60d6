"""Train the networks of deinterlace_gpu, and write their weights into its source.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import argparse
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch

from examples import make_examples
from export import write_weights
from fit import fit
from network import Network
from reference import ROOT, TERMS
from scenes import FRAMES, HEIGHT, WIDTH
from video import Video, read_footage

#: A moving camera needs room around a scene, which may also be turned on its side.
SMALLEST_SIDE = max(WIDTH, HEIGHT)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0],
                                     formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("footage", type=Path, nargs="+", help="progressive video files")
    parser.add_argument("--seed", type=int, default=1, help="of all random choices")
    parser.add_argument("--scenes", type=int, default=3200, help="to cut crops from")
    parser.add_argument("--steps", type=int, default=56000, help="of the optimiser")
    parser.add_argument("--output", type=Path, help="the file to write",
                        default=ROOT / "kernels/deinterlace_weights.h")
    arguments = parser.parse_args()
    if arguments.seed < 0 or arguments.scenes < 1 or arguments.steps < 1:
        parser.error("the seed must be at least 0, and the scenes and steps at least 1")
    if not arguments.output.parent.is_dir():
        parser.error(f"there is no folder {arguments.output.parent}")
    return arguments


def read_checked(path: Path) -> Video:
    try:
        video = read_footage(path)
    except subprocess.CalledProcessError:
        sys.exit(f"error: ffmpeg cannot decode video from {path}")
    count, height, width = video[0].shape
    if count < FRAMES or min(width, height) < SMALLEST_SIDE:
        sys.exit(f"error: {path} has {count} frames of {width}x{height}, but training needs "
                 f"{FRAMES} of {SMALLEST_SIDE}x{SMALLEST_SIDE} or more")
    return video


def train(quality: str, arguments: argparse.Namespace) -> Network:
    """Train on one thread, so that the result does not depend on the number of cores."""
    torch.set_num_threads(1)
    footage = [read_checked(path) for path in arguments.footage]
    print(f"{quality}: making {arguments.scenes} scenes", flush=True)
    crops = make_examples(arguments.seed, arguments.scenes, footage, quality)
    del footage
    return fit(crops, quality, arguments.steps, arguments.seed)


def main() -> None:
    arguments = parse_arguments()
    with ProcessPoolExecutor(len(TERMS), get_context("spawn")) as pool:
        jobs = {quality: pool.submit(train, quality, arguments) for quality in TERMS}
        write_weights({quality: job.result() for quality, job in jobs.items()}, arguments.output)
    print(f"wrote {arguments.output}")


if __name__ == "__main__":
    main()
