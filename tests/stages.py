"""The product's stages on a study folder: called directly, or through Snakemake."""

import fcntl
import os
import re
import subprocess
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import pandas as pd

from lab import ROOT
from robopref.cohort.preferences import collect_preferences
from robopref.cohort.recordings import read_windows, screened_windows
from robopref.core.errors import Findings
from robopref.eeg.pipeline import decode_cohort
from robopref.io.locations import cache_folder
from robopref.runner.locate import locate
from robopref.study.check.study import check_study
from robopref.study.in_memory import study_of_comparisons
from robopref.study.inventory import take_inventory
from robopref.study.stimuli import read_stimuli
from robopref.trajectories.measure import measure


def found(folder, **settings):
    study = locate({"study": str(folder), **settings})
    return take_inventory(study.local, study.settings), study.settings


def checked(folder, **settings):
    return check_study(*found(folder, **settings), lambda key, compute: compute())


def problems(folder, **settings):
    """Every blocker and failure, as one text."""
    findings = checked(folder, **settings).findings
    return "\n".join(findings.blockers + [one for own in findings.failures.values() for one in own])


def windows(folder, **settings):
    """Of the study's only participant."""
    inventory, settings = found(folder, **settings)
    (files,) = inventory.eeg.values()
    return read_windows(files, settings)


def read(folder, **settings):
    (inventory, chosen), findings = found(folder, **settings), Findings()
    files = inventory.files("blocks", "features", "trajectories", "scenes")
    read = read_stimuli(files, findings, chosen["trajectories"])
    assert not findings.blockers
    return read


def stimuli(folder, **settings):
    return measure(read(folder, **settings))


def decode(folder, **settings):
    """The decoding tables by name, and each person's saved `models`."""
    inventory, chosen = found(folder, **settings)
    cut = [screened_windows(who, files, chosen) for who, files in inventory.eeg.items()]
    decoded = decode_cohort(
        [c.windows for c in cut], stimuli(folder)[0], chosen["decoding"]["pool"]
    )
    study = study_of_comparisons([c.windows.value.comparisons for c in cut if c.windows.value])
    _, tables = collect_preferences(study, [c.quality for c in cut], decoded.people)
    return tables | {"models": decoded.models}


def command(study, results, *flags, root=ROOT, **config):
    environments()
    config = {"results": results, **({"study": study} if study else {}), **config}
    pairs = [f"{key}={value}" for key, value in config.items()]
    return [
        "snakemake",
        "--snakefile",
        str(root / "Snakefile"),
        "--cores",
        "2",
        *flags,
        "--config",
        *pairs,
    ]


def snakemake(cwd, study, results, *flags, ok=True, env=None, **options):
    """Run the real workflow from the folder `cwd`, and return all that it printed."""
    Path(cwd).mkdir(exist_ok=True)
    done = subprocess.run(
        command(study, results, *flags, **options),
        cwd=cwd,
        env=os.environ | (env or {}),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    assert (done.returncode == 0) == ok, done.stdout[-5000:]
    return done.stdout


def jobs(output):
    """How many jobs of each rule a run or a dry run lists."""
    return Counter(
        name for name in re.findall(r"(?m)^(?:local)?rule (\w+):", output) if name != "all"
    )


def table(results, name):
    """A result table, read as a user would."""
    ids = dict.fromkeys(["participant", "block", "item", "item_a", "item_b"], str)
    return pd.read_csv(
        Path(results, name), sep="\t", dtype=ids, na_values="n/a", keep_default_na=False
    )


def all_tables(results):
    paths = sorted(Path(results).rglob("*.tsv"))
    named = {str(path.relative_to(results)): path.read_text() for path in paths}
    return {name: text for name, text in named.items() if not name.startswith("study/")}


@cache
def environments():
    """The folder of the rules' conda environments, which one test process at a time may build."""
    (folder := cache_folder() / "envs").mkdir(parents=True, exist_ok=True)
    with open(cache_folder() / "tests.lock", "w") as lock, tempfile.TemporaryDirectory() as cwd:
        fcntl.flock(lock, fcntl.LOCK_EX)
        build = ["snakemake", "-s", ROOT / "Snakefile", "--cores", "1", "--conda-create-envs-only"]
        subprocess.run(build, cwd=cwd, check=True, capture_output=True)
    return folder
