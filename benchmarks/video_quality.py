"""What the embedding tells apart, beside time-averaged VGG features.

    ./run python benchmarks/video_quality.py [FOLDER]

FOLDER holds real videos, such as a study's stimuli/videos.
"""

import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

from robopref.core.arrays import Floats
from robopref.core.footage import ClipFeatures
from robopref.core.items import path_distance
from robopref.runner.locate import locate
from robopref.simulate import layout
from robopref.simulate.write import write_block
from robopref.study.clips import Clip
from robopref.study.files import File
from robopref.study.settings import schema
from robopref.video.autoencoder import embed
from robopref.video.vgg import Extractor, arithmetic
from video_clips import imagenet_weights, write_swarms, write_variants

SEED = 1
DEMO = locate({"study": "+demo"}).settings
VIDEO = {
    key: rule["default"] for key, rule in schema()["properties"]["video"]["properties"].items()
}


@cache
def extractor(precision: str) -> Extractor:
    """The default backbone."""
    return Extractor.load(VIDEO["backbone"], imagenet_weights(), *arithmetic(precision))


@cache
def features(path: Path, frames: int, side: int, precision: str) -> ClipFeatures:
    """As the rule vgg_features computes them."""
    clip = Clip(File(path.name, str(path)))
    return extractor(precision).describe(clip.footage(frames, side))


def spaces(paths: Sequence[Path], seed: int = 0, **changed: object) -> dict[str, Floats]:
    """Each clip's embedding, and the baseline: the mean of its frames' features."""
    video = VIDEO | changed
    each = [features(p, video["frames"], video["side"], video["precision"]) for p in paths]
    embedding = embed(each, video["latent"], video["steps"], seed)
    averages = np.stack([clip.looks.mean(axis=0) for clip in each])
    return {"embedding": embedding.means, "time-averaged VGG": averages}


def say(what: str, scores: dict[str, str]) -> None:
    """One line of the benchmark."""
    print(f"{what}: " + "; ".join(f"{name} {score}" for name, score in scores.items()), flush=True)


def neighbours(name: str, clips: dict[Path, str]) -> None:
    """How often a clip's nearest neighbour shows the same behaviour."""
    labels, scores = np.array(list(clips.values())), {}
    for method, points in spaces(list(clips)).items():
        gaps = squareform(pdist(points)) + np.diag([np.inf] * len(points))
        scores[method] = f"{np.sum(labels[gaps.argmin(axis=1)] == labels)} of {len(labels)}"
    say(f"nearest neighbour alike, {name}", scores)


def direction(name: str, clips: Sequence[Path], scratch: Path) -> None:
    """The distance to the clip played backwards, over that to a resized and re-encoded copy."""
    triples, scores = (
        [variant for clip in clips for variant in (clip, *write_variants(clip, scratch))],
        {},
    )
    for method, points in spaces(triples).items():
        backwards, copy = (np.linalg.norm(points[k::3] - points[::3], axis=1) for k in (1, 2))
        ratios = backwards / copy
        scores[method] = f"median {np.median(ratios):.1f}, least {ratios.min():.1f}"
    say(f"backwards over a copy, {name}", scores)


def stability(name: str, clips: Sequence[Path]) -> None:
    """The correlation of the clips' distances across five seeds, and with float32's."""
    runs = [pdist(spaces(clips, seed)["embedding"]) for seed in range(5)]
    floats = pdist(spaces(clips, precision="float32")["embedding"])
    seeds, exact = np.corrcoef(runs).min(), np.corrcoef(runs[0], floats)[0, 1]
    say(
        f"distances correlate, {name}",
        {"across seeds": f"{seeds:.4f}", "with float32": f"{exact:.4f}"},
    )


def arm(folder: Path) -> None:
    """Within each of the demo's blocks, the rank correlation with the trajectories' distances."""
    for part in ("videos", "trajectories"):
        (folder / "stimuli" / part).mkdir(parents=True)
    blocks = [write_block(folder, SEED, task) for task in layout.tasks(DEMO["demo"]["blocks"])]
    clips = [folder / f"stimuli/videos/{item}.mp4" for block in blocks for item in block.motions]
    scores = {}
    for method, points in spaces(clips, **DEMO["video"]).items():
        rhos = []
        for block, own in zip(blocks, np.split(points, len(blocks)), strict=True):
            paths = np.stack([motion.path for motion in block.motions.values()])
            wanted = squareform(path_distance(paths[:, None], paths), checks=False)
            rhos.append(spearmanr(pdist(own), wanted).statistic)
        scores[method] = f"mean {np.mean(rhos):.2f}, least {min(rhos):.2f}"
    say("Spearman with trajectory distance, arm demo", scores)


def main(scratch: Path, real: Sequence[Path]) -> None:
    """Every measure."""
    arm(scratch)
    for camera, clips in write_swarms(scratch, SEED).items():
        neighbours(camera, clips)
        one_each = list({behaviour: clip for clip, behaviour in clips.items()}.values())
        direction(camera, one_each, scratch)
        stability(f"5 {camera} clips", one_each)
    if real:
        direction("real clips", real, scratch)
        stability(f"{len(real)} real clips", real)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(
            Path(folder), [path for given in sys.argv[1:] for path in sorted(Path(given).iterdir())]
        )
