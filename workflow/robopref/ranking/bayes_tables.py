"""The `bayes` ranker on the table of preferences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints
from robopref.core.ids import ANONYMOUS, normalise_id
from robopref.core.items import Items
from robopref.core.preferences import Candidates, respondents
from robopref.ranking.bayes.answers import encode, in_order
from robopref.ranking.bayes.belief import Belief, believe
from robopref.ranking.bayes.borrowing import fit_blocks
from robopref.ranking.bayes.explanations import Features, Prior, explain, standardised
from robopref.ranking.bayes.model import Block, Model
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.names import FEATURE_SOURCES, INFERRED, KEYS, KINDS, OWN, PREFERS, UNSEEN
from robopref.ranking.own_answers import Record
from robopref.trajectories.features import SUMMARIES, THIRDS

CARES = 3  # rows for each ranking

Described = tuple[Prior, dict[str, Features]]


@dataclass
class Ranking:
    """What `bayes` makes of one kind of feedback in one block. Arrays have a row a pattern."""

    keys: pd.DataFrame  # KEYS, with a row for each named person
    patterns: Ints  # each person's row in the arrays
    items: Sequence[str]
    features: Mapping[str, Features]
    model: Model
    belief: Belief
    record: Record

    def table(self, **columns: object) -> pd.DataFrame:
        """Arrays (patterns, rows) as a long table, with each person's keys."""
        arrays = {name: np.asarray(values)[self.patterns] for name, values in columns.items()}
        rows = self.keys.index.repeat(next(iter(arrays.values())).shape[1])
        return self.keys.loc[rows].assign(**{name: a.ravel() for name, a in arrays.items()})

    def first_choices(self) -> pd.DataFrame:
        """Rows of first_choices.tsv."""
        names, own = np.array([*self.items, ""], object), self.record.first()[:, None]
        best = self.belief.score.round(9).argmax(axis=1)[:, None]
        cells = np.arange(len(best))[:, None], best
        basis = np.select([best == own, self.record.shown[cells]], [OWN, INFERRED], UNSEEN)
        chance = self.belief.p_best[cells]
        return self.table(item=names[best], p_best=chance, basis=basis, own_first=names[own])

    def next_pairs(self) -> pd.DataFrame:
        """Rows of next_pairs.tsv."""
        names, belief = np.array(self.items, object), self.belief
        return self.table(item_a=names[belief.first], item_b=names[belief.second], gain=belief.gain)

    def explanations(self) -> pd.DataFrame:
        """Rows of explanations.tsv."""
        kinds = np.array([name.kind for name, _ in self.model.hypotheses])
        shares = self.model.weights() @ (kinds[:, None] == list(KINDS))
        return self.table(**{f"p_{kind}": shares[:, [k]] for k, kind in enumerate(KINDS)})

    def cares(self) -> pd.DataFrame:
        """Rows of cares.tsv. The axes of a video's embedding mean nothing, and are left out."""
        named = {
            s: standardised(described) for s, described in self.features.items() if s != "video"
        }
        labels = [(source, name) for source, described in named.items() for name in described.names]
        if not labels:
            return pd.DataFrame()
        values = np.hstack([described.values for described in named.values()])
        ridge = values.T @ values + 0.1 * len(labels) * np.eye(len(labels))
        slopes = self.belief.score @ np.linalg.solve(ridge, values.T).T

        shapes = list(PREFERS)
        alone = np.zeros((*slopes.shape, len(shapes)))
        places = {label: place for place, label in enumerate(labels)}
        for (name, _), weight in zip(
            self.model.hypotheses, self.model.own_weights().T, strict=False
        ):
            if (name.source, name.feature) in places:
                alone[:, places[name.source, name.feature], shapes.index(name.detail)] += weight
        rest = 1 - alone.sum(axis=(1, 2))[:, None]
        blended = rest * slopes**2 / np.maximum((slopes**2).sum(axis=1, keepdims=True), 1e-300)
        shares = alone + blended[..., None] * np.stack(
            [slopes > 0, slopes < 0, slopes == 0], axis=2
        )

        top = np.argsort(-shares.sum(axis=2).round(9), kind="stable")[:, :CARES]
        cells = np.arange(len(top))[:, None], top
        return self.table(
            feature=np.array([name for _, name in labels], object)[top],
            prefers=np.array(shapes, object)[shares[cells].argmax(axis=2)],
            importance=shares[cells].sum(axis=2),
            p_alone=alone[cells].sum(axis=2),
            slope=slopes[cells],
        )


def block_features(stimuli: Items, candidates: Candidates) -> dict[str, dict[str, Features]]:
    """Each block's features, by source."""
    motion = {
        scene: {item: own | _whole_path(own) for item, own in items.items()}
        for scene, items in stimuli.motion.items()
    }
    stimuli = replace(stimuli, motion=motion)
    return {block: _features(stimuli, block, items) for block, items in candidates.items()}


def block_prior(
    stimuli: Items, items: Sequence[str], features: Mapping[str, Features], seed: int
) -> Prior:
    """From these items alone: another block's may be the target."""
    paths = [stimuli.paths[name] for name in map(normalise_id, items) if name in stimuli.paths]
    return explain(len(items), paths if len(paths) == len(items) else None, features, seed)


def rank_by_bayes(
    table: pd.DataFrame,
    candidates: Candidates,
    described: Mapping[str, Described],
    borrow: bool,
    seed: int,
) -> Iterator[Ranking]:
    """A ranking for each block, from one decoder's preferences of one kind of feedback."""
    if not (named := table["participant"] != ANONYMOUS).any():
        return
    table = table if borrow else table[named]
    decoder, feedback = table[["decoder", "feedback"]].iloc[0]
    numbers, names = respondents(table["participant"])
    answers = _answers(table.assign(person=numbers), candidates, decoded=bool(decoder))
    pattern = _patterns(answers, len(names))
    blocks = []
    for block, people in answers.items():
        distinct = dict(sorted({pattern[who]: rows for who, rows in people.items()}.items()))
        blocks.append(Block(described[block][0], np.array([*distinct]), [*distinct.values()]))
    models = fit_blocks(blocks, np.bincount(pattern).astype(float), borrow, seed)
    for (block, people), model in zip(answers.items(), models, strict=True):
        if who := [person for person in people if names[person] != ANONYMOUS]:
            labels = (names[who], block, decoder, feedback)
            keys = pd.DataFrame(dict(zip(KEYS, labels, strict=True)))
            rows = np.searchsorted(model.block.people, pattern[who])
            features = described[block][1]
            yield Ranking(keys, rows, candidates[block], features, model, *_belief(model))


def _whole_path(features: Mapping[str, float]) -> dict[str, float]:
    """Features of the whole path from those of its thirds: who minds a vase minds it throughout."""
    stems = [n.removesuffix(f", {THIRDS[0]}") for n in features if n.endswith(f", {THIRDS[0]}")]
    thirds = {stem: np.array([features[f"{stem}, {third}"] for third in THIRDS]) for stem in stems}
    return {stem: float(SUMMARIES[stem.split()[0]](values)) for stem, values in thirds.items()}


def _features(stimuli: Items, block: str, items: Sequence[str]) -> dict[str, Features]:
    found = filter(None, (stimuli.describe(block, items, [source]) for source in FEATURE_SOURCES))
    return {source: Features(list(table), table.to_numpy()) for source, table in found}


def _answers(
    table: pd.DataFrame, candidates: Candidates, decoded: bool
) -> dict[str, dict[int, Floats]]:
    """Encoded answers by block and person. A decoder's 0.5 is no tie: it says nothing."""
    answers: dict[str, dict[int, Floats]] = {}
    for block, rows in table.groupby("block"):
        answers[block] = {}
        everything = Comparisons.of(rows, candidates[block])
        ranking = pd.factorize(rows["ranking"].where(rows["weight"] < 1))[0] + 1.0
        for person, own in rows.groupby("person").indices.items():
            said = everything[own := own[everything.p[own] != 0.5] if decoded else own]
            answers[block][person] = encode(said.first, said.second, said.p, ranking[own])
    return answers


def _patterns(answers: Mapping[str, Mapping[int, Floats]], people: int) -> Ints:
    """A number for each person that depends only on their answers, in all blocks.

    People who answered alike are fitted once, and nobody's name or place affects any sum.
    """
    said: list[tuple[tuple[str, bytes], ...]] = [()] * people
    for block, by_person in answers.items():
        for person, rows in by_person.items():
            said[person] += ((block, rows.tobytes()),)
    numbers = {pattern: number for number, pattern in enumerate(sorted(set(said)))}
    return np.array([numbers[pattern] for pattern in said])


def _belief(model: Model) -> tuple[Belief, Record]:
    """The batches' beliefs and records, in the order of the model's people.

    Whoever has an order of their own overturned borrows nothing. If the features still overturn
    it, those are given up too.
    """
    parts = [believe(posterior, batch.reliability()) for batch, posterior in model.posteriors()]
    belief = Belief(*(in_order(model.batches, arrays) for arrays in zip(*parts, strict=True)))
    record = Record.of(model.block.answers, model.block.prior.items)
    for kinds in (KINDS.keys() - {"others"}, {"identity"}):
        if len(overturned := np.flatnonzero(record.overturned(belief.score))):
            model.confine(overturned, kinds)
            for batch, posterior in model.posteriors(overturned):
                for whole, part in zip(
                    belief, believe(posterior, batch.reliability()), strict=True
                ):
                    whole[batch.rows] = part
    return belief, record
