"""The demo's names and settings, which the workflow must know before anything is simulated."""

from collections.abc import Mapping
from typing import Any

BEHAVIOURS = ("cyclic-pursuit", "herding", "leader-following", "line-formation", "square-formation")
SWARM_BLOCK = "swarm"
CANDIDATES = 9
QUESTIONS = tuple(f"q{number}" for number in range(1, 15))
REVERSED = ("q3", "q7", "q8")
SCENE = "tabletop"


def study_settings() -> dict[str, Any]:
    """The demo's study.yaml."""
    return {"simulated": True, "questionnaire": {"scale": [0, 100], "reverse": list(REVERSED)}}


def eeg_participants(demo: Mapping[str, int]) -> list[str]:
    """The IDs of those with EEG."""
    return [f"sim{number:02}" for number in range(1, demo["participants"] + 1)]


def respondents(demo: Mapping[str, int]) -> list[str]:
    """The IDs of those who answer the survey: the EEG participants, and then others."""
    return eeg_participants({"participants": demo["respondents"]})


def blocks(demo: Mapping[str, int]) -> dict[str, list[str]]:
    """Each arm block's items: its target, then its candidates."""
    names = [f"reach{number}" for number in range(1, demo["blocks"] + 1)]
    parts = ["target", *(f"path{number}" for number in range(1, CANDIDATES + 1))]
    return {name: [f"{name}-{part}" for part in parts] for name in names}


def recording(participant: str) -> str:
    """The stem of a participant's files."""
    return f"eeg/sub-{participant}/eeg/sub-{participant}_task-preference"


def file_names(demo: Mapping[str, int]) -> list[str]:
    """Every file of the demo study."""
    endings = ("eeg.vhdr", "eeg.vmrk", "eeg.eeg", "eeg.json", "events.tsv", "channels.tsv")
    return [
        *("README.md", "study.yaml", "eeg/dataset_description.json"),
        *("responses/survey.csv", "questionnaires/trust.csv"),
        *("stimuli/blocks.csv", f"stimuli/scenes/{SCENE}.yaml"),
        *(f"stimuli/videos/{behaviour}.mp4" for behaviour in BEHAVIOURS),
        *(f"stimuli/trajectories/{item}.csv" for items in blocks(demo).values() for item in items),
        *(f"{recording(who)}_{ending}" for who in eeg_participants(demo) for ending in endings),
    ]
