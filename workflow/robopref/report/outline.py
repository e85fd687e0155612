"""What the page holds, and in which order."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from robopref.report import effects, respondents, style
from robopref.report.decoding import text as decoding_text
from robopref.report.decoding.brain import brain_figures, pattern_figures
from robopref.report.decoding.figures import auc_figures, learning_figures
from robopref.report.drawing import Task
from robopref.report.group import text as group_text
from robopref.report.group.agreement import difference_figures
from robopref.report.group.checks import agreement_figures, held_out_figures
from robopref.report.group.listings import group_tables, map_tables
from robopref.report.group.people import centre_figures, team_figures
from robopref.report.group.polytopes import polytope_figures
from robopref.report.group.slabs import slab_figures
from robopref.report.group.space import drawn_blocks
from robopref.report.listing import Listing, folded
from robopref.report.papers.figures import paper_figures
from robopref.report.papers.planner import planner_figures
from robopref.report.papers.power import power_figures
from robopref.report.papers.tables import beside_published, table_one
from robopref.report.papers.truth import is_demo, truth_tables
from robopref.report.papers.truth_figures import trace_figures, truth_figures
from robopref.report.people.figures import quality_figures
from robopref.report.people.sheet import sheet_task
from robopref.report.people.text import participant_tables
from robopref.report.provenance.rule_graph import rule_figures
from robopref.report.provenance.tables import provenance_tables
from robopref.report.ranking import text as ranking_text
from robopref.report.ranking.figures import care_figures, preference_figures
from robopref.report.ranking.paths import path_figures
from robopref.report.ranking.regret import regret_figures, regret_tables
from robopref.report.results import Results
from robopref.report.reward.figures import validation_figures, weight_figures
from robopref.report.reward.text import reward_tables
from robopref.report.video.figures import map_figures, training_figures
from robopref.report.video.strips import strip_figures
from robopref.report.wording import KOLKHORST
from robopref.study.check.text import merged_lines
from robopref.study.checked import CheckedStudy
from robopref.study.stages import stages

Settings = Mapping[str, Any]

DESCRIPTIONS = "trajectories, features.csv or videos in stimuli/"
BORROWING = (
    "The Bayes ranker also learns from the other participants, which helps most where all share a "
    "target. To compare rankers on equal terms, set ranking.borrow to false."
)
BY_CONSTRUCTION = (
    f"The simulated signal was set so that the decoder of {KOLKHORST} comes near the published "
    "accuracies when the demo has its full size. That match is by construction, so it is no "
    "evidence for their study or for robopref. A smaller demo has less to train on, and decodes "
    "worse. Regret is in metres, so it also depends on how far apart the paths lie."
)


@dataclass
class Gallery:
    """Figures of one kind, one for each "person" or "block", of which the reader chooses one.

    Those `of` anything else are folded away together.
    """

    of: str
    tasks: list[Task]


@dataclass
class Section:
    """A heading with its figures and tables. One that stays empty folds into a line."""

    key: str
    title: str
    figures: list[Task | Gallery] = field(default_factory=list)
    listings: Iterable[Listing] = ()
    caveats: Iterable[str] = ()
    needs: str = ""  # the file that would enable it
    lacks: Mapping[str, str] = field(default_factory=dict)  # a part of it: the same


def sections(
    results: Results, settings: Settings, study: CheckedStudy, run: Mapping[str, Any]
) -> list[Section]:
    """The page's sections. Nothing is drawn until a task is called."""
    has, notes = study.has, merged_lines([*study.findings.doubts, *study.findings.notes])
    needs, limits = stages(has), settings["artifacts"]
    blocks, mapped = list(results.leads)[: style.MOST_BLOCKS], drawn_blocks(results)
    borrows = settings["ranking"]["borrow"] and len(results["ranking/scores"])
    recorded = list(results["decoding/quality"]["participant"])
    sheets: list[Task] = [sheet_task(results, who, limits) for who in recorded]
    patterns: list[Task] = [partial(pattern_figures, results, who) for who in recorded]

    def of(*kinds: Callable[[Results], Any]) -> list[Task | Gallery]:
        return [partial(figures, results) for figures in kinds]

    def each(names: list[str], figures: Callable[[Results, str], Any]) -> Gallery:
        return Gallery("block", [partial(figures, results, block) for block in names])

    return [
        Section(
            "quality",
            "Data quality",
            [partial(quality_figures, results, limits), Gallery("person", sheets)],
            participant_tables(results, notes),
            needs=needs["EEG decoding"],
            lacks={"The quality of the EEG": needs["EEG decoding"]},
        ),
        Section(
            "attention",
            "Attention",
            of(respondents.respondent_figures),
            respondents.respondent_tables(results),
            respondents.respondent_caveats(results),
            "answers or button presses of named participants" * results["respondents"].empty,
        ),
        Section(
            "decoding",
            "Decoding",
            [*of(auc_figures, brain_figures), Gallery("person", patterns), *of(learning_figures)],
            decoding_text.decoding_tables(results),
            needs=needs["EEG decoding"],
        ),
        Section(
            "preferences",
            "Preferences",
            [each(blocks, preference_figures), each(blocks, path_figures)],
            chain(
                folded(ranking_text.favourite_tables(results)),
                ranking_text.contrast_tables(results),
                ranking_text.ranking_tables(results),
                folded(ranking_text.trajectory_tables(results)),
            ),
            [f"Figures are drawn for the largest {len(blocks)} of {len(results.leads)} blocks."]
            * (len(blocks) < len(results.leads)),
            needs["Ranking"],
            {"Paths": "" if has["trajectories"] else "trajectories in stimuli/trajectories/"},
        ),
        Section(
            "why",
            "Why it is preferred",
            of(weight_figures, care_figures, validation_figures),
            reward_tables(results),
            needs=needs["Ranking"],
            lacks={"The reward": "" if len(results["ranking/rewards"]) else DESCRIPTIONS},
        ),
        Section(
            "effects",
            "What changes the preference",
            [each(blocks, effects.effect_figures)],
            effects.effect_tables(results),
            needs=needs["Ranking"] or "factors under `compare` in study.yaml",
        ),
        Section(
            "targets",
            "Against the targets",
            of(regret_figures),
            folded(regret_tables(results)),
            [BORROWING] * bool(borrows),
            needs["Regret and nDCG"],
        ),
        Section(
            "group",
            "The group",
            of(difference_figures),
            group_tables(results),
            needs=needs["Group analysis"],
        ),
        Section(
            "map",
            "The map of tastes",
            [
                *of(held_out_figures),
                *(each(mapped, kind) for kind in (centre_figures, slab_figures, team_figures)),
                *of(agreement_figures),
                *(partial(polytope_figures, results, block) for block in mapped[:1]),
            ],
            map_tables(results),
            group_text.caveats(results),
            needs["Group analysis"],
            {"Distinctiveness against trust": needs["Trust scores"]},
        ),
        Section(
            "video",
            "Video",
            [
                *of(map_figures),
                Gallery("clips", [partial(strip_figures, results)]),
                *of(training_figures, trace_figures),
            ],
            needs=needs["Video embedding"],
        ),
        *_beside_the_papers(results),
        Section("methods", "Methods"),
        Section(
            "provenance",
            "Provenance",
            [partial(rule_figures, run["rules"])],
            provenance_tables(results, run),
        ),
    ]


def _beside_the_papers(results: Results) -> Iterable[Section]:
    """No file of a user's would enable these, so they are left out unless they apply."""
    if len(results["decoding/scores"]) and len(results["ranking/scores"]):
        yield Section(
            "published",
            "Beside the published study",
            [partial(paper_figures, results)],
            chain(table_one(results), beside_published(results)),
            [BY_CONSTRUCTION] * is_demo(results),
        )
    if is_demo(results):
        truth = partial(truth_figures, results)
        yield Section("truth", "The planted truth", [truth], truth_tables(results))
        plans: list[Task | Gallery] = [
            partial(f, results) for f in (planner_figures, power_figures)
        ]
        yield Section("planning", "Planning a study", plans)
