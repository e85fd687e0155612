"""Whatever happens to a study or a run, the tables end up as those of a clean run."""

import contextlib
import os
import random
import shutil
import signal
import subprocess
import time

import pytest

import lab
import stages
from lab import put
from stages import all_tables, jobs, snakemake

pytestmark = pytest.mark.workflow

PERSONAL = ("cut_windows", "repair_artifacts", "extract_features", "classify")


class Project:
    """A private copy of the workflow, and a small study that keeps changing.

    Each change returns how many jobs of the `PERSONAL` rules it may cause.
    """

    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.code, self.study, self.results = (
            folder / "Zoë's code",
            folder / "study",
            folder / "out",
        )
        self.settings, self.gone = dict(lab.CODES), set()
        for part in ("workflow", "envs", "config", "profiles"):
            shutil.copytree(lab.ROOT / part, self.code / part)
        shutil.copy(lab.ROOT / "Snakefile", self.code)
        put(self.study, "study.yaml", self.settings)
        self.add()
        self.answer()

    def run(self, *flags, **options):
        return snakemake(self.folder, self.study, self.results, *flags, root=self.code, **options)

    def clean_tables(self):
        snakemake(self.folder / "clean", self.study, self.folder / "clean/out", root=self.code)
        return all_tables(self.folder / "clean/out")

    def named_target(self, change):
        """A table that the change alters, by its absolute path or a relative one."""
        names = ["decoding/scores.tsv", "decoding/predictions.tsv"]
        names = ["ranking/ranks.tsv", "group/people.tsv"] if change == "answer" else names
        return f"{self.random.choice([self.results, 'out', './out'])}/{self.random.choice(names)}"

    def recordings(self):
        return sorted(self.study.glob("eeg/*.edf"))

    def _new_name(self):
        return f"eeg/person{self.random.randrange(10**6, 10**7)}.edf"

    def _recording(self):
        return lab.oddball(self.random.randrange(1000), trials=20)

    def add(self):
        lab.record(self.study, self._new_name(), self._recording())
        return 1, 1, 1, 1

    def replace_keeping_size_and_time(self):
        path = self.random.choice(self.recordings())
        before = path.stat()
        lab.record(self.study, f"eeg/{path.name}", self._recording())
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert path.stat().st_size == before.st_size
        return 1, 1, 1, 1

    def rename(self):
        self.gone.add((path := self.random.choice(self.recordings())).stem)
        path.rename(self.study / self._new_name())
        return 1, 1, 1, 1

    def withdraw(self):
        self.gone.add((path := self.random.choice(self.recordings())).stem)
        path.unlink()
        return 0, 0, 0, 0

    def answer(self):
        answers = lab.answers(seed=self.random.randrange(1000))
        os.utime(put(self.study, "responses/a.csv", answers), (1e9, 1e9))
        return 0, 0, 0, 0

    def change_a_setting(self):
        put(self.study, "study.yaml", self.settings | {"eeg": {"band_hz": [1, 20]}})
        return (len(self.recordings()),) * 4

    def edit_the_library(self):
        module = self.code / "workflow/robopref/eeg/classify.py"
        module.write_text(
            module.read_text().replace("importance = len(", "importance = 0.1 * len(")
        )
        return 0, 0, 0, len(self.recordings())

    def fail_the_check_once(self):
        put(self.study, "responses/b.csv", "nonsense")
        self.run(ok=False)
        (self.study / "responses/b.csv").unlink()
        return 0, 0, 0, 0


@pytest.mark.parametrize("seed", [0, 1])
def test_random_changes(tmp_path, seed):
    """The two seeds share out the kinds of change. Before some, Snakemake's records are deleted.

    After each, one table is asked for by name, and must be as the whole run then leaves it.
    """
    changes = [
        "replace_keeping_size_and_time",
        "rename",
        "answer",
        "change_a_setting",
        "edit_the_library",
        "fail_the_check_once",
    ]
    random.Random(0).shuffle(changes)
    project = Project(tmp_path, seed)
    own = [*changes[seed::2], *(["withdraw"] if seed else [])]
    project.random.shuffle(own)
    if seed:
        project.add()
    project.run()
    for change in own if seed else [*own, "add"]:
        before, expected = all_tables(project.results), getattr(project, change)()
        if project.random.random() < 0.5 or change == "withdraw":
            shutil.rmtree(tmp_path / ".snakemake")
        named = project.named_target(change)
        ran = jobs(project.run(named))
        early = {
            name: text for name, text in all_tables(project.results).items() if named.endswith(name)
        }
        ran += jobs(project.run())
        assert early.items() <= all_tables(project.results).items(), (change, named)
        assert tuple(ran[rule] for rule in PERSONAL) == expected, change
        assert (all_tables(project.results) == before) == (change == "fail_the_check_once"), change
    assert all_tables(project.results) == project.clean_tables()
    for path in project.results.rglob("*"):
        content = path.name.encode() + (path.read_bytes() if path.is_file() else b"")
        assert not any(name.encode() in content for name in project.gone), path


def test_twenty_kills(tmp_path):
    """A killed run leaves its lock behind, and the next one's message gives `--unlock`."""
    project = Project(tmp_path, 2)
    expected = project.clean_tables()
    arguments = stages.command(project.study, project.results, root=project.code)
    for kill in range(20):
        with subprocess.Popen(
            arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
        ) as run:
            started = any(line.startswith("rule ") for line in run.stderr)
            time.sleep(project.random.uniform(0, 5) * started)
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(run.pid, signal.SIGKILL)
        if not started:  # the kills have let it finish: start afresh
            assert all_tables(project.results) == expected
            shutil.rmtree(project.results)
        elif kill == 0:
            assert "--unlock" in project.run(ok=False)
            project.run("--unlock")
            assert not list(tmp_path.glob(".snakemake/locks/*"))
        shutil.rmtree(tmp_path / ".snakemake/locks", ignore_errors=True)  # as --unlock does
    project.run()
    assert all_tables(project.results) == expected


def test_a_full_disk(tmp_path):
    project = Project(tmp_path, 3)
    project.withdraw()
    project.results.mkdir()
    small = ["mount", "-t", "tmpfs", "-o", "size=80k", "tmpfs", project.results]
    if subprocess.run(small, capture_output=True, check=False).returncode:
        pytest.skip("filling a disk needs the right to mount a small one")
    try:
        assert "The disk is full" in project.run(ok=False)
        subprocess.run(["mount", "-o", "remount,size=100m", project.results], check=True)
        project.run()
        assert all_tables(project.results) == project.clean_tables()
    finally:
        subprocess.run(["umount", project.results], check=True)


def test_a_bug_of_ours_fails_the_run(tmp_path):
    project = Project(tmp_path, 4)
    module = project.code / "workflow/robopref/eeg/filtering.py"
    module.write_text(module.read_text().replace("reach = len(kernel)", "reach = len(kernal)"))
    output = project.run(ok=False)
    assert "NameError" in output
    assert output.splitlines()[-1] == "This is a fault in robopref."
