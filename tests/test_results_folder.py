"""Results asked for by name, edited, deleted, locked, interrupted, and in old formats."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time

import pytest

import lab
import robopref
import stages
from lab import ROOT, put
from robopref.runner import cli
from robopref.runner.ledger import Ledger
from stages import all_tables, jobs, snakemake


def unpack(version, folder):
    """A small study, and the results folder that a release of this format made of it."""
    with tarfile.open(ROOT / f"tests/data/results-format-{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "study", folder / "out"


@pytest.mark.workflow
def test_edited_and_deleted_results_are_made_again(tmp_path):
    study, out = tmp_path / "study", tmp_path / "out"
    lab.record(study, "eeg/01.edf", lab.oddball(trials=20))
    put(study, "study.yaml", lab.CODES)
    put(study, "responses/a.csv", lab.answers())
    snakemake(tmp_path, study, "out")
    before, decoder, figure = all_tables(out), out / "decoders/01.npz", out / "figures/rules.svg"

    figure.unlink()
    assert list(jobs(snakemake(tmp_path, study, "out", "-n", "out/figures/rules.svg"))) == [
        "write_report"
    ]
    decoder.unlink()
    assert list(jobs(snakemake(tmp_path, study, "out", str(decoder)))) == ["pool_decoders"]
    assert decoder.exists()

    table = out / "participants.tsv"
    times = table.stat().st_atime_ns, table.stat().st_mtime_ns
    table.write_text(edited := before["participants.tsv"].replace("02\tincluded", "02\texcluded"))
    os.utime(table, ns=times)
    output = snakemake(tmp_path, study, "out")
    (kept,) = out.glob("edited/*")
    assert kept.read_text() == edited != before["participants.tsv"]
    assert f"edited by hand. It is not used; your version is now out/edited/{kept.name}" in output
    assert all_tables(out) == before | {f"edited/{kept.name}": edited}
    assert "3 of 3 participants included" in output
    assert figure.exists()
    put(study, "responses/a.csv", lab.answers(seed=1))  # the check must not hide what lies below it
    stale = jobs(snakemake(tmp_path, study, "out", "-n", eeg="{band_hz: [1, 20]}"))
    assert {"check_study", "cut_windows", "classify"} <= stale.keys()
    assert "cut_windows" not in jobs(snakemake(tmp_path, study, "out", "-n"))
    refusal = snakemake(tmp_path, study, "out", "out/video/embeddings.tsv", ok=False)
    assert refusal.splitlines()[-1].startswith("study: gives the rule embed_videos no work")


@pytest.mark.workflow
def test_a_second_run_is_locked_out_and_ctrl_c_leaves_no_traceback(tmp_path):
    study, out = tmp_path / "study", tmp_path / "out"
    put(study, "responses/a.csv", lab.answers())
    waits = f"import pathlib, time\npathlib.Path('{tmp_path}/began').touch()\ntime.sleep(600)"
    put(tmp_path, "slow.py", waits)
    with subprocess.Popen(
        stages.command(study, out, rankers="{slow: slow.py:rank}"),
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        try:
            while not (tmp_path / "began").exists() and first.poll() is None:
                time.sleep(0.1)
            second = snakemake(tmp_path / "elsewhere", study, "../out", ok=False)
        finally:
            os.killpg(first.pid, signal.SIGINT)
        output = first.communicate()[0]
    assert "../out: is in use by another run" in second
    assert not jobs(second)
    assert first.returncode
    assert not {"Traceback", "KeyboardInterrupt"} & set(output.split())
    assert "fault in robopref" not in output
    assert "rank_items" in jobs(snakemake(tmp_path, study, out, "-n"))


@pytest.mark.workflow
def test_a_results_folder_of_format_1_is_brought_up_to_date(tmp_path):
    study, out = unpack(1, tmp_path)
    old = set(json.loads((out / "robopref.json").read_text())["files"])
    put(out, "ranking/notes.txt", "mine")
    (out / "ranking/population.tsv").write_text("edited")
    output = snakemake(tmp_path, study, "out")
    snakemake(tmp_path / "clean", study, "out")
    (kept,) = (path for path in out.glob("edited/**/*") if path.is_file())
    assert kept.read_text() == "edited"
    assert "ranking/population.tsv was edited by hand" in output
    shutil.rmtree(out / "edited")
    tables = {name: text for name, text in all_tables(out).items() if "planner/" not in name}
    assert tables == all_tables(tmp_path / "clean/out")
    assert not any((out / name).exists() for name in old if name.startswith("work/"))
    assert (out / "ranking/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("version", [1, 2])
def test_every_table_of_a_stored_results_folder_opens(tmp_path, version):
    study, out = unpack(version, tmp_path)
    results = robopref.read_results(out)
    stored = {name for name in all_tables(out) if "figures/" not in name}
    assert {f"{name}.tsv" for name in results} == stored
    for name, table in results.items():
        header, *rows = (out / f"{name}.tsv").read_text().splitlines()
        assert (list(table), len(table)) == (header.split("\t"), len(rows))
    assert Ledger(out, study).keep_edited() == {}


def test_a_newer_format_is_refused(tmp_path):
    put(tmp_path, "robopref.json", json.dumps({"format": 99, "study": [], "files": []}))
    with pytest.raises(robopref.InputError, match="Update robopref"):
        Ledger(tmp_path, None)


@pytest.mark.parametrize(
    ("flags", "profile"),
    [
        ([], ROOT / "profiles/default"),
        (["--workflow-profile", "slurm"], ROOT / "profiles/slurm"),
        (["--workflow-profile=slurm"], ROOT / "profiles/slurm"),
        (["--workflow-profile", "./slurm"], "./slurm"),
    ],
)
def test_the_command_takes_its_own_profiles(tmp_path, monkeypatch, flags, profile):
    for folder in ("slurm", "profiles/default", "profiles/slurm"):
        put(tmp_path, f"{folder}/config.yaml", "cores: 99")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "execute", (commands := []).append)
    monkeypatch.setattr(sys, "argv", ["robopref", "run", *flags])
    cli.main()
    (command,) = commands
    assert [word for word in command if "workflow-profile" in word] == ["--workflow-profile"]
    assert command[command.index("--workflow-profile") + 1] == str(profile)
