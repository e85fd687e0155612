"""The demo's names and settings, which the workflow must know before anything is simulated."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

BEHAVIOURS = ("cyclic-pursuit", "herding", "leader-following", "square-formation", "line-formation")
SWARM_BLOCK = "swarm"
QUESTIONS = tuple(f"q{number}" for number in range(1, 15))
REVERSED = ("q3", "q7", "q8")
SCENES = ("dinner", "assembly", "breakfast", "workshop")
CANDIDATES = 9
BLOCKS_IN_A_RUN = 4
RESTLESS_SHARE = 3 / 14
TASK = "preference"

Demo = Mapping[str, int]


class Task(NamedTuple):
    """One block: a scene, one of its two start and goal pairs, and one of their two targets."""

    scene: str
    route: int
    side: int

    @property
    def setting(self) -> str:
        """The name of its scene file, which holds the goal."""
        return f"{self.scene}{self.route + 1}"

    @property
    def name(self) -> str:
        """The block's name."""
        return self.setting + "ab"[self.side]

    @property
    def items(self) -> list[str]:
        """Its target, then its candidates."""
        return [f"{self.name}-{part}" for part in ("target", *range(1, CANDIDATES + 1))]


def study_settings() -> dict[str, Any]:
    """The demo's study.yaml. Its many plain clips need fewer and smaller frames than most."""
    return {
        "simulated": True,
        "artifacts": {"max_bad_fraction": 0.3},  # the EEG paper's rule
        "questionnaire": {"scale": [0, 100], "reverse": list(REVERSED)},
        "video": {"frames": 8, "side": 128},
    }


def tasks(blocks: int) -> list[Task]:
    """The first of the 16 blocks, in an order that visits every scene early."""
    every = product(range(2), range(2), SCENES)
    return [Task(scene, route, side) for side, route, scene in every][:blocks]


def runs(demo: Demo) -> list[list[Task]]:
    """The blocks of each recording."""
    every = tasks(demo["blocks"])
    return [every[at : at + BLOCKS_IN_A_RUN] for at in range(0, len(every), BLOCKS_IN_A_RUN)]


def eeg_participants(demo: Demo) -> list[str]:
    """The IDs of those with EEG."""
    return [f"sim{number:02}" for number in range(1, demo["participants"] + 1)]


def restless(demo: Demo) -> list[str]:
    """Those who blink too much: the last 3 in 14, and at least one of several."""
    people = eeg_participants(demo)
    return people[1:][-max(1, round(RESTLESS_SHARE * len(people))) :]


def respondents(demo: Demo) -> list[str]:
    """The IDs of those who answer the survey."""
    return [f"web{number:02}" for number in range(1, demo["respondents"] + 1)]


def recording(participant: str, run: int) -> str:
    """The stem of the files of a participant's run, counted from zero."""
    return f"eeg/sub-{participant}/eeg/sub-{participant}_task-{TASK}_run-{run + 1}"


def file_names(demo: Demo) -> list[str]:
    """Every file of the demo study."""
    items = [item for task in tasks(demo["blocks"]) for item in task.items]
    endings = ("eeg.vhdr", "eeg.vmrk", "eeg.eeg", "events.tsv", "channels.tsv")
    stems = [recording(*pair) for pair in product(eeg_participants(demo), range(len(runs(demo))))]
    return [
        *("README.md", "study.yaml", "responses/survey.csv", "questionnaires/trust.csv"),
        *("eeg/README", "eeg/dataset_description.json", "eeg/participants.tsv"),
        *(f"eeg/task-{TASK}_eeg.json", f"eeg/task-{TASK}_events.json"),
        "stimuli/blocks.csv",
        *sorted({f"stimuli/scenes/{task.setting}.yaml" for task in tasks(demo["blocks"])}),
        *(f"stimuli/videos/{item}.mp4" for item in (*BEHAVIOURS, *items)),
        *(f"stimuli/trajectories/{item}.csv" for item in items),
        *(f"{stem}_{ending}" for stem, ending in product(stems, endings)),
    ]
