"""The methods, in words that can go into a paper: only what was run, with the settings used."""

from collections.abc import Iterator, Mapping
from typing import Any

from robopref import __version__
from robopref.core.errors import count, truncated_list
from robopref.core.status import FAILED, INCLUDED
from robopref.report.effects import effect_methods
from robopref.report.provenance import eeg, preferences
from robopref.report.respondents import screening_methods
from robopref.report.results import Results
from robopref.report.wording import every

Settings = Mapping[str, Any]

MOST_NAMED = 50  # of those who were left out for one reason


def methods(results: Results, settings: Settings, ready_epochs: int) -> dict[str, str]:
    """A paragraph for each stage that ran. `ready_epochs` counts the people who brought those."""
    stages = {
        "Participants": _participants(results, settings["simulated"]),
        "Screening": screening_methods(results, settings["screening"]),
        "EEG preprocessing": eeg.preprocessing(results, settings, ready_epochs),
        "Decoding": eeg.decoding(results, settings),
        "Preferences": preferences.ranking(results, settings),
        "Effects": effect_methods(results),
        "Video": _video(results, settings["video"]),
        "Differences between people": preferences.differences(results, settings),
        "Ideal points": preferences.ideal_points(results),
        "Trust": [*_trust(results, settings["questionnaire"]), *_trust_and_taste(results)],
        "Software": [
            f"The analysis used robopref {__version__} (random seed {settings['seed']}), which is "
            "a Snakemake workflow (Mölder et al., 2021)."
        ],
    }
    return {heading: text for heading, sentences in stages.items() if (text := " ".join(sentences))}


def _participants(results: Results, simulated: bool) -> Iterator[str]:
    if simulated:
        yield "All data were simulated."
    if (everyone := results["participants"]).empty:
        return
    out = everyone[everyone["status"] != INCLUDED]
    analysed = "all" if out.empty else f"{len(everyone) - len(out):,} of the"
    if len(everyone) == 1:
        yield f"There was one participant{', whose data were analysed' * out.empty}."
    else:
        yield f"The data of {analysed} {len(everyone):,} participants were analysed."
    reasons = out["reason"].str.replace(r"^(screening|participants\.\w+): ", "", regex=True)
    reasons = reasons.mask(reasons.str.startswith("artifacts:"), "too many EEG artifacts")
    reasons = reasons.mask(out["status"] == FAILED, "files that could not be used")
    for reason, names in out["participant"].groupby(reasons, sort=False):
        were = f"{len(names):,} participants were" if len(names) > 1 else "One participant was"
        yield f"{were} excluded ({reason}): {truncated_list(names, MOST_NAMED)}."


def _video(results: Results, video: Settings) -> Iterator[str]:
    if not (clips := len(results["video/embeddings"])):
        return
    precision = results["video/summary"]["precision"].iloc[0]
    arithmetic = "8-bit integer" if precision == "int8" else "32-bit floating-point"
    cut = ", after trimming or cropping" * bool(video["clips"])
    network = video["backbone"].upper().replace("VGG", "VGG-")
    yield (
        f"From each of {count(clips, 'video')}{cut}, {video['frames']} evenly spaced frames of "
        f"{video['side']} px were turned into features by {network} (Simonyan and Zisserman, "
        f"2015), trained on ImageNet and run in {arithmetic} arithmetic. The weight of each clip's "
        "average features was reduced, and its duration and the rate at which its picture changed "
        "in real time were added. Following Vella et al. (2022), a variational auto-encoder "
        "(Kingma and Welling, 2014) with LSTM layers (Hochreiter and Schmidhuber, 1997) embedded "
        f"the clips in {video['latent']} dimensions. It was trained for {video['steps']:,} steps, "
        "with an added loss that preserved the distances between clips."
    )


def _trust(results: Results, questionnaire: Settings) -> Iterator[str]:
    if results["group/trust"].empty:
        return
    scored = count(int(results["group/trust"]["trust"].count()), "participant")
    if not questionnaire["scale"]:
        yield f"The trust scores of {scored} were taken as given."
        return
    low, high = questionnaire["scale"]
    reversed_ = (
        f", after reversing {every(questionnaire['reverse'])}" if questionnaire["reverse"] else ""
    )
    yield (
        f"For {scored}, trust was the mean of the answered questionnaire items "
        f"(scale {low:g} to {high:g}){reversed_}, expressed from 0 to 100."
    )


def _trust_and_taste(results: Results) -> Iterator[str]:
    if results["group/population"]["trust_rho"].notna().any():
        yield (
            "Trust was related to distinctiveness by Spearman's ρ, with the interval of Bonett and "
            "Wright (2000)."
        )
