"""Independent pieces of one job, on several cores."""

import multiprocessing
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from robopref.core.progress import progress

Result = TypeVar("Result")

_tasks: list[Callable[[], Any]] = []  # forked processes inherit them, with the data behind them


def in_parallel(tasks: Iterable[Callable[[], Result]], processes: int, noun: str) -> list[Result]:
    """Each task's result, in order. `noun` names the tasks when progress is shown."""
    tasks = list(tasks)
    processes = min(processes, len(tasks))
    if processes < 2 or sys.platform != "linux":  # elsewhere, system libraries break on a fork
        return [task() for task in progress(tasks, noun)]
    _tasks[:] = tasks  # only now, so that a task may itself call this with one process
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork")) as pool:
        futures = [pool.submit(_run, number) for number in range(len(_tasks))]
        return [future.result() for future in progress(futures, noun)]


def _run(number: int) -> Any:
    return _tasks[number]()
