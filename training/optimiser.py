"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradients.

The network's inputs are strongly correlated, which slows Adam down, and its matrices are so small
that their eigenvectors cost nothing.

SPDX-License-Identifier: LGPL-2.1-or-later
"""

import torch
from torch import Tensor

MOMENTUM_DECAY = 0.95
VARIANCE_DECAY = 0.99
STEPS_PER_BASIS = 20


class Soap:
    """The optimiser's state for one parameter. A vector counts as a matrix with one column."""

    def __init__(self, parameter: Tensor) -> None:
        self.parameter = parameter
        self.shape = (len(parameter), parameter.numel() // len(parameter))
        self.steps = 0
        self.momentum = torch.zeros(self.shape)
        self.variance = torch.zeros(self.shape)
        self.covariances = [torch.zeros(size, size) for size in self.shape]
        self.bases = [torch.eye(size) for size in self.shape]

    def renew_bases(self) -> None:
        old = self.bases
        self.bases = [torch.linalg.eigh(matrix.double())[1].float() for matrix in self.covariances]
        left, right = ((before.T @ after).square() for before, after in zip(old, self.bases))
        self.variance = left.T @ self.variance @ right

    def step(self, rate: float) -> None:
        """Follow the parameter's gradient, and clear it."""
        assert self.parameter.grad is not None
        gradient = self.parameter.grad.reshape(self.shape)
        self.parameter.grad = None
        self.steps += 1

        left, right = self.bases
        self.momentum.lerp_(gradient, 1 - MOMENTUM_DECAY)
        self.variance.lerp_((left.T @ gradient @ right).square(), 1 - VARIANCE_DECAY)
        mean = left.T @ self.momentum @ right / (1 - MOMENTUM_DECAY**self.steps)
        deviation = (self.variance / (1 - VARIANCE_DECAY**self.steps)).sqrt()
        change = left @ (mean / (deviation + 1e-8)) @ right.T
        self.parameter.data.sub_(change.view_as(self.parameter), alpha=rate)

        self.covariances[0].lerp_(gradient @ gradient.T, 1 - VARIANCE_DECAY)
        self.covariances[1].lerp_(gradient.T @ gradient, 1 - VARIANCE_DECAY)
        if self.steps % STEPS_PER_BASIS == 0:
            self.renew_bases()
