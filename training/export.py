"""Writes the networks as macros, in the order and the units that the filter's kernels read.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

from pathlib import Path

import torch
from torch import Tensor

from network import CHANNELS, OUTPUT_GAIN, Network

FACTOR_UNIT = 1024
WEIGHT_UNIT = 4096

HEAD = """\
/* The weights of deinterlace_gpu's networks. training/train.py writes this file, and
 * doc/deinterlace.md credits the footage that it learns from.
 *
 * A layer applies ROW to the number of each of its rows, and to that row's 16 weights. It has a row
 * for each input, for one group of 16 outputs after the other. In all layers but the projection,
 * the first input is a constant, so that its weights are the biases.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* clang-format off */
"""

TAIL = "/* clang-format on */\n"


def in_groups(matrix: Tensor) -> Tensor:
    """Turn a matrix with a row for each output into rows of weights, an input's in each."""
    return torch.cat([group.T for group in matrix.split(CHANNELS)])


def with_bias(matrix: Tensor, bias: Tensor) -> Tensor:
    return in_groups(torch.cat([bias[:, None], matrix], 1)) * WEIGHT_UNIT


def layers_of(network: Network) -> dict[str, Tensor]:
    layers = {
        "projection": in_groups(network.projection) * FACTOR_UNIT,
        "embedding": with_bias(network.embedding, network.embedding_bias),
        "output": with_bias(network.output, network.output_bias) * OUTPUT_GAIN,
    }
    if network.has_layer:
        by_row_and_channel = network.kernel().permute(0, 1, 3, 2).flatten(1)
        layers["convolution"] = with_bias(by_row_and_channel, network.layer_bias)
    return layers


def as_macro(name: str, rows: list[list[int]]) -> str:
    lines = [f"#define {name.upper()}(ROW)"]
    for number, row in enumerate(rows):
        quads = [", ".join(map(str, row[i:i + 4])) for i in range(0, CHANNELS, 4)]
        lines.append(f"    ROW({number}, {', '.join(f'INT4({quad})' for quad in quads)})")
    return " \\\n".join(lines) + "\n"


def write_weights(networks: dict[str, Network], path: Path) -> None:
    macros = [as_macro(f"{quality}_{name}", rows.round().int().tolist())
              for quality, network in networks.items()
              for name, rows in layers_of(network).items()]
    path.write_text(HEAD + "\n".join(macros) + TAIL)
