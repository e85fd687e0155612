"""From a study's preferences to its rewards: one for each way in which items may be described."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.ids import ANONYMOUS, natural, normalise_id
from robopref.core.items import Items
from robopref.core.methods import FEEDBACK_ORDER
from robopref.core.preferences import SIDES, Candidates, headline, respondents
from robopref.reward.answers import Answers
from robopref.reward.basis import Basis
from robopref.reward.model import Model, Values, fit

# In order of merit. A film of a logged trajectory shows the same motion, so they are not joined.
COMBINATIONS = (
    ("trajectories", "features"),
    ("trajectories",),
    ("features", "video"),
    ("features",),
    ("video",),
)

Sources = tuple[str, ...]
Descriptions = Mapping[str, pd.DataFrame]  # each source's features, indexed by item


@dataclass(frozen=True)
class Rewards:
    """The models in order of merit. Their people are numbered as in `participants`.

    A model of videos comes with the content of the study's video/embedder.npz.
    """

    participants: list[str]
    models: list[Model]
    embedder: dict[str, Any] | None = None

    def model_for(self, sources: Collection[str]) -> Model | None:
        """The best model that needs no other sources than these."""
        return next((model for model in self.models if set(model.values) <= set(sources)), None)


def fullest_feedback(table: pd.DataFrame) -> pd.DataFrame:
    """The preferences that teach: for each person and block, their fullest kind of feedback.

    The other kinds are about the same comparisons. A decoder's 0.5 is no tie: it says nothing.
    """
    table = headline(table)
    table = table[(table["p_a"] != 0.5) | (table["decoder"] == "")]
    if table["feedback"].nunique() < 2:
        return table
    merit = table["feedback"].map(FEEDBACK_ORDER.index)
    return table[merit == merit.groupby([table["participant"], table["block"]]).transform("min")]


def describe(stimuli: Items, candidates: Candidates) -> dict[str, Descriptions]:
    """For each block, the sources that cover it and tell its items apart."""
    return {
        block: {
            source: values.set_axis(items)
            for source in ("trajectories", "features", "video")
            if (values := stimuli.values(block, items, source)) is not None
            and (len(items) < 2 or (values != values.iloc[0]).any(axis=None))
        }
        for block, items in candidates.items()
    }


def describe_spare(stimuli: Items, candidates: Candidates) -> list[Descriptions]:
    """The items that are neither candidates nor targets, in sets that have the same sources."""
    used = {normalise_id(item) for items in candidates.values() for item in items}
    used |= {item for targets in stimuli.targets.values() for item in targets.values()}
    known = stimuli.motion.get("", {}), stimuli.features, stimuli.embeddings
    alike = defaultdict(list)
    for key, item in stimuli.spellings.items():
        if key not in used:
            alike[tuple(key in source for source in known)].append(item)
    return [describe(stimuli, {"": sorted(items, key=natural)})[""] for items in alike.values()]


def best_combination(sources: Collection[str]) -> Sources:
    """The sources that a block's items are scored by."""
    return next((found for found in COMBINATIONS if set(found) <= set(sources)), ())


def learn(
    table: pd.DataFrame,
    described: Mapping[str, Descriptions],
    seed: int,
    combinations: Iterable[Sources] = COMBINATIONS,
) -> Rewards:
    """Each combination's model, from the rows of `fullest_feedback` in the blocks that have it."""
    numbers, names = respondents(table["participant"])
    named, table = names[names != ANONYMOUS].tolist(), table.assign(person=numbers)
    models = []
    for sources in sorted(set(combinations) - {()}, key=COMBINATIONS.index):
        blocks = [block for block, own in described.items() if set(sources) <= set(own)]
        rows = table[table["block"].isin(blocks)]
        if len(rows) and (model := _fit(rows, described, sources, seed)):
            kept = model.answers.person < len(named)  # nobody can ask for the anonymous
            models.append(replace(model, answers=model.answers[kept], sites=model.sites[:, kept]))
    return Rewards(named if models else [], models)


def values_for(model: Model, descriptions: Descriptions) -> Values:
    """The features in the model's order. Those that the items lack are NaN."""
    return {
        basis.source: descriptions[basis.source].reindex(columns=basis.names).to_numpy(float)
        for basis in model.bases
    }


def strengths(table: pd.DataFrame) -> tuple[Floats, Floats]:
    """Each row's probability and weight."""
    return table["p_a"].to_numpy(float), table["weight"].to_numpy(float)


def _fit(
    table: pd.DataFrame, described: Mapping[str, Descriptions], sources: Sequence[str], seed: int
) -> Model | None:
    """Only the judged items shape the model. An item counts once for each block that shows it."""
    shown = pd.concat([table[["block", side]].rename(columns={side: "item"}) for side in SIDES])
    groups = shown.groupby(["block", "item"])
    first, second = groups.ngroup().to_numpy().reshape(2, -1)
    judged = groups.size().index.to_frame(index=False)
    (blocks, names), bases, values = pd.factorize(judged["block"]), [], {}
    for source in sources:
        own = judged.groupby("block")["item"]
        features = pd.concat([described[block][source].loc[items] for block, items in own])
        values[source] = features.to_numpy(float)
        if not (basis := Basis.of(source, list(features), values[source], blocks)):
            return None
        bases.append(basis)
    answers = Answers.of(table["person"].to_numpy(), first, second, *strengths(table))
    return fit(bases, values, blocks, list(names), answers, seed)
