"""The cohort's step of the ensemble: each person's summaries meet the others' sums."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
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
from robopref.parallel import in_parallel
from robopref.problems import Problem
from robopref.status import FAILED, Status

Record = dict[str, Any]
Transfer = tuple[Floats, Floats]  # a person's scores by the others' decoder, and their labels


def finish(
    records: Sequence[Record],
    summaries_of: Callable[[str], Mapping[str, Any]],
    pooling: bool,
    keep: Callable[[str, Record], None],
    processes: int = 1,
) -> None:
    """Add the ensemble's predictions to the included people's records, and `keep` each decoder.

    Each process holds one person's summaries at a time, and nobody's own data is in their pool.
    """
    labelled = [one for one in records if "contribution" in one]
    rest = [one for one in records if "contribution" not in one]
    given = [Pool(**one.pop("contribution")) for one in labelled]
    *pools, everyone = leave_one_out([*given, NOBODY])

    def with_labels(record: Record, others: Pool) -> tuple[Record, list[Transfer]]:
        summaries, taught = summaries_of(record["participant"]), len(labelled) >= FEWEST_TEACHERS
        _labelled(record, summaries, others if pooling else NOBODY)
        record["trained_on"] = "own and others" if pooling and taught else "own"
        transfer = [_as_if_unlabelled(record, summaries, others)] if taught else []
        _conclude(record, keep)
        return dict(record), transfer

    tasks = (partial(with_labels, *one) for one in zip(labelled, pools, strict=True))
    finished, transfers = in_parallel(tasks, processes, "participants"), []
    for record, (filled, transfer) in zip(labelled, finished, strict=True):
        record.clear()  # another process may have worked on a copy
        record.update(filled)
        transfers += transfer
    for record in rest:
        who, record["trained_on"] = record["participant"], "own"
        if record["comparisons"]["has_statement"].any():
            try:
                require_teachers(who, len(labelled), pooling)
            except Problem as problem:
                record["status"] = Status(FAILED, str(problem))
                continue
            _unlabelled(record, summaries_of(who), everyone, transfers)
        _conclude(record, keep)


def _conclude(record: Record, keep: Callable[[str, Record], None]) -> None:
    """Turn the log-odds into probabilities, and hand the decoder over."""
    model, log_odds = record.pop("model"), record.pop("ensemble")
    if "statement" in model:
        record["pattern"] = sanity.pattern(model["statement"]["discriminant"])
    ours = probabilities(log_odds, record["comparisons"])
    record["p_agree"] = {"ensemble": ours} | record["p_agree"]
    keep(record["participant"], model)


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
