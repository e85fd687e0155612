"""VGG in 8-bit integers, on oneDNN's x86 kernels.

The scales come from a fixed synthetic picture, so a clip's features never depend on other clips.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

# With seven bits for a weight, a pair of products fits the 16 bits that CPUs without VNNI sum in.
LARGEST_WEIGHT = 63
# A layer's range against the picture's. Footage has less contrast, but excites deep layers more.
RANGE, RANGE_A_LAYER = 0.75, 0.1
GEOMETRY = ([1, 1], [1, 1], [1, 1], 1)  # stride, padding, dilation and groups

Layer = Callable[[Tensor], Tensor]


def is_supported() -> bool:
    """Whether this CPU has the instructions that make integers faster than floats."""
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def quantise(network: nn.Sequential, sample: Tensor) -> Layer:
    """The same function of normalised pixels as `network`, with the ranges seen on `sample`."""
    layers: list[Layer] = []
    convolutions = [module for module in network if isinstance(module, nn.Conv2d)]
    before = 1.0
    for module in network:
        sample = module(sample)
        if isinstance(module, nn.Conv2d):
            depth = convolutions.index(module)
            after = max(sample.max().item(), 1e-9) * (RANGE + RANGE_A_LAYER * depth) / 255
            if depth == 0:
                layers.append(_entrance(module, after))
            else:
                last = module is convolutions[-1]
                layers.append(_convolution(module, before, None if last else after))
            before = after
        elif isinstance(module, nn.MaxPool2d):
            layers.append(_halve)
    return lambda pixels: reduce(lambda values, layer: layer(values), layers, pixels)


def dead_leaves(side: int = 96, discs: int = 600) -> NDArray[np.uint8]:
    """Overlapping discs of all sizes and colours: a photograph's statistics, at full contrast."""
    rng, (y, x) = np.random.default_rng(0), np.indices((side, side))
    picture = np.zeros((1, side, side, 3), np.uint8)
    for radius in 1.5 / np.sqrt(np.sort(rng.uniform(1e-3, 1, discs))):
        across, down = rng.uniform(0, side, 2)
        picture[0, np.hypot(x - across, y - down) < radius] = rng.integers(256, size=3)
    return picture


def _entrance(module: nn.Conv2d, after: float) -> Layer:
    """From floats to steps of `after`. Rounding the pixels would cost more than all the rest."""
    assert module.bias is not None
    weight, bias = module.weight / after, module.bias / after + 0.5
    return lambda pixels: torch.conv2d(pixels, weight, bias, padding=1).clamp_(0, 255).byte()


def _convolution(module: nn.Conv2d, before: float, after: float | None) -> Layer:
    """With its ReLU, from steps of `before` to steps of `after` or, without that, to floats."""
    weights = module.weight.contiguous().flatten(1)
    steps = weights.abs().amax(dim=1).clamp(min=1e-12) / LARGEST_WEIGHT
    # Rounding the running sum passes each error on to a neighbour, where it mostly cancels.
    sums = nn.functional.pad((weights / steps[:, None]).cumsum(dim=1).round(), (1, 0))
    whole = sums.diff().to(torch.int8).view(module.weight.shape)
    packed = torch.ops.onednn.qconv_prepack(whole, steps, before, 0, *GEOMETRY, None)
    given = (before, 0, packed, steps, torch.zeros(len(steps), dtype=torch.long), module.bias)
    output = (after, 0, None) if after else (1.0, 0, torch.float32)
    arguments = (*given, *GEOMETRY, *output, "relu", [], "")
    return lambda values: torch.ops.onednn.qconv_pointwise(values, *arguments)


def _halve(values: Tensor) -> Tensor:
    """Max pooling over 2 × 2 cells, which torch's own does slowly on bytes."""
    rows = torch.maximum(values[:, :, :-1:2], values[:, :, 1::2])
    return torch.maximum(rows[..., :-1:2], rows[..., 1::2])
