"""Clips for the video benchmarks: swarms from random starts, as a tripod or a phone would film."""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageOps
from scipy.ndimage import gaussian_filter, gaussian_filter1d

from robopref.io.download import cached
from robopref.io.film import Frame, write_video
from robopref.simulate.chance import stream
from robopref.simulate.layout import BEHAVIOURS
from robopref.simulate.swarm import camera
from robopref.simulate.swarm.controllers import drive
from robopref.video.weights import SOURCES

MARGIN = 96  # pixels of room around the arena


def imagenet_weights() -> str:
    """The default backbone's file, fetched if this is its first use."""
    return str(cached("VGG weights", *SOURCES["vgg16"]))


def write_swarms(folder: Path, seed: int, each: int = 6) -> dict[str, dict[Path, str]]:
    """Every run filmed by both cameras. For each camera, the clips and their behaviours."""
    clips: dict[str, dict[Path, str]] = {"tripod": {}, "phone": {}}
    for behaviour, run in product(BEHAVIOURS, range(each)):
        rng = stream(seed, "benchmark", behaviour, run)
        frames = list(map(camera.picture, *drive(rng, behaviour, scattered=True)))
        for kind, filmed in (("tripod", frames), ("phone", by_phone(rng, frames))):
            write_video(path := folder / f"{kind}-{behaviour}-{run}.mp4", filmed)
            clips[kind][path] = behaviour
    return clips


def by_phone(rng: np.random.Generator, frames: list[Frame]) -> Iterator[Frame]:
    """The arena on a mottled floor, from a shaking hand, with a viewpoint and light of its own.

    The view is turned by up to 15°, zoomed and shifted by up to a tenth, and tilted. The shake is
    1.5% of the picture. The light has a level, a tint and a slope, and the sensor has noise.
    """
    side, count = camera.SIDE, len(frames)
    room = gaussian_filter(rng.normal(size=(side + 2 * MARGIN,) * 2), 6)
    floor = (1 + 0.03 * room / room.std())[..., None].astype(np.float32)
    turn = rng.uniform(0.95, 1.2) * np.exp(1j * np.radians(rng.uniform(-15, 15)))
    tilt, shift = rng.uniform(-0.15, 0.15, 2), rng.uniform(-0.1, 0.1, 2) @ [1, 1j]
    shake = gaussian_filter1d(rng.normal(size=(count, 3)), 2, axis=0)
    shake *= [0.03, 0.03, 0.015] / shake.std(axis=0)
    x, y = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    slope = 1 + rng.uniform(-0.15, 0.15) * x + rng.uniform(-0.15, 0.15) * y
    light = slope[..., None] * rng.uniform(0.6, 1.05) * rng.uniform(0.9, 1.05, 3)
    to_plane = np.array([[2 / side, 0, -1], [0, 2 / side, -1], [0, 0, 1]])
    to_room = np.array(
        [[side / 2, 0, side / 2 + MARGIN], [0, side / 2, side / 2 + MARGIN], [0, 0, 1]]
    )
    for frame, (across, down, roll) in zip(frames, shake, strict=True):
        a, b = turn * np.exp(1j * roll), shift + across + 1j * down
        view = (
            to_room @ [[a.real, -a.imag, b.real], [a.imag, a.real, b.imag], [*tilt, 1]] @ to_plane
        )
        scene = np.asarray(ImageOps.expand(Image.fromarray(frame), MARGIN, (150, 140, 125))) * floor
        seen = Image.fromarray(scene.clip(0, 255).astype(np.uint8)).transform(
            (side, side),
            Image.Transform.PERSPECTIVE,
            (view / view[2, 2]).ravel()[:8],
            Image.Resampling.BILINEAR,
        )
        noise = 2 * rng.standard_normal((side, side, 1), np.float32)
        yield (np.asarray(seen) * light + noise).clip(0, 255).astype(np.uint8)


def write_variants(clip: Path, folder: Path) -> tuple[Path, Path]:
    """The clip played backwards, and a copy that is resized to 3/4 and encoded again."""
    with av.open(str(clip)) as container:
        rate = container.streams.video[0].guessed_rate
        frames = [frame.to_image() for frame in container.decode(video=0)]
    smaller = [2 * round(length * 3 / 8) for length in frames[0].size]
    backwards, copy = folder / f"{clip.stem}-backwards.mp4", folder / f"{clip.stem}-copy.mp4"
    write_video(backwards, _arrays(reversed(frames)), rate)
    write_video(copy, _arrays(frame.resize(smaller) for frame in frames), rate)
    return backwards, copy


def _arrays(pictures: Iterable[Image.Image]) -> Iterator[Frame]:
    return map(np.asarray, pictures)
