"""Video files to frame features, against a plain PyAV and torchvision loop over the same frames.

    ./run python benchmarks/video_speed.py

Each is timed in a process of its own, after its imports and with its weights loaded.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import numpy as np
import torch
from scipy.spatial.distance import pdist

from costs import cost
from robopref.core.arrays import Floats
from robopref.io.film import Frame, write_video
from robopref.study.clips import Clip
from robopref.study.files import File
from robopref.video import vgg
from robopref.video.int8 import dead_leaves
from robopref.video.workers import for_each_clip
from video_clips import imagenet_weights

FRAMES, SIDE, RATE = 16, 224, 30
CASES = [(4, 320, 240, 4), (3, 1920, 1080, 20), (1, 1920, 1080, 120)]  # clips, pixels, seconds


def plain() -> Callable[[list[Path]], list[Floats]]:
    """Decode everything, keep the wanted frames, and run the eager float32 network."""
    import safetensors.torch
    import torchvision

    network = torchvision.models.vgg16().eval()
    network.load_state_dict(safetensors.torch.load_file(imagenet_weights()), strict=False)
    network = network.features

    @torch.inference_mode()
    def features(path: Path) -> Floats:
        with av.open(str(path)) as container:
            wanted = (np.linspace(0, container.streams.video[0].frames - 1, FRAMES) + 1e-6) // 1
            frames = [
                frame.to_ndarray(width=SIDE, height=SIDE, format="rgb24", interpolation="AREA")
                for number, frame in enumerate(container.decode(video=0))
                if number in wanted
            ]
        pixels = vgg.softened(vgg.normalised(np.stack(frames))).contiguous()
        return torch.cat([vgg.pooled(network(batch)) for batch in pixels.split(4)]).numpy()

    return lambda paths: [*map(features, paths)]


def ours(precision: str) -> Callable[[list[Path]], list[Floats]]:
    """As the rule vgg_features does, which also measures the pace."""
    extractor = vgg.Extractor.load("vgg16", imagenet_weights(), *vgg.arithmetic(precision))

    def features(clip: Clip, threads: int) -> Floats:
        return extractor.describe(clip.footage(FRAMES, SIDE, threads)).looks

    return lambda paths: for_each_clip(
        features, [Clip(File(path.name, str(path))) for path in paths], torch.get_num_threads()
    )


def panning(seed: int, width: int, height: int, seconds: int) -> Iterator[Frame]:
    """A camera that swings over coloured discs."""
    scene = np.tile(
        dead_leaves(400, 3000)[0].repeat(height // 240, 0).repeat(height // 240, 1), (2, 2, 1)
    )
    phases = (
        np.arange(seconds * RATE)[:, None] / RATE * np.random.default_rng(seed).uniform(0.2, 1, 2)
    )
    for top, left in (height / 2 * (1 + np.sin(phases))).astype(int):
        yield np.ascontiguousarray(scene[top : top + height, left : left + width])


def work(method: str, folder: Path) -> None:
    """Time one method on a folder's clips, and leave its answer there."""
    features = plain() if method == "plain" else ours(method)
    start, cpu = time.perf_counter(), time.process_time()
    found = features(sorted(folder.glob("*.mp4")))
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    np.savez(folder / method, seconds=seconds, cpu=cpu, features=found)


def compare(folder: Path, clips: int, width: int, height: int, seconds: int) -> None:
    """Print one case. As in a phone's files, there is a key frame every second."""
    for seed in range(clips):
        frames = panning(seed, width, height, seconds)
        write_video(folder / f"{seed}.mp4", frames, RATE, preset="ultrafast", g=str(RATE))
    print(f"{clips} clips of {seconds} s at {width} × {height}:")
    for method in ("plain", "float32", "auto"):
        memory = cost(sys.executable, __file__, method, folder).megabytes
        own, base = (np.load(folder / f"{name}.npz") for name in (method, "plain"))
        gaps = [pdist(np.vstack(run["features"])) for run in (own, base)]
        name = method if method != "auto" else vgg.arithmetic().precision
        print(
            f"  {name}: {base['seconds'] / own['seconds']:.1f}x as fast ({own['seconds']:.1f} s), "
            f"{base['cpu'] / own['cpu']:.1f}x in CPU time, "
            f"{memory:.0f} MB, frame distances correlate at {np.corrcoef(gaps)[0, 1]:.4f}",
            flush=True,
        )


if __name__ == "__main__":
    if sys.argv[1:]:
        work(sys.argv[1], Path(sys.argv[2]))
    else:
        print(f"CPU: {torch.backends.cpu.get_cpu_capability()}, {torch.get_num_threads()} threads")
        for case in CASES:
            with tempfile.TemporaryDirectory() as scratch:
                compare(Path(scratch), *case)
