"""Four paper-sized recordings, raw files to report, against mne-bids-pipeline on the same cores.

    ./run python benchmarks/pipeline_speed.py

The baseline filters, epochs and decodes the statements, and writes its reports. robopref runs once
on those same files, and once on the whole design, where it also decodes the observations, ranks,
and analyses the group. The baseline is installed on first use.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from costs import Cost, cost, job_seconds, workflow
from eeg_studies import PAPER, write_study
from robopref.io import tsv
from robopref.runner.toolbox import installed
from robopref.simulate.layout import TASK

BASELINE = "mne-bids-pipeline==1.10.1"
EVENTS = "events: {agree: agree, disagree: disagree}"
CONFIG = f"""\
bids_root, deriv_root, task, ch_types = "bids", "derivatives", "{TASK}", ["eeg"]
eeg_template_montage = "standard_1005"
l_freq, h_freq, epochs_tmin, epochs_tmax, epochs_decim = 0.5, 40.0, -0.2, 0.99, 10
conditions, contrasts = ["agree", "disagree"], [("agree", "disagree")]
process_raw_clean = run_source_estimation = False
n_jobs = 2
"""


def statements_only(study: Path) -> Path:
    """A BIDS data set of links to the study's recordings, with two kinds of event."""
    for file in filter(Path.is_file, (study / "eeg").rglob("*")):
        link = study.with_name("bids") / file.relative_to(study / "eeg")
        link.parent.mkdir(parents=True, exist_ok=True)
        if file.name.endswith("_events.tsv"):
            stated = pd.read_csv(file, sep="\t").dropna(subset="agreed")
            kinds = stated["agreed"].map({1: "agree", 0: "disagree"})
            tsv.write(link, stated[["onset"]].assign(duration=0, trial_type=kinds))
        else:
            link.hardlink_to(file)
    study.with_name("bids").joinpath("study.yaml").write_text(EVENTS)
    return study.with_name("bids")


def baseline(study: Path) -> Cost:
    """What mne-bids-pipeline costs."""
    study.with_name("config.py").write_text(CONFIG)
    program = installed("baseline", BASELINE, _install) / "bin" / "mne_bids_pipeline"
    return cost(program, "--config", "config.py", folder=study.parent)


def _install(prefix: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
    subprocess.run([prefix / "bin" / "pip", "install", "-qq", BASELINE], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_study(Path(scratch, "study"), PAPER, 4)
        workflow(folder, "--conda-create-envs-only")
        theirs = baseline(same := statements_only(folder))
        print(f"the same work: {workflow(same).beside(theirs)}", flush=True)
        shutil.rmtree(folder.with_name(".snakemake"))
        print(f"the whole design: {workflow(folder).beside(theirs)}\n  {job_seconds(folder)}")
        print(f"nothing to do: {workflow(folder)}")
