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


def finish(
    records: Sequence[Record],
    summaries_of: Callable[[str], Mapping[str, Any]],
    pooling: bool,
    keep: Callable[[str, Record], None],
) -> None:
    """Add the ensemble's predictions to the included people's records, and `keep` each decoder.

    One person's summaries are in memory at a time, and nobody's own data is in their pool.
    """
    given = [
        Pool(**one.pop("contribution")) if "contribution" in one else NOBODY for one in records
    ]
    teachers = sum(pool is not NOBODY for pool in given)
    people = list(zip(records, leave_one_out(given), given, strict=True))
    transfers: list[tuple[Floats, Floats]] = []  # how the labelled fare when decoded as unlabelled
    for record, others, own in sorted(people, key=lambda person: person[2] is NOBODY):
        who, table, model = record["participant"], record["comparisons"], record.pop("model")
        log_odds = record.pop("ensemble")
        record["trained_on"] = "own"
        if table["has_statement"].any():
            summaries = summaries_of(who)
            foreign = fit_discriminant(Summary(**summaries["unlabelled"]), others)
            transfer = foreign.score(summaries["features"])
            if own is not NOBODY:
                log_odds["statement"] = _labelled(
                    record, model, summaries, others if pooling else NOBODY
                )
                known = (table["has_statement"] & table["label"].notna()).to_numpy()
                transfers.append((transfer[known], table["label"].to_numpy()[known]))
                if teachers >= FEWEST_TEACHERS:
                    record["trained_on"] = "own and others" if pooling else "own"
                    record["controls"]["others"] = sanity.judge(
                        transfer, table, cross_validated=False
                    )
            else:
                try:
                    require_teachers(who, teachers, pooling)
                except Problem as problem:
                    record["status"] = Status(FAILED, str(problem))
                    continue
                scores, labels = map(np.concatenate, zip(*transfers, strict=True))
                # Few teachers say little about how the next person will fare.
                stack = calibrate(scores[:, None], labels) * teachers / (teachers + 1)
                model["statement"] = {"discriminant": foreign, "stack": stack}
                log_odds["statement"], record["trained_on"] = (
                    stack[0] * transfer + stack[1],
                    "others",
                )
            record["pattern"] = sanity.pattern(model["statement"]["discriminant"])
        record["p_agree"] = {"ensemble": probabilities(log_odds, table)} | record["p_agree"]
        keep(who, model)


def _labelled(record: Record, model: Record, summaries: Mapping[str, Any], pool: Pool) -> Floats:
    """Out-of-sample log-odds of a person with labels; fills in their model and learning curve."""
    table = record["comparisons"]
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
    log_odds, model["statement"]["stack"] = stacks[1]
    return log_odds
