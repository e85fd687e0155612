"""Opening a participant's EEG, whichever form it has."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from robopref.study.files import File, staged
from robopref.study.recordings.ready_epochs import ReadyEpochs, epochs_file, read_epochs
from robopref.study.recordings.session import Session, open_session


@contextmanager
def open_eeg(files: Sequence[File], settings: Mapping[str, Any]) -> Iterator[Session | ReadyEpochs]:
    """Their ready epochs or their continuous runs, which can be read until the block ends."""
    with staged(files) as links:
        ready = epochs_file(links)
        yield read_epochs(ready, settings) if ready else open_session(links, settings)
