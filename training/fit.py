"""The training loop.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import numpy as np
import torch
from torch import Tensor

from network import Network
from optimiser import Soap
from reference import TERMS, Examples

BATCH = 24
PEAK_RATE = 5e-3
WARM_UP_STEPS = 100
#: A mean squared error that is too small to see. Crops that are better count for less.
ERROR_FLOOR = 3
#: In decibels, for a crop with twice the squared error of the cubic estimate, and at most.
FINE = 5
MAX_FINE = 20
REPORTS = 20


def column(crops: Examples, name: str) -> Tensor:
    return torch.from_numpy(crops[name]).float()


def errors(network: Network, crops: Examples) -> Tensor:
    """Get the network's error for each sample that is not on the edge of its crop."""
    terms = torch.from_numpy(crops["terms"][..., :network.terms]).float().div_(64)
    side = column(crops, "side").div_(64)
    inner = crops[:, 1:-1, 1:-1]
    error = network(terms, side) - column(inner, "correction") / 16
    return error * (1 - column(inner, "is_still"))


def loss_of(network: Network, crops: Examples) -> Tensor:
    """Get the crops' mean error in decibels, so that no kind of scene outweighs the others.

    Decibels alone would reward gambling: where no field shows on which side of an edge a row
    lies, a right guess gains more of them than a wrong one loses. So a crop that comes out worse
    than the cubic estimate is also fined.
    """
    inner = crops[:, 1:-1, 1:-1]
    cubic_errors = column(inner, "correction") / 16 * (1 - column(inner, "is_still"))
    cubic = cubic_errors.square().mean((1, 2)) + ERROR_FLOOR
    ours = errors(network, crops).square().mean((1, 2)) + ERROR_FLOOR
    return (10 * ours.log10() + (FINE * (ours / cubic - 1)).clamp(0, MAX_FINE)).mean()


def fit(crops: Examples, quality: str, steps: int, seed: int) -> Network:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = Network(TERMS[quality], has_layer=quality == "best")
    optimisers = [Soap(parameter) for parameter in network.parameters()]
    losses = []
    for step in range(steps):
        batch = crops.take(rng.integers(len(crops), size=BATCH), axis=0)
        loss = loss_of(network, batch)
        loss.backward()
        for optimiser in optimisers:
            optimiser.step(PEAK_RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / steps))
        network.keep_in_range()

        losses.append(loss.item())
        if len(losses) * REPORTS >= steps:
            print(f"{quality}: step {step + 1} of {steps}, loss {np.mean(losses):.3f}", flush=True)
            losses.clear()
    return network
