"""Opening a participant's EEG, whichever form it has."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.study.files import File, staged
from robopref.study.inventory import RECORDINGS
from robopref.study.recordings.account import Account
from robopref.study.recordings.formats import open_recording
from robopref.study.recordings.ready_epochs import ReadyEpochs, statement_epochs
from robopref.study.recordings.run import RECOPY, Run
from robopref.study.recordings.selection import choose_recordings, require_one_task, task_of
from robopref.study.recordings.session import Session, open_session


@contextmanager
def open_eeg(files: Sequence[File], settings: Mapping[str, Any]) -> Iterator[Session | ReadyEpochs]:
    """Their ready epochs or their continuous runs, which can be read until the block ends.

    Whatever goes wrong in the block is raised as this person's `InputError`, and stops nobody else.
    """
    everything = truncated_list(file.name for file in files if file.suffix in RECORDINGS)
    with unreadable_as(everything, RECOPY), staged(files) as links:
        chosen, notes = choose_recordings(links, settings["eeg"]["task"])
        opened = {file: open_recording(file, links, settings["eeg"]["stream"]) for file in chosen}
        runs = {file: run for file, run in opened.items() if isinstance(run, Run)}
        cut = {file.name: epochs for file, epochs in opened.items() if not isinstance(epochs, Run)}
        if runs and cut:
            what = f"holds epochs, and {next(iter(runs)).name} is a continuous recording"
            raise InputError(next(iter(cut)), what, "Keep one of the two kinds.")
        if runs:
            yield open_session(runs, links, settings, Account(notes=notes))
        else:
            require_one_task(chosen, settings["eeg"]["task"])
            tasks = sorted({*map(task_of, chosen)} - {""})
            yield statement_epochs(cut, settings, Account(notes=notes, tasks=tasks))
