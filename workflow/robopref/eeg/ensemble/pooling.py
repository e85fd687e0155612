"""Transfer across participants: each person's discriminant takes its prior from the others'."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.methods import HEADLINE_DECODER
from robopref.core.parallel import in_parallel
from robopref.core.status import Outcome
from robopref.eeg import sanity
from robopref.eeg.decoded import Decoded
from robopref.eeg.ensemble.calibration import calibrate
from robopref.eeg.ensemble.discriminant import fit_discriminant
from robopref.eeg.ensemble.person import Labelled, Summaries, Unpooled
from robopref.eeg.ensemble.pool import NOBODY, Pool, leave_one_out
from robopref.eeg.folds import HeldOut, stacked
from robopref.eeg.labels import (
    MIN_SOURCE_PARTICIPANTS,
    learns_from_others,
    statement_labels,
    thinned,
)
from robopref.eeg.model import Model, StatementModel
from robopref.eeg.probabilities import probabilities


@dataclass(frozen=True)
class Transfer:
    """A labelled person's scores (trials,) by the others' decoder alone, and their labels."""

    scores: Floats
    labels: Floats


@dataclass(frozen=True)
class _Statements:
    """The ensemble's out-of-sample log-odds (comparisons,) of statements, and its final model."""

    log_odds: Floats
    model: StatementModel


def fit_pooled_decoders(
    people: Sequence[Outcome[Unpooled]],
    summaries_of: Callable[[str], Summaries],
    pooling: bool,
    keep: Callable[[str, Model], None],
    processes: int = 1,
) -> list[Outcome[Decoded]]:
    """Add the ensemble's predictions to everyone's results, and `keep` each final decoder.

    Each process holds one person's summaries at a time, and nobody's own data is in their pool.
    """
    sources = {
        person.participant: (person.value, person.value.labelled)
        for person in people
        if person.value and person.value.labelled
    }
    *pools, everyone = leave_one_out([*(own.contribution for _, own in sources.values()), NOBODY])
    enough = len(sources) >= MIN_SOURCE_PARTICIPANTS

    def conclude(who: str, own: Unpooled, decoded: Decoded, stated: _Statements | None) -> Decoded:
        log_odds = {} if own.observed is None else {"observation": own.observed}
        if stated:
            log_odds["statement"] = stated.log_odds
            pattern = sanity.pattern(stated.model.discriminant, own.model.channels)
            decoded = replace(decoded, pattern=pattern)
        keep(who, replace(own.model, statement=stated.model if stated else None))
        ours = {HEADLINE_DECODER: probabilities(log_odds, decoded.comparisons)}
        return replace(decoded, p_agree=ours | decoded.p_agree)

    def with_labels(who: str, others: Pool) -> tuple[Decoded, Transfer | None]:
        (own, labelled), summaries = sources[who], summaries_of(who)
        decoded, stated = _own_labels(
            own.decoded, labelled, summaries, others if pooling else NOBODY
        )
        transfer = None
        if enough:
            decoded, transfer = _as_if_unlabelled(decoded, summaries, others)
            decoded = replace(decoded, trained_on="own and others" if pooling else "own")
        return conclude(who, own, decoded, stated), transfer

    tasks = (partial(with_labels, who, pool) for who, pool in zip(sources, pools, strict=True))
    done = dict(zip(sources, in_parallel(tasks, processes, "participants"), strict=True))
    transfers = [transfer for _, transfer in done.values() if transfer]

    def decode(who: str, own: Unpooled) -> Decoded:
        if who in done:
            return done[who][0]
        if not learns_from_others(own.decoded.comparisons, len(sources), pooling):
            return own.decoded if own.observed is None else conclude(who, own, own.decoded, None)
        stated = _no_labels(summaries_of(who), everyone, transfers)
        return conclude(who, own, replace(own.decoded, trained_on="others"), stated)

    return [person.then(partial(decode, person.participant)) for person in people]


def _own_labels(
    decoded: Decoded, labelled: Labelled, summaries: Summaries, pool: Pool
) -> tuple[Decoded, _Statements]:
    """Decode a person with labels out of sample, and add the ensemble's learning curve."""
    table = decoded.comparisons
    ours: dict[float, dict[HeldOut, Floats]] = defaultdict(dict)
    paper: dict[float, dict[HeldOut, Floats]] = defaultdict(dict)
    for fold in summaries.fitted:
        discriminant = fit_discriminant(fold.summary, pool)
        ours[fold.share][fold.held] = discriminant.score(summaries.features)
        if not fold.held:
            final = discriminant
    for scored in labelled.xdawn_scores:
        paper[scored.share][scored.held] = scored.log_odds
    stacks = {
        share: stacked(
            [ours[share], paper[share]],
            statement_labels(table, thinned(table, share)),
            table["fold"].to_numpy(),
            calibrate,
        )
        for share in ours
    }
    curve = [
        sanity.curve_point(HEADLINE_DECODER, share, log_odds, table)
        for share, (log_odds, _) in stacks.items()
    ]
    log_odds, stack = stacks[1]
    stated = _Statements(log_odds, StatementModel(final, stack, labelled.xdawn))
    return replace(decoded, curve=decoded.curve + curve), stated


def _as_if_unlabelled(
    decoded: Decoded, summaries: Summaries, others: Pool
) -> tuple[Decoded, Transfer]:
    """How the others alone decode a person who has labels. It is also one of their controls."""
    table = decoded.comparisons
    scores = fit_discriminant(summaries.unlabelled, others).score(summaries.features)
    control = {"others": sanity.judge(scores, table, cross_validated=False)}
    known = (table["has_statement"] & table["label"].notna()).to_numpy()
    transfer = Transfer(scores[known], table["label"].to_numpy()[known])
    return replace(decoded, controls=decoded.controls | control), transfer


def _no_labels(summaries: Summaries, others: Pool, transfers: Sequence[Transfer]) -> _Statements:
    """Decode a person from the others, calibrated by how those fare with one another."""
    discriminant = fit_discriminant(summaries.unlabelled, others)
    scores = np.concatenate([transfer.scores for transfer in transfers])
    labels = np.concatenate([transfer.labels for transfer in transfers])
    # Few source participants say little about how the next person will fare.
    stack = calibrate(scores[:, None], labels) * len(transfers) / (len(transfers) + 1)
    log_odds = stack[0] * discriminant.score(summaries.features) + stack[1]
    return _Statements(log_odds, StatementModel(discriminant, stack))
