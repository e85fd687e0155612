"""From a study's stimulus files to the paths and features that the analysis works with."""

import pandas as pd

from robopref.core.ids import normalise_id
from robopref.core.items import Items
from robopref.core.motion import Scene
from robopref.study.stimuli import StimulusFiles
from robopref.trajectories.features import path_features
from robopref.trajectories.paths import moving_span, resample


def measure(read: StimulusFiles, features: bool = True) -> tuple[Items, pd.DataFrame]:
    """The stimuli, and a table of how much stillness was trimmed from each trajectory.

    Distances to the targets need none of the trajectories' `features`.
    """
    stimuli, timings = Items(), []
    stimuli.features = read.features.set_index("item").rename(index=normalise_id).to_dict("index")
    for row in read.blocks.itertuples():
        if row.role == "target":
            stimuli.targets.setdefault(normalise_id(row.block), {})[row.participant] = normalise_id(
                row.item
            )
        if row.scene:
            stimuli.scenes[normalise_id(row.block)] = normalise_id(row.scene)

    scenes = {"": Scene()} | {k: s for k, s in read.scenes.items() if k in stimuli.scenes.values()}
    for item, trajectory in read.trajectories.items():
        start, end = span = moving_span(trajectory.position)
        logged = trajectory.position.times
        timings.append((item, end - start, start - logged[0], logged[-1] - end))
        stimuli.paths[normalise_id(item)] = resample(trajectory.position, span)
        for name, own in path_features(trajectory, span, scenes).items() if features else ():
            stimuli.motion.setdefault(name, {})[normalise_id(item)] = own
    return stimuli, pd.DataFrame(
        timings, columns=["item", "moving_s", "still_before_s", "still_after_s"]
    )
