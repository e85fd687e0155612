"""Surveys from their files to the report: all the CPU time, and the largest process's memory.

./run python benchmarks/survey_speed.py [small] [items] [people] [--against OTHER_CLONE]
"""

import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

from ranking_speed import survey
from robopref.core.preferences import SIDES
from robopref.io.locations import ROOT

CAP_MB = 2000  # what the rules for rankings, the group and the report ask for at the least
SIZES = {  # people, items, each person's answers, and whether the items have features
    "small": [(50, 7, 12, True)],
    "items": [(300, items, 20, True) for items in (7, 500, 2000)]
    + [(3000, 20_000, 20, features) for features in (True, False)],
    "people": [(10_000, 7, 12, True), (100_000, 7, 12, True)],
}


def write_study(study: Path, people: int, items: int, answers: int, features: bool) -> None:
    """The files of a simulated survey."""
    preferences, stimuli = survey(people, items, answers, soft=False)
    tables = {"responses/answers.csv": preferences.table.set_index("participant")[[*SIDES, "p_a"]]}
    if features:
        tables["stimuli/features.csv"] = pd.DataFrame(stimuli.features).T.rename_axis("item")
    for name, table in tables.items():
        (study / name).parent.mkdir(parents=True)
        table.to_csv(study / name)


def capped_run(clone: Path, study: Path) -> tuple[float, str]:
    """CPU seconds of `snakemake --cores 1` with each process's memory capped; and in words."""
    command = ["snakemake", "-s", clone / "Snakefile", "--cores", "1", "--config", f"study={study}"]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdout=log,
            stderr=log,
            env=os.environ | {"MALLOC_ARENA_MAX": "2"},  # idle threads reserve address space
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_MB << 20,) * 2),
        )
        _, status, used = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            raise SystemExit(log.read()[-3000:])
        page = next(Path(folder).glob("results/*/report.html")).stat().st_size / 1e6
    seconds = used.ru_utime + used.ru_stime
    return seconds, f"{seconds:.1f} s, {used.ru_maxrss / 1024:.0f} MB, a page of {page:.1f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(SIZES)}")
    parser.add_argument("--against", type=Path, help="another release, for the small survey")
    given = parser.parse_args()
    for part in given.parts or SIZES:
        for people, items, answers, features in SIZES[part]:
            with tempfile.TemporaryDirectory() as scratch:
                write_study(study := Path(scratch, "study"), people, items, answers, features)
                seconds, words = capped_run(ROOT, study)
                kind = "items" if features else "items without features"
                print(f"{people:,} people, {items:,} {kind}: {words}", flush=True)
                if given.against and part == "small":
                    theirs, words = capped_run(given.against.resolve(), study)
                    print(f"  {theirs / seconds:.2f}x as fast as {given.against}: {words}")
