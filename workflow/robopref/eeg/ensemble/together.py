"""The cohort's step of the ensemble: each person's summaries meet the others' sums."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from robopref.arrays import Floats
from robopref.eeg import sanity
from robopref.eeg.ensemble.calibration import calibrate
from robopref.eeg.ensemble.discriminant import fit_discriminant
from robopref.eeg.ensemble.noise import Summary
from robopref.eeg.ensemble.pool import NOBODY, Pool, leave_one_out
from robopref.eeg.folds import HeldOut, stacked
from robopref.eeg.labels import FEWEST_TEACHERS, require_teachers, statement_labels, thinned
from robopref.eeg.probabilities import probabilities
from robopref.problems import Problem
from robopref.status import FAILED, Status

Record = dict[str, Any]
Transfer = tuple[Floats, Floats]  # a person's scores by the others' decoder, and their labels


def finish(
    records: Sequence[Record],
    summaries_of: Callable[[str], Mapping[str, Any]],
    pooling: bool,
    keep: Callable[[str, Record], None],
) -> None:
    """Add the ensemble's predictions to the included people's records, and `keep` each decoder.

    One person's summaries are in memory at a time, and nobody's own data is in their pool.
    """
    labelled = [one for one in records if "contribution" in one]
    rest = [one for one in records if "contribution" not in one]
    given = [Pool(**one.pop("contribution")) for one in labelled]
    pools = leave_one_out(given + [NOBODY] * len(rest))
    transfers: list[Transfer] = []
    for place, (record, others) in enumerate(zip(labelled + rest, pools, strict=True)):
        who, table = record["participant"], record["comparisons"]
        record["trained_on"] = "own"
        if place < len(labelled):
            summaries = summaries_of(who)
            _labelled(record, summaries, others if pooling else NOBODY)
            if len(labelled) >= FEWEST_TEACHERS:
                record["trained_on"] = "own and others" if pooling else "own"
                transfers.append(_as_if_unlabelled(record, summaries, others))
        elif table["has_statement"].any():
            try:
                require_teachers(who, len(labelled), pooling)
            except Problem as problem:
                record["status"] = Status(FAILED, str(problem))
                continue
            _unlabelled(record, summaries_of(who), others, transfers)
        model, log_odds = record.pop("model"), record.pop("ensemble")
        if "statement" in model:
            record["pattern"] = sanity.pattern(model["statement"]["discriminant"])
        record["p_agree"] = {"ensemble": probabilities(log_odds, table)} | record["p_agree"]
        keep(who, model)


def _as_if_unlabelled(record: Record, summaries: Mapping[str, Any], others: Pool) -> Transfer:
    """How the others alone decode a person who has labels. It is also one of their controls."""
    table, discriminant = (
        record["comparisons"],
        fit_discriminant(Summary(**summaries["unlabelled"]), others),
    )
    scores = discriminant.score(summaries["features"])
    record["controls"]["others"] = sanity.judge(scores, table, cross_validated=False)
    known = (table["has_statement"] & table["label"].notna()).to_numpy()
    return scores[known], table["label"].to_numpy()[known]


def _unlabelled(
    record: Record, summaries: Mapping[str, Any], others: Pool, transfers: Sequence[Transfer]
) -> None:
    """Decode a person from the others, calibrated by how those fare with one another."""
    discriminant = fit_discriminant(Summary(**summaries["unlabelled"]), others)
    scores, labels = map(np.concatenate, zip(*transfers, strict=True))
    # Few teachers say little about how the next person will fare.
    stack = calibrate(scores[:, None], labels) * len(transfers) / (len(transfers) + 1)
    record["model"]["statement"] = {"discriminant": discriminant, "stack": stack}
    record["ensemble"]["statement"] = (
        stack[0] * discriminant.score(summaries["features"]) + stack[1]
    )
    record["trained_on"] = "others"


def _labelled(record: Record, summaries: Mapping[str, Any], pool: Pool) -> None:
    """Decode a person with labels out of sample, and fill in their model and learning curve."""
    table, model = record["comparisons"], record["model"]
    outputs: dict[float, dict[HeldOut, Floats]] = {}
    folds = table["fold"].to_numpy()
    for share, held, summary in summaries["fitted"]:
        discriminant = fit_discriminant(Summary(**summary), pool)
        outputs.setdefault(share, {})[tuple(held)] = discriminant.score(summaries["features"])
        if not held:
            model["statement"]["discriminant"] = discriminant
    paper: dict[float, dict[HeldOut, Floats]] = {share: {} for share in outputs}
    for share, held, scores in record.pop("xdawn_statement"):
        paper[share][tuple(held)] = scores
    stacks = {
        share: stacked(
            [outputs[share], paper[share]],
            statement_labels(table, thinned(table, share)),
            folds,
            calibrate,
        )
        for share in outputs
    }
    record["curve"] += [
        sanity.curve_point("ensemble", s, one[0], table) for s, one in stacks.items()
    ]
    record["ensemble"]["statement"], model["statement"]["stack"] = stacks[1]
