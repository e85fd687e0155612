"""The product's stages on a study folder: called directly, or through Snakemake."""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import pandas as pd

from in_process import decode_cohort
from lab import ROOT
from robopref.check.stock import take_stock
from robopref.eeg.epoching import cut_windows
from robopref.eeg.participant import with_windows
from robopref.locations import cache_folder
from robopref.planning.locate import locate
from robopref.problems import Findings
from robopref.ranking.measure import measure
from robopref.study.inventory import take_inventory
from robopref.study.stimuli import read_stimuli


def found(folder, **settings):
    study = locate({"study": str(folder), **settings})
    return take_inventory(study.local, study.settings), study.settings


def stock(folder, **settings):
    return take_stock(*found(folder, **settings), lambda key, compute: compute())


def problems(folder, **settings):
    """Every blocker and failure, as one text."""
    findings = stock(folder, **settings).findings
    return "\n".join(findings.blockers + [one for own in findings.failures.values() for one in own])


def windows(folder, **settings):
    """Of the study's only participant."""
    inventory, settings = found(folder, **settings)
    (files,) = inventory.eeg.values()
    return cut_windows(files, settings)


def stimuli(folder):
    inventory, findings = found(folder)[0], Findings()
    read = read_stimuli(inventory.files("blocks", "features", "trajectories", "scenes"), findings)
    assert not findings.blockers
    return measure(read)


def decode(folder, **settings):
    """The decoding tables by name, and each person's saved `models`."""
    inventory, chosen = found(folder, **settings)
    cut = [with_windows(who, files, chosen) for who, files in inventory.eeg.items()]
    return decode_cohort(cut, stimuli(folder)[0], chosen["decoding"]["pool"])


def command(study, results, *flags, root=ROOT, **config):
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


def environments():
    """The folder of the rules' conda environments."""
    (folder := cache_folder() / "envs").mkdir(parents=True, exist_ok=True)
    return folder
