"""One person's calibrated log-odds of statements, given the sums of the other participants."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.methods import HEADLINE_DECODER
from robopref.eeg import sanity
from robopref.eeg.decoded import CurvePoint, Pattern
from robopref.eeg.ensemble.calibration import calibrate
from robopref.eeg.ensemble.discriminant import Discriminant, fit_discriminant
from robopref.eeg.ensemble.folds import Summaries
from robopref.eeg.ensemble.person import Labelled, Unpooled
from robopref.eeg.ensemble.pool import Pool
from robopref.eeg.ensemble.prior import make_prior
from robopref.eeg.folds import HeldOut, stacked
from robopref.eeg.labels import statement_labels
from robopref.eeg.model import BayesianModel, StatementModel


@dataclass(frozen=True)
class Statements:
    """The ensemble's out-of-sample log-odds (comparisons,), and its final model."""

    log_odds: Floats
    model: StatementModel
    pattern: Pattern
    curve: list[CurvePoint] = field(default_factory=list)


@dataclass(frozen=True)
class Transfer:
    """A person's scores (comparisons,) by the others' discriminant alone, and their labels."""

    scores: Floats
    labels: Floats  # NaN where there is none


def from_own_labels(
    own: Unpooled, labelled: Labelled, summaries: Summaries, pool: Pool
) -> Statements:
    """Stack the discriminant with `xdawn` (Wolpert 1992), on inner folds.

    A point of the learning curve retrains both on fewer trials, and keeps each fold's mixture.
    """
    table = own.decoded.comparisons
    prior = make_prior(own.model.channels, summaries.transform.centres, pool)
    ours: dict[float, dict[HeldOut, Floats]] = defaultdict(dict)
    paper: dict[float, dict[HeldOut, Floats]] = defaultdict(dict)
    for fold in summaries.fitted:
        discriminant = fit_discriminant(fold.summary, prior)
        ours[fold.share][fold.held] = fold.scores(discriminant, len(table))
        if not fold.held:
            final = discriminant
    for scored in labelled.xdawn_scores:
        paper[scored.share][scored.held] = scored.log_odds
    labels, folds = statement_labels(table, np.ones(len(table), bool)), table["fold"].to_numpy()
    stacks = {
        share: stacked([ours[1] | ours[share], paper[1] | paper[share]], labels, folds, calibrate)
        for share in ours
    }
    curve = [
        sanity.curve_point(HEADLINE_DECODER, share, log_odds, table)
        for share, (log_odds, _) in stacks.items()
    ]
    (log_odds, stack), (model, pattern) = stacks[1], _final(own, summaries, final)
    return Statements(log_odds, StatementModel(stack, model, labelled.xdawn), pattern, curve)


def transfer(own: Unpooled, summaries: Summaries, others: Pool) -> Transfer:
    """How the others alone decode a person who has labels."""
    table = own.decoded.comparisons
    scores = summaries.unlabelled.scores(_of_others(own, summaries, others), len(table))
    return Transfer(scores, statement_labels(table, np.ones(len(table), bool)))


def from_others(
    own: Unpooled, summaries: Summaries, others: Pool, transfers: Sequence[Transfer]
) -> Statements:
    """Decode a person without labels, calibrated by how the others fare with one another."""
    scores = np.concatenate([carried.scores for carried in transfers])
    labels = np.concatenate([carried.labels for carried in transfers])
    known = ~np.isnan(labels)
    # Few source participants say little about how the next person will fare.
    stack = calibrate(scores[known, None], labels[known]) * len(transfers) / (len(transfers) + 1)
    discriminant = _of_others(own, summaries, others)
    scores = summaries.unlabelled.scores(discriminant, len(own.decoded.comparisons))
    model, pattern = _final(own, summaries, discriminant)
    return Statements(stack[0] * scores + stack[1], StatementModel(stack, model), pattern)


def _of_others(own: Unpooled, summaries: Summaries, others: Pool) -> Discriminant:
    prior = make_prior(own.model.channels, summaries.transform.centres, others)
    return fit_discriminant(summaries.unlabelled.summary, prior)


def _final(
    own: Unpooled, summaries: Summaries, discriminant: Discriminant
) -> tuple[BayesianModel, Pattern]:
    transform = summaries.transform
    pattern = sanity.pattern(discriminant.pattern(transform), own.model.channels, transform.centres)
    return BayesianModel(summaries.matched_filter, transform, discriminant), pattern
