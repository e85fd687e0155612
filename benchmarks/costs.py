"""What a command costs: its time, and the most memory that all its processes hold at once."""

import contextlib
import json
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import psutil

from robopref.io.locations import ROOT


@dataclass(frozen=True)
class Cost:
    """Wall-clock seconds, resident megabytes, and what the command printed."""

    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"

    def beside(self, baseline: "Cost") -> str:
        """The two ratios, and the figures behind them."""
        speed, memory = baseline.seconds / self.seconds, self.megabytes / baseline.megabytes
        return f"{speed:.1f}x as fast, {memory:.2f}x the memory ({self}; baseline {baseline})"


def cost(*command: object, folder: Path | None = None) -> Cost:
    """Run the command, which must succeed. Pages that processes share count for each of them."""
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        while True:
            with contextlib.suppress(psutil.Error):  # one of them has just ended
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with contextlib.suppress(psutil.TimeoutExpired):
                status = process.wait(0.1)
                break
        seconds = time.perf_counter() - start
        log.seek(0)
        if status:
            raise subprocess.CalledProcessError(status, f"{command}\n{log.read()[-3000:]}")
        return Cost(seconds, peak / 2**20, log.read())


def workflow(study: Path, *flags: str) -> Cost:
    """`snakemake --cores 2` on a study, with the results beside it."""
    command = ("snakemake", "--snakefile", ROOT / "Snakefile", "--cores", 2, *flags)
    return cost(*command, "--config", f"study={study}", folder=study.parent)


def job_seconds(study: Path) -> str:
    """Each rule's mean time for a job, with its start-up, from Snakemake's records of the run."""
    jobs = defaultdict(dict)
    for path in filter(Path.is_file, (study.parent / ".snakemake" / "metadata").rglob("*")):
        record = json.loads(path.read_text())
        jobs[record["rule"]].setdefault(record["job_hash"], []).append(record)
    means = {
        rule: fmean(max(r["endtime"] - r["starttime"] for r in outputs) for outputs in own.values())
        for rule, own in jobs.items()
    }
    return ", ".join(
        f"{rule} {means[rule]:.1f} s" for rule in sorted(means, key=means.get, reverse=True)
    )
