"""The words in the result tables' `note` and `reason` columns. The methods only choose them."""

from collections.abc import Iterable

from robopref.core.errors import count, truncated_list

ATTENTION, UNFINISHED, ONE_SIDE, CHANCE = "attention", "unfinished", "one_side", "chance"
FLAGS = {
    ATTENTION: "failed an attention check",
    UNFINISHED: "did not finish",
    ONE_SIDE: "nearly always took the same side",
    CHANCE: "answered no more consistently than a coin",
}
OTHER_LEVELS = "the others"  # what one of several categories is compared with
SCREENING = "screening: "
MATCHED_BY = {
    "eyes": "matched by the eye channels alone",
    "baseline": "matched by the time before the statement",
}
MARKERS_SWAPPED = "the others' decoder is far below chance: are the markers swapped?"
FLAT = "flat"
VERDICTS = {  # on whether a person's decoder reads the brain
    "undecoded": "not decoded: too few trials are usable and labelled",
    "unscored": "could not be checked: there are no labels to score the decoder by",
    "doubt": "in doubt",
    "chance": "not decoded better than chance",
    "no eyes": "could not be checked: no channel is known to show the eyes",
    "clear": "not explained by the eyes",
}
TOO_FEW_ITEMS = "a map needs at least three items"


def too_many_artifacts(fraction: float, peak_to_peak_uv: float, limit: float) -> str:
    """The reason for an exclusion by the artifact rule."""
    return (
        f"artifacts: {fraction:.1%} of windows exceed {peak_to_peak_uv:g} µV peak to peak; "
        f"the limit is {100 * limit:g}%"
    )


def same_eeg(others: Iterable[str]) -> str:
    """For a participant whose trials are also in the recordings of others."""
    return (
        f"some or all of the same EEG is also under the name {truncated_list(others)}, so one "
        "person may be counted twice (these names were not allowed to learn from each other)"
    )


def channel_unused(channel: str, why: str) -> str:
    """For a channel that is not decoded."""
    return f"{channel} is not used ({why})"


def windows_left_out(run: str, kind: str, number: int, why: str) -> str:
    """For events at which no window can be cut."""
    return f"{run}: left out {count(number, kind)} {why}"


def items_alike(source: str) -> str:
    """For a space that was asked for, though nothing in it differs."""
    return f"no {source} tell the items apart"


def fewer_dimensions(kept: int, wanted: int) -> str:
    """For a space that had to be reduced further."""
    return f"the items support only {kept} of the {wanted} dimensions asked for"


def too_few_places(source: str) -> str:
    """For a space in which the programs would mean nothing."""
    return f"the {source} space has fewer than three different places"


def nobody_placed(reason: str) -> str:
    """For a block without a space."""
    return f"{reason}, so nobody is placed"


def screened_out(flags: Iterable[str]) -> str:
    """The reason for an exclusion by `screening`."""
    return SCREENING + ", ".join(FLAGS[flag] for flag in flags)


def is_screened_out(reason: str) -> bool:
    """Whether that is a participant's reason."""
    return reason.startswith(SCREENING)
