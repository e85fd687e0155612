"""ImageNet VGG features of video frames."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import safetensors
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, unreadable_as
from robopref.core.footage import ClipFeatures, Footage
from robopref.video import int8
from robopref.video.pace import pace
from robopref.video.smoothing import averaging

# Each stage's convolutions. torchvision builds the same layers, but takes seconds to import.
STAGES = {"vgg11": (1, 1, 2, 2, 2), "vgg16": (2, 2, 3, 3, 3)}
WIDTHS = (64, 128, 256, 512, 512)
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # as the network was trained
GRID, REACH = 3, 0.25  # cells a side, and each cell's standard deviation as a share of the side
SOFTNESS = 1 / 150  # the blur's standard deviation, likewise
BATCH = 2


class Arithmetic(NamedTuple):
    """Where the network runs, and in what kind of number."""

    device: str
    precision: str


@dataclass(frozen=True)
class Backbone:
    """How a study's frame features were made, as its settings say."""

    name: str
    frames: int
    side: int
    precision: str
    weights: str = ""  # the path of the study's own file, unless they were downloaded
    sha256: str = ""  # that file's


@dataclass(frozen=True)
class Described:
    """A study's clips by their items, and how their features were made."""

    clips: dict[str, ClipFeatures]
    backbone: Backbone
    arithmetic: dict[str, str]


def arithmetic(precision: str = "auto", gpu: bool = False) -> Arithmetic:
    """What the settings mean on this machine."""
    if gpu and not torch.cuda.is_available():
        raise InputError(
            "video.gpu", "is true, but CUDA sees no GPU", "Check the driver, or unset it."
        )
    integers = precision == "auto" and not gpu and int8.is_supported()
    return Arithmetic("cuda" if gpu else "cpu", "int8" if integers else "float32")


@dataclass(frozen=True)
class Extractor:
    """A backbone that is ready to run on a device."""

    network: int8.Layer
    device: str

    @classmethod
    @torch.inference_mode()
    def load(cls, backbone: str, weights: str, device: str, precision: str) -> "Extractor":
        """With the weights of a .safetensors file."""
        network = load_backbone(backbone, weights)
        if precision == "int8":
            return cls(int8.quantise(network, softened(normalised(int8.dead_leaves()))), device)
        torch.backends.cudnn.allow_tf32 = False  # a GPU would otherwise round to ten bits
        return cls(network.to(device), device)

    def describe(self, footage: Footage) -> ClipFeatures:
        """All that the embedding needs of a clip."""
        return ClipFeatures(footage.seconds, self.features(footage.frames), pace(footage))

    @torch.inference_mode()
    def features(self, frames: NDArray[np.uint8]) -> Floats:
        """Features (frames, 512 · GRID²) of RGB frames (frames, side, side, 3)."""
        batches = (normalised(frames[at : at + BATCH]) for at in range(0, len(frames), BATCH))
        maps = (self.network(softened(batch).to(self.device)).cpu() for batch in batches)
        return torch.cat([pooled(feature_map) for feature_map in maps]).numpy()


def load_backbone(name: str, weights: str) -> nn.Sequential:
    """The convolutional part of a VGG, with the weights of a .safetensors file."""
    network, before = nn.Sequential(), 3
    for convolutions, width in zip(STAGES[name], WIDTHS, strict=True):
        for _ in range(convolutions):
            network.extend([nn.Conv2d(before, width, 3, padding=1, device="meta"), nn.ReLU(True)])
            before = width
        network.append(nn.MaxPool2d(2))
    cure = f"Give the weights of {name}, in the safetensors format."
    with unreadable_as("video.weights", cure), safetensors.safe_open(weights, "pt") as file:
        keys = [key for key in file.keys() if key.startswith("features.")]  # noqa: SIM118
        state = {key.removeprefix("features."): _laid_out(file.get_tensor(key)) for key in keys}
        network.load_state_dict(state, assign=True)
    return network.requires_grad_(False)


def normalised(frames: NDArray[np.uint8]) -> Tensor:
    """RGB frames (frames, side, side, 3) as the network expects them (frames, 3, side, side)."""
    pixels = (torch.from_numpy(frames) / 255 - torch.tensor(MEAN)) / torch.tensor(DEVIATION)
    return pixels.permute(0, 3, 1, 2)


def softened(pixels: Tensor) -> Tensor:
    """Slightly blurred, since VGG responds strongly to sharpness and to a codec's artifacts."""
    weights = averaging(side := pixels.shape[-1], side, SOFTNESS)
    blurred = weights @ (pixels.contiguous() @ weights.T)
    return blurred.contiguous(memory_format=torch.channels_last)


def pooled(maps: Tensor) -> Tensor:
    """Maps (frames, channels, side, side), averaged over a grid of overlapping Gaussian cells.

    A global average would forget where things are, and behaviours differ in little else. Cells
    with hard edges would make a small shift of the camera look like another behaviour.
    """
    weights = averaging(GRID, maps.shape[-1], REACH)
    return (weights @ maps @ weights.T).flatten(1)


def _laid_out(values: Tensor) -> Tensor:
    layout = torch.channels_last if values.ndim == 4 else torch.contiguous_format
    return values.to(torch.float32, memory_format=layout)
