"""What every script does first: put the library on the path, keep to the job's threads, start
the log, and record the environment's packages.
"""

import atexit
import errno
import gc
import logging
import os
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from robopref.problems import STOPPED, Problem

job: Any = sys.modules["__main__"].snakemake
terminal = os.fdopen(os.dup(2), "w", encoding="utf-8", buffering=1)

# Imports make most of a job's objects, and searching those for garbage finds none.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
# Freeing one large block tells glibc to keep such blocks, and not to map each array's pages afresh.
bytes(30_000_000)

# A job that forks uses its cores as processes, with one thread each.
for _library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
    os.environ[f"{_library}_NUM_THREADS"] = "1" if job.params.get("forks") else str(job.threads)


def _explain(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Bad input and a full disk get their message alone; our own bugs get their traceback."""
    if isinstance(error, Problem):
        message = str(error)
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        message = "The disk is full. Free some space, then run the same command again."
    else:
        message = "".join([*traceback.format_exception(error), "This is a fault in robopref."])
    for stream in (terminal, sys.stderr):
        print(f"{STOPPED}\n{message}", file=stream, flush=True)


sys.excepthook = _explain
with open(job.log[0], "w") as log:
    os.dup2(log.fileno(), 1)
    os.dup2(log.fileno(), 2)

_progress = logging.StreamHandler(terminal)
_progress.setFormatter(logging.Formatter(f"{job.rule}: %(message)s"))
logging.getLogger("robopref").addHandler(_progress)
logging.getLogger("robopref").setLevel(logging.INFO)

_packages = sorted(
    "=".join(p.stem.rsplit("-", 2)) for p in Path(sys.prefix).glob("conda-meta/*.json")
)
Path(job.params.packages).parent.mkdir(exist_ok=True)
Path(job.params.packages).write_text("".join(f"{package}\n" for package in _packages))
