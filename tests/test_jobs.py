"""How jobs use a machine or a cluster: cores, memory, activation and progress."""

import json
import logging
import os
import re
import shutil
import subprocess
from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
import yaml

import stages
from group_cohorts import simulate
from lab import ROOT, put
from robopref.core import progress
from robopref.core.items import Items
from robopref.core.parallel import in_parallel
from robopref.core.preferences import Preferences
from robopref.group.tables import analyse_group
from robopref.ranking.tables import rank_people
from robopref.runner import toolbox
from robopref.runner.resources import needs


def test_tasks_come_back_in_order_and_their_faults_too():
    tasks = [partial(lambda k: (k, os.getpid()), k) for k in range(9)]
    numbers, workers = zip(*in_parallel(tasks, 2, "tasks"), strict=True)
    assert numbers == tuple(range(9))
    assert os.getpid() not in workers
    with pytest.raises(ZeroDivisionError):
        in_parallel([*tasks, lambda: 1 / 0], 2, "tasks")


def test_the_tables_do_not_depend_on_the_number_of_processes():
    cohorts = {name: simulate(seed, 6, flipped=0.1) for seed, name in enumerate("abc")}
    answers = pd.concat(one.table().assign(block=name) for name, one in cohorts.items())
    given = Preferences.of(answers), Items()
    settings = {"group": {"space": None, "dimensions": 2, "team_size": None}, "seed": 0}
    one, two = (
        rank_people(*given, processes=n) | analyse_group(*given, {}, settings, n) for n in (1, 2)
    )
    assert len(one["ranks"])
    for name, table in one.items():
        pd.testing.assert_frame_equal(table, two[name], check_exact=True)


def test_resources_grow_with_the_input_and_double_on_a_retry(tmp_path):
    megabyte = str(put(tmp_path, "data", bytes(10**6)))
    asked = needs({"a.edf": megabyte, "b.XDF": megabyte}, mem_mb=100, minutes=5, mem_per_input_mb=2)
    inputs = [megabyte, tmp_path / "not yet made"]
    assert [asked["mem_mb"](None, inputs, attempt) for attempt in (1, 2)] == [120, 240]
    assert asked["runtime"](None, inputs, 3) == 20


@pytest.mark.workflow
def test_every_job_declares_its_memory_and_the_profiles_agree(tmp_path):
    plan = stages.snakemake(tmp_path, None, "out", "--dry-run")
    jobs = re.findall(r"(?m)^(?:local)?rule (?!all)\w+:\n((?:    .*\n)+)", plan)
    assert len(jobs) > 20
    assert all("mem_mb=" in job and "runtime=" in job for job in jobs)
    default, slurm = (
        yaml.safe_load((ROOT / "profiles" / name / "config.yaml").read_text())
        for name in ("default", "slurm")
    )
    assert default.items() <= slurm.items()
    assert slurm["groups"].keys() <= stages.jobs(plan).keys()
    grouped = stages.snakemake(tmp_path, None, "out", "--dry-run", "--workflow-profile", "slurm")
    assert "Group job" in grouped  # Snakemake refuses a group that a path leaves and enters again


@pytest.mark.workflow
def test_our_activation_sets_what_condas_own_does():
    base = subprocess.check_output(["conda", "info", "--base"], text=True).strip()
    ours = f". {base}/bin/activate"
    condas = f". {base}/etc/profile.d/conda.sh; conda activate"
    environments = [path.parent for path in stages.environments().glob("*/etc")]
    assert environments

    def variables(activate, environment):
        script = f"{activate} {environment}; export PYTHON=$(command -v python); env -0"
        pairs = subprocess.check_output(["bash", "-c", script], text=True).split("\0")
        own = r"PATH=|PS1=|_CE_|_?CONDA_(?!PREFIX=)"  # conda's notes for deactivating again
        return {pair for pair in pairs if not re.match(own, pair)}

    for environment in environments:
        assert variables(ours, environment) == variables(condas, environment)


def test_the_kept_answers_are_condas_own():
    real = Path(shutil.which("conda")).parents[1] / "bin/conda"
    for question in toolbox.QUESTIONS:
        ours, condas = (subprocess.check_output([c, *question.split()]) for c in ("conda", real))
        if question == "info --json":  # Snakemake reads these; the rest tells of the caller
            keys = ("conda_prefix", "platform", "pkgs_dirs")
            ours, condas = ([json.loads(said)[key] for key in keys] for said in (ours, condas))
        assert ours == condas


def test_only_a_long_loop_shows_progress(monkeypatch, caplog):
    monkeypatch.setattr(progress.time, "monotonic", partial(next, count(0, 4)))
    with caplog.at_level(logging.INFO, "robopref"):
        assert list(progress.progress("ab", "letters")) == ["a", "b"]
        assert not caplog.messages
        list(progress.progress(range(100), "videos"))
    assert caplog.messages[0] == "3 of 100 videos, about 6 min to go"
    assert caplog.messages[-1] == "99 of 100 videos, about 4 s to go"
