"""ImageNet VGG features of video frames."""

import numpy as np
import safetensors
import torch
import torchvision
from numpy.typing import NDArray

from robopref.arrays import Floats
from robopref.problems import unreadable_as

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # as the network was trained
GRID = 4
BATCH = 4


def load_backbone(name: str, weights: str) -> torch.nn.Module:
    """The convolutional part of torchvision's `name`, with the weights of a .safetensors file."""
    with torch.device("meta"):  # allocates and initialises nothing
        network = torchvision.models.get_model(name, init_weights=False).features
    cure = f"Give the weights of {name}, in the safetensors format."
    with unreadable_as("video.weights", cure), safetensors.safe_open(weights, "pt") as file:
        keys = [key for key in file.keys() if key.startswith("features.")]  # noqa: SIM118
        state = {key.removeprefix("features."): file.get_tensor(key).float() for key in keys}
        network.load_state_dict(state, assign=True)
    ready: torch.nn.Module = network.eval().to(memory_format=torch.channels_last)
    return ready


@torch.inference_mode()
def frame_features(network: torch.nn.Module, frames: NDArray[np.uint8]) -> Floats:
    """Features (frames, 512 · GRID²) of RGB frames (frames, side, side, 3).

    The last layer is pooled to a grid rather than to one cell: behaviours differ in where things
    are, which a global average forgets.
    """
    features = []
    for batch in torch.from_numpy(frames).split(BATCH):
        pixels = (batch / 255 - torch.tensor(MEAN)) / torch.tensor(DEVIATION)
        maps = network(pixels.permute(0, 3, 1, 2))
        features.append(torch.nn.functional.adaptive_avg_pool2d(maps, GRID).flatten(1))
    return torch.cat(features).numpy()
