"""What every script does first: put the library on the path, keep to the job's threads, start
the log, and record the environment's packages. When the script has ended well, its receipt is
written.
"""

import atexit
import errno
import gc
import logging
import os
import signal
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from robopref.core.errors import STOPPED, InputError
from robopref.core.methods import UsersCodeError
from robopref.runner.receipts import Receipt

job: Any = sys.modules["__main__"].snakemake
_made: list[str] = list(job.output)
terminal = os.fdopen(os.dup(2), "w", encoding="utf-8", buffering=1)

# Imports make most of a job's objects, and searching those for garbage finds none.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
# Freeing one large block tells glibc to keep such blocks, and not to map each array's pages afresh.
bytes(30_000_000)

# A job that forks uses its cores as processes, with one thread each.
for _library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
    os.environ[f"{_library}_NUM_THREADS"] = "1" if job.params.get("forks") else str(job.threads)


def also_made(paths: Iterable[Path]) -> None:
    """Put files on the receipt that the rule cannot declare, as their names depend on the data."""
    _made.extend(map(str, paths))


def _leave_receipt() -> None:
    try:
        files = [path for path in _made if path != job.output.receipt]
        Receipt.of(job.params.fingerprint, Path(job.params.results), files).write(
            job.output.receipt
        )
    except OSError as error:
        _explain(type(error), error, None)
        os._exit(1)


def _explain(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Bad input and a full disk get their message alone; our own bugs get their traceback."""
    atexit.unregister(_leave_receipt)
    if isinstance(error, UsersCodeError):
        message = "".join([*traceback.format_exception(error.__cause__), str(error)])
    elif isinstance(error, InputError):
        message = str(error)
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        message = "The disk is full. Free some space, then run the same command again."
        print(f"{STOPPED}\n{message}", file=terminal)  # the log may have no room for it
    else:
        message = "".join([*traceback.format_exception(error), "This is a fault in robopref."])
    print(f"{STOPPED}\n{message}", file=sys.stderr, flush=True)  # the run's last lines quote it


sys.excepthook = _explain
signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a job, and its forks, without a word
if job.output.get("receipt"):
    atexit.register(_leave_receipt)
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
