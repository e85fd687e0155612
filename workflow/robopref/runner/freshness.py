"""Telling Snakemake which jobs are out of date, in its own terms.

Every job has one input of ours, its stamp. Before the first job is planned, each stamp is set to
the present if the job's receipt does not match its fingerprint and its files, and to the distant
past if it does. So any output that is asked for by name is brought up to date, whatever the study's
time stamps say and even without Snakemake's own records. Stamps lie outside the results, which a
dry run therefore leaves alone.
"""

import os
import uuid
from pathlib import Path

from robopref.io.digest import digest
from robopref.runner.receipts import Receipt
from robopref.runner.step import Step

STAMPS = Path(".snakemake", "robopref")


def is_current(step: Step, job: str) -> bool:
    """Whether the job's outputs are what it would write now."""
    receipt = Receipt.read(step.of_job(step.receipt, job))
    if receipt is None or receipt.fingerprint != step.fingerprints[job]:
        return False
    return not receipt.missing(step.results) and not receipt.edited(step.results)


def stamp_of(step: Step, job: str) -> Path:
    """The stamp's path, which is the same in every run on this results folder."""
    return STAMPS / digest(str(step.results.resolve())) / step.name / (job or "job")


def set_stamp(step: Step, job: str, current: bool) -> None:
    """Make the stamp older than the job's outputs, or newer."""
    (stamp := stamp_of(step, job)).parent.mkdir(parents=True, exist_ok=True)
    # Snakemake passes over a newer input whose content it has seen before.
    stamp.write_text("" if current else uuid.uuid4().hex)
    if current:
        os.utime(stamp, (1, 1))
