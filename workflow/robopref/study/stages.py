"""Which analyses a study's files allow, and which file would enable each of the others."""

from collections.abc import Mapping

PREFERENCES = "answers in responses/, or EEG events that name the better and the worse item"


def stages(has: Mapping[str, bool]) -> dict[str, str]:
    """Each analysis, and what it lacks; "" if it can run."""
    unranked = "" if has["preferences"] else PREFERENCES
    return {
        "EEG decoding": "" if has["eeg"] else "recordings in eeg/",
        "Ranking": unranked,
        "Regret and nDCG": unranked or ("" if has["targets"] else "targets in stimuli/blocks.csv"),
        "Video embedding": "" if has["videos"] else "videos in stimuli/videos/",
        "Group analysis": unranked,
        "Trust scores": "" if has["questionnaires"] else "a table in questionnaires/",
    }
