"""How the workflow's time grows with the participants, and what adding one costs.

    ./run python benchmarks/scale_speed.py

Each has a short session of the paper's design. The one who is added is the 31st.
"""

import re
import tempfile
from collections import Counter
from pathlib import Path

from costs import workflow
from eeg_studies import SHORT, write_participant, write_study


def full_runs(scratch: Path) -> None:
    """10, 30 and 100 participants."""
    first = 0.0
    for people in (10, 30, 100):
        study = write_study(scratch / f"study{people}", SHORT, people)
        workflow(study, "--conda-create-envs-only")
        full = workflow(study)
        first = first or full.seconds / people
        growth = full.seconds / people / first
        print(f"{people} participants: {full}; {growth:.2f}x the first's time for each", flush=True)
        print(f"  nothing to do: {workflow(study)}")
        if people == 30:
            write_participant(study, SHORT, people)
            added = workflow(study)
            jobs = Counter(re.findall(r"(?m)^(?:local)?rule (?!all)(\w+):", added.output))
            print(f"  one added: {added.seconds / full.seconds:.0%} of the full run ({added})")
            print(f"  its jobs: {', '.join(f'{n} {rule}' for rule, n in jobs.items())}", flush=True)


def dry_run(scratch: Path, people: int = 1000) -> None:
    """A dry run reads no recording, so empty files do."""
    study = write_study(scratch / "dry", SHORT, 1)
    names = [str(path.relative_to(study)) for path in study.glob("eeg/sub-*/eeg/*")]
    for number in range(1, people):
        for name in names:
            path = study / name.replace("sub-0000", f"sub-{number:04}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    print(f"a dry run with {people:,} participants: {workflow(study, '--dry-run')}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        dry_run(Path(folder))
        full_runs(Path(folder))
