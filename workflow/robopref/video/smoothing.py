"""Gaussian averages along an axis, as a matrix."""

from functools import cache

import torch
from torch import Tensor


@cache
def averaging(outputs: int, inputs: int, reach: float) -> Tensor:
    """Weights (outputs, inputs) whose rows sum to one. `reach` is σ, as a share of the axis."""
    centres, places = ((torch.arange(n) + 0.5) / n for n in (outputs, inputs))
    weights = (-(((centres[:, None] - places) / reach) ** 2) / 2).softmax(dim=1)
    return weights.where(weights > 1e-9, 0)  # denormal numbers would slow every product down
