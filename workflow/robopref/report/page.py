"""report.html: one page that needs no other file and no network."""

import base64
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import jinja2

from robopref import __version__
from robopref.report import eeg_text, group_text, participant_text, ranking_text
from robopref.report.eeg_figures import artifact_figures, decoding_figures
from robopref.report.group_figures import group_figures
from robopref.report.listing import Listing
from robopref.report.papers_figures import paper_figures
from robopref.report.papers_planner import planner_figures
from robopref.report.papers_tables import beside_published, table_one
from robopref.report.papers_truth import truth_tables
from robopref.report.papers_truth_figures import trace_figures, truth_figures
from robopref.report.ranking_figures import ranking_figures, regret_figures
from robopref.report.results import Results
from robopref.report.style import Picture
from robopref.report.video_figures import video_figures
from robopref.stages import stages

MOST_BLOCKS, MOST_NOTES = 4, 200
BORROWING = (
    "The Bayes ranker also learns from the other participants, which helps most where all share a "
    "target. To compare rankers on equal terms, set ranking.borrow to false."
)
BY_CONSTRUCTION = (
    "The simulated signal was set so that the paper's decoder lands near the published accuracies "
    "at full size. That match is by construction, and no evidence for the paper or for robopref. "
    "A smaller demo has less to train on, and decodes worse. Regret is in metres, so it also "
    "depends on how far apart the paths lie."
)


@dataclass
class Section:
    """A heading with its figures and tables."""

    title: str
    pictures: Iterable[Picture]
    listings: Iterable[Listing]
    caveats: Iterable[str] = ()


def answers(results: Results) -> dict[str, list[str]]:
    """Each question that the study can answer, and the sentences that do."""
    found = {
        "Who took part": list(participant_text.who_took_part(results["participants"])),
        "Did decoding beat chance": list(eeg_text.against_chance(results)),
        "What is preferred": _first(list(ranking_text.what_is_preferred(results))),
        "Who differs from the group": _first(list(group_text.who_differs(results))),
        "How cohesive the group is": _first(list(group_text.how_cohesive(results))),
    }
    return {question: sentences for question, sentences in found.items() if sentences}


def sections(results: Results, settings: Mapping[str, Any]) -> list[Section]:
    """The page's sections, in order. Those without data come out empty."""
    rankers = set(results["ranking/scores"].get("ranker", ()))
    borrows = settings["ranking"]["borrow"] and "bayes" in rankers
    return [
        Section(
            "Participants",
            artifact_figures(results, settings["artifacts"]),
            participant_text.participant_tables(results),
        ),
        Section("Decoding", decoding_figures(results), eeg_text.decoding_tables(results)),
        Section("Preferences", ranking_figures(results), ranking_text.ranking_tables(results)),
        Section(
            "Against the targets", regret_figures(results), ranking_text.regret_tables(results)
        ),
        Section(
            "As the EEG paper shows it",
            paper_figures(results),
            table_one(results),
            [BORROWING] * borrows,
        ),
        Section("Published figures", (), beside_published(results), [BY_CONSTRUCTION]),
        Section(
            "The group",
            group_figures(results),
            group_text.group_tables(results),
            group_text.caveats(results),
        ),
        Section("The planted truth", truth_figures(results), truth_tables(results)),
        Section(
            "Stimuli",
            chain(trace_figures(results), video_figures(results)),
            ranking_text.trajectory_tables(results),
        ),
        Section("Planning a study", planner_figures(results), ()),
    ]


def render(
    study: str,
    results: Results,
    stock: Mapping[str, Any],
    settings: Mapping[str, Any],
    figures: Path,
) -> str:
    """The page. Each figure is also written into the folder `figures`."""
    figures.mkdir(parents=True, exist_ok=True)
    shown = []
    for section in sections(results, settings):
        pictures = []
        for picture in section.pictures:
            (figures / f"{picture.name}.svg").write_bytes(svg := picture.svg(settings["simulated"]))
            pictures.append((picture, base64.b64encode(svg).decode()))
        if (listings := list(section.listings)) or pictures:
            shown.append((section.title, list(section.caveats), pictures, listings))
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template("report.html").render(
        study=study,
        simulated=settings["simulated"],
        answers=answers(results),
        sections=shown,
        not_run={stage: needs for stage, needs in stages(stock["has"]).items() if needs},
        notes=stock["findings"]["notes"][:MOST_NOTES],
        settings=json.dumps(settings, indent=2, ensure_ascii=False),
        version=__version__,
    )


def _first(sentences: list[str]) -> list[str]:
    rest = len(sentences) - MOST_BLOCKS
    return (
        sentences if rest < 2 else [*sentences[:MOST_BLOCKS], f"{rest} more blocks follow below."]
    )
