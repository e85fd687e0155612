"""Which trial log goes with which run: by their names, their sizes or their order in time."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from robopref.core.errors import InputError, truncated_list

NEVER_GUESSED = "Rows and markers are never paired off by guesswork: mend the log or the codes."
DAY_FIRST = re.compile(r"(?<![0-9])[0-3]?[0-9][-. ][0-3]?[0-9][-. ](19|20)[0-9]{2}(?![0-9])")
Sizes = Mapping[str, int]  # a file's name: its comparisons


@dataclass(frozen=True)
class Pairing:
    """Logs whose rows, end to end, are the comparisons of these runs, end to end."""

    runs: list[str]
    logs: list[str]
    evidence: str


def pair_logs(runs: Sizes, logs: Sizes, begun: Mapping[str, datetime | None]) -> list[Pairing]:
    """Names that merely sort alike are no evidence. `begun` has the runs' own dates."""
    pairings = _by_name(runs, logs) or _by_size(runs, logs) or _in_order(runs, logs, begun)
    for pairing in pairings:
        logged, marked = [logs[n] for n in pairing.logs], [runs[n] for n in pairing.runs]
        if sum(logged) != sum(marked) or (len(logged) == len(marked) and logged != marked):
            what = f"the log has {' + '.join(map(str, logged))} comparisons, but the markers of "
            what += f"{truncated_list(pairing.runs)} make {' + '.join(map(str, marked))}"
            raise InputError(truncated_list(pairing.logs), what, NEVER_GUESSED)
    return pairings


def _by_name(runs: Sizes, logs: Sizes) -> list[Pairing]:
    shared = set.intersection(*map(_labels, runs))
    own = {run: _labels(run) - shared for run in runs}
    named = {run: [log for log in logs if own[run] and own[run] <= _labels(log)] for run in runs}
    return _one_to_one(named, "their names")


def _by_size(runs: Sizes, logs: Sizes) -> list[Pairing]:
    """A log that is left over must be shorter than any run, as that of a false start is."""
    sized = {run: [log for log in logs if logs[log] == size] for run, size in runs.items()}
    spare = [size for size in logs.values() if size not in runs.values()]
    return [] if max(spare, default=0) >= min(runs.values()) else _one_to_one(sized, "their sizes")


def _one_to_one(fitting: Mapping[str, list[str]], evidence: str) -> list[Pairing]:
    distinct = {logs[0] for logs in fitting.values() if len(logs) == 1}
    pairings = [Pairing([run], logs, evidence) for run, logs in fitting.items()]
    return pairings if len(distinct) == len(fitting) else []


def _in_order(runs: Sizes, logs: Sizes, begun: Mapping[str, datetime | None]) -> list[Pairing]:
    dates = {date: run for run in runs if (date := begun[run])}
    ordered = list(runs) if _numbered(list(runs)) else [dates[date] for date in sorted(dates)]
    if len(ordered) == len(runs) and _numbered(list(logs)):
        if len(runs) == len(logs):
            pairs = zip(ordered, logs, strict=True)
            return [Pairing([run], [log], "their order in time") for run, log in pairs]
        return [Pairing(ordered, list(logs), "their order in time")]
    if sum(runs.values()) != sum(logs.values()):
        return [Pairing(list(runs), list(logs), "")]  # to be refused for its sizes
    raise InputError(
        truncated_list(logs),
        f"nothing shows which rows go with which of {truncated_list(runs)}",
        "Give each recording one log, and put what tells the recordings apart, such as ses-pre or "
        "run-1, into the name of its log.",
    )


def _numbered(names: Sequence[str]) -> bool:
    """Whether natural order is the order in time: names differ in counts or year-first dates."""
    alike = len({re.sub("[0-9]+", "#", name.casefold()) for name in names}) == 1
    return len(names) == 1 or (alike and not any(map(DAY_FIRST.search, names)))


def _labels(name: str) -> set[str]:
    """The words of a path, and each with the number behind it: `Run_01` has run and run1."""
    text = str(PurePosixPath(name).with_suffix("")).casefold().replace("session", "ses")
    found = re.findall(r"([^\W\d_]+)(?:[-_ ]?([0-9]{1,3})(?![0-9]))?", text)
    return {word for word, _ in found} | {f"{word}{int(n)}" for word, n in found if n}
