"""Writes the networks as C, in the order and the units that the filter's kernels read.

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
 * doc/deinterlace.md credits the footage that it learns from. The filter and the tests' reference
 * each include it, so that the tests link with a library that lacks the filter.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_DEINTERLACE_WEIGHTS_H
#define AVFILTER_GPU_DEINTERLACE_WEIGHTS_H

#include <stdint.h>

#include "kernels/params/deinterlace.h"

/* clang-format off */
"""

TAIL = """\
/* clang-format on */

#endif /* AVFILTER_GPU_DEINTERLACE_WEIGHTS_H */
"""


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
        layers["3x3 layer"] = with_bias(by_row_and_channel, network.layer_bias)
    return layers


def write_weights(networks: dict[str, Network], path: Path) -> None:
    lines = []
    for quality, network in networks.items():
        size = f"[{quality.upper()}_WEIGHT_ROWS][CHANNELS]"
        lines.append(f"static const int16_t {quality}_weights{size} = {{")
        for name, rows in layers_of(network).items():
            lines.append(f"    /* {name} */")
            for row in rows.round().int().tolist():
                lines.append(f"    {{ {', '.join(map(str, row))} }},")
        lines.append("};\n")
    path.write_text(HEAD + "\n".join(lines) + TAIL)
