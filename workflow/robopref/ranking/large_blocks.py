"""The tables about people, for a block of many items. One person's scores are held at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from robopref.core.arrays import Floats, Ints
from robopref.core.ids import ANONYMOUS
from robopref.core.items import Items
from robopref.core.methods import HEADLINE_RANKER
from robopref.core.preferences import headline, respondents
from robopref.core.progress import progress
from robopref.ranking import metrics
from robopref.ranking.bayes.belief import CONTENDERS, INTERVAL, next_pairs
from robopref.ranking.bayes.fit import DRAWS
from robopref.ranking.bayes.large import LargeBlock
from robopref.ranking.comparisons import Comparisons, grouped
from robopref.ranking.names import INFERRED, KEYS, OWN, UNSEEN
from robopref.ranking.own_answers import Record
from robopref.ranking.own_ranker import Scorer

MOST_ITEMS = 200  # for the full model
MOST_ROWS, LISTED = 100_000, 10  # past so many rows a ranker, each person keeps so many best items

Columns = dict[str, Any]


def rank_large_block(
    table: pd.DataFrame,
    items: Sequence[str],
    features: Floats,
    scorers: Mapping[str, Scorer],
    stimuli: Items,
    borrow: bool,
    seed: int,
) -> list[tuple[str, pd.DataFrame]]:
    """Rows for one block, decoder and kind of feedback, with the name of their table."""
    table = table if borrow else table[table["participant"] != ANONYMOUS]
    numbers, names = respondents(table["participant"])
    if not len(named := np.flatnonzero(names != ANONYMOUS)):
        return []
    model = LargeBlock(Comparisons.of(table, items), numbers, features, borrow)
    rng, block = np.random.default_rng(seed), table["block"].iloc[0]
    noise = rng.normal(size=len(items)), rng.normal(size=(CONTENDERS, DRAWS))
    listed = len(items) if len(named) * len(items) <= MOST_ROWS else LISTED
    found: dict[tuple[str, str], list[Columns]] = defaultdict(list)
    people = grouped(table.assign(person=numbers)[numbers < len(named)], items, ["person"])
    for (person,), said in progress(list(people), "rankings"):
        distances = stimuli.distances(names[person], block, items)
        for kind, columns in _rows(
            said, *model.utilities(person), scorers, distances, listed, noise
        ):
            found[kind].append(
                columns | {"person": np.full(len(next(iter(columns.values()))), person)}
            )

    parts, labels = [], np.array([*items, ""], object)
    for (key, ranker), pieces in found.items():
        rows = pd.DataFrame({name: np.concatenate([p[name] for p in pieces]) for name in pieces[0]})
        rows = rows.assign(
            **{name: labels[rows[name]] for name in rows.filter(regex="item|own_first")}
        )
        rows = rows.assign(participant=names[rows.pop("person")], **table[KEYS[1:]].iloc[0])
        rows = rows.assign(ranker=ranker) if ranker else rows
        parts.append((key, headline(rows) if key == "next_pairs" else rows))
    return parts


def _rows(
    said: Comparisons,
    mean: Floats,
    deviation: Floats,
    scorers: Mapping[str, Scorer],
    distances: Floats | None,
    listed: int,
    noise: tuple[Floats, Floats],
) -> Iterator[tuple[tuple[str, str], Columns]]:
    """One person's rows, with their table and ranker. Items go by number."""
    shown, chances = np.union1d(said.first, said.second), _chances_of_best(mean, deviation)
    every = {name: score(said) for name, score in scorers.items()} | {HEADLINE_RANKER: mean}
    for ranker, raw in every.items():
        scores = metrics.without_noise(raw)
        ordered = np.sort(scores)
        best = np.r_[
            np.flatnonzero(scores > ordered[-listed]), np.flatnonzero(scores == ordered[-listed])
        ]
        kept = np.union1d(shown, best[:listed])
        finite = np.where(np.isinf(scores[kept]), np.nan, scores[kept])
        columns = {"item": kept, "score": finite, "rank": _rank(scores[kept], ordered)}
        if ranker == HEADLINE_RANKER:
            others, margin = (
                np.sort(mean + deviation * noise[0]),
                ndtri((1 + INTERVAL) / 2) * deviation[kept],
            )
            low, high = (_rank(mean[kept] + side * margin, others) for side in (1, -1))
            columns |= {
                "p_best": chances[kept],
                "rank_low": np.minimum(low, len(mean)),
                "rank_high": np.minimum(high, len(mean)),
            }
            columns["p_interval"] = np.full(len(kept), INTERVAL)
        yield ("ranks", ranker), columns
        if distances is not None:
            yield ("scores", ranker), metrics.judged(scores[None], distances[None])

    yield ("first_choices", ""), _first_choice(said, int(scores.argmax()), chances, shown)
    rivals = np.sort(np.argpartition(-mean - 2 * deviation, CONTENDERS)[:CONTENDERS])
    draws = (mean[rivals, None] + deviation[rivals, None] * noise[1]).astype(np.float32)
    first, second, gain = next_pairs(draws, np.abs(2 * said.p - 1).mean(keepdims=True))
    yield ("next_pairs", ""), {"item_a": rivals[first], "item_b": rivals[second], "gain": gain}


def _rank(scores: Floats, ordered: Floats) -> Ints:
    return 1 + len(ordered) - np.searchsorted(ordered, scores, "right")


def _chances_of_best(mean: Floats, deviation: Floats) -> Floats:
    """Each item's chance of passing the level that one item in all is expected to pass."""
    level = np.max(mean + 2 * deviation)
    for _ in range(4):  # Newton's method on the logarithm
        z = (mean - level) / deviation
        chances, slope = ndtr(z), np.sum(np.exp(-(z**2) / 2) / deviation) / np.sqrt(2 * np.pi)
        level += np.log(chances.sum()) * chances.sum() / slope
    return np.asarray(chances / chances.sum())


def _first_choice(said: Comparisons, best: int, chances: Floats, shown: Ints) -> Columns:
    person, (winners, losers, confidence) = np.zeros(len(said.p), int), said.decided()
    own = Record.of_answers(
        person[: len(winners)], winners, losers, 2 * confidence, 1, said.items
    ).first()[0]
    basis = OWN if own == best else INFERRED if best in shown else UNSEEN
    return {"item": [best], "p_best": [chances[best]], "basis": [basis], "own_first": [own]}
