"""All of stimuli/ but the videos, read together."""

from dataclasses import dataclass

import pandas as pd

from robopref.core.errors import Findings, InputError, suggest
from robopref.core.ids import normalise_id
from robopref.core.motion import Scene, Trajectory
from robopref.study.blocks import read_blocks
from robopref.study.files import File
from robopref.study.inventory import part_of
from robopref.study.item_features import read_features
from robopref.study.motion_logs.choosing import Wanted
from robopref.study.scenes import read_scenes
from robopref.study.trajectories import read_trajectories


@dataclass
class StimulusFiles:
    """The content of blocks.csv, features.csv, trajectories/ and scenes/."""

    blocks: pd.DataFrame
    features: pd.DataFrame
    trajectories: dict[str, Trajectory]
    scenes: dict[str, Scene]

    def candidates(self) -> pd.DataFrame:
        """The block and the item of each candidate that blocks.csv lists."""
        return self.blocks.loc[self.blocks["role"] == "candidate", ["block", "item"]]

    def described(self) -> dict[str, list[str]]:
        """The items that have each kind of description."""
        return {
            "trajectory": list(self.trajectories),
            "row in features.csv": list(self.features["item"]),
        }


def read_stimuli(files: list[File], findings: Findings, wanted: Wanted) -> StimulusFiles:
    """Read those of the files that describe stimuli, with the settings under `trajectories`."""

    def of(part: str) -> list[File]:
        return [file for file in files if part_of(file) == part]

    read = StimulusFiles(
        read_blocks(of("blocks"), findings),
        read_features(of("features"), findings),
        read_trajectories(of("trajectories"), findings, wanted),
        read_scenes(of("scenes"), findings),
    )
    for row in read.blocks.drop_duplicates("scene").itertuples():
        if row.scene and normalise_id(row.scene) not in read.scenes:
            cure = f"{suggest(row.scene, read.scenes)}Add stimuli/scenes/{row.scene}.yaml."
            place = f"{row.file}, line {row.line}"
            findings.add(InputError(place, f"the scene '{row.scene}' has no file", cure))
    return read
