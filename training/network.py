"""The network in floats. A term's unit is a level of 8-bit video.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from reference import SIDE_INPUTS

CHANNELS = 16
#: What the filter's integers can hold.
MAX_HIDDEN = 255 / 32
MAX_FACTOR = 2047 / 1024
MAX_WEIGHT = 32767 / 4096
#: Smaller steps suit the last layer.
OUTPUT_GAIN = 0.25


class Compand(torch.autograd.Function):
    """Half of log2(1 + |x|), with straight lines between the powers of 2, as the filter has it."""

    @staticmethod
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Tensor:
        (values,) = args
        raised = values.abs().add_(1)
        ctx.save_for_backward(raised.copysign(values))
        return raised.view(torch.int32).sub_(127 << 23).mul(2.0**-24)

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Tensor:
        return grad_outputs[0].div(ctx.saved_tensors[0]).mul_(0.5 / math.log(2))


def uniform(outputs: int, inputs: int, gain: float) -> nn.Parameter:
    return nn.Parameter((2 * torch.rand(outputs, inputs) - 1) * gain / math.sqrt(inputs))


class Network(nn.Module):
    """Chooses a factor for each term. Only the larger network looks at the samples around."""

    def __init__(self, terms: int, has_layer: bool) -> None:
        super().__init__()
        self.terms = terms
        self.has_layer = has_layer
        self.projection = nn.Parameter(torch.eye(terms))
        self.embedding = uniform(CHANNELS, SIDE_INPUTS + terms, 1)
        self.embedding_bias = nn.Parameter(torch.ones(CHANNELS))
        if has_layer:
            #: Indexed by output, and then by row, column and channel of the input.
            self.layer = uniform(CHANNELS, 9 * CHANNELS, 0.3)
            self.layer_bias = nn.Parameter(torch.zeros(CHANNELS))
        self.output = uniform(terms, CHANNELS, 0.05)
        self.output_bias = nn.Parameter(torch.zeros(terms))

    def kernel(self) -> Tensor:
        """Get the 3x3 layer, whose parameters are what it adds to its input."""
        identity = torch.zeros(CHANNELS, 3, 3, CHANNELS)
        identity[:, 1, 1] = torch.eye(CHANNELS)
        return self.layer.view_as(identity) + identity

    def forward(self, terms: Tensor, side: Tensor) -> Tensor:
        """Get the corrections for crops, indexed by number, row and column, but for their edges."""
        if not self.has_layer:
            terms = terms[:, 1:-1, 1:-1]
            side = side[:, 1:-1, 1:-1]
        features = Compand.apply(nn.functional.linear(terms, self.projection))
        hidden = nn.functional.linear(torch.cat([side, features], 3), self.embedding,
                                      self.embedding_bias)
        hidden = nn.functional.hardtanh(hidden, 0, MAX_HIDDEN)
        if self.has_layer:
            terms = terms[:, 1:-1, 1:-1]
            hidden = torch.conv2d(hidden.permute(0, 3, 1, 2), self.kernel().permute(0, 3, 1, 2),
                                  self.layer_bias).permute(0, 2, 3, 1)
            hidden = nn.functional.hardtanh(hidden, 0, MAX_HIDDEN)
        factors = nn.functional.linear(hidden, self.output * OUTPUT_GAIN,
                                       self.output_bias * OUTPUT_GAIN)
        return (nn.functional.hardtanh(factors, -MAX_FACTOR, MAX_FACTOR) * terms).sum(3)

    def keep_in_range(self) -> None:
        for parameter in self.parameters():
            limit = MAX_FACTOR if parameter is self.projection else MAX_WEIGHT - 1
            parameter.data.clamp_(-limit, limit)
