"""From a study's stimulus files to the paths and features that the analysis works with."""

import pandas as pd

from robopref.motion import Scene
from robopref.names import fold
from robopref.ranking.path_features import path_features
from robopref.ranking.paths import moving_span, resample
from robopref.stimuli import Stimuli
from robopref.study.stimuli import StimulusFiles


def measure(read: StimulusFiles, features: bool = True) -> tuple[Stimuli, pd.DataFrame]:
    """The stimuli, and a table of how much stillness was trimmed from each trajectory.

    Distances to the targets need none of the trajectories' `features`.
    """
    stimuli, timings = Stimuli(), []
    stimuli.features = read.features.set_index("item").rename(index=fold).to_dict("index")
    for row in read.blocks.itertuples():
        if row.role == "target":
            stimuli.targets.setdefault(fold(row.block), {})[row.participant] = fold(row.item)
        if row.scene:
            stimuli.scenes[fold(row.block)] = fold(row.scene)

    scenes = {"": Scene()} | {k: s for k, s in read.scenes.items() if k in stimuli.scenes.values()}
    for item, trajectory in read.trajectories.items():
        start, end = span = moving_span(trajectory.position)
        logged = trajectory.position.times
        timings.append((item, end - start, start - logged[0], logged[-1] - end))
        stimuli.paths[fold(item)] = resample(trajectory.position, span)
        for name, own in path_features(trajectory, span, scenes).items() if features else ():
            stimuli.motion.setdefault(name, {})[fold(item)] = own
    return stimuli, pd.DataFrame(
        timings, columns=["item", "moving_s", "still_before_s", "still_after_s"]
    )
