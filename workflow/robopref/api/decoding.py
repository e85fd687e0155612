"""`robopref.decode`."""

from collections.abc import Callable, Mapping
from typing import Any

import mne

from robopref.cohort.preferences import collect_preferences
from robopref.core.errors import InputError
from robopref.core.frames import Tables, TableSet
from robopref.core.ids import natural
from robopref.core.items import Items
from robopref.core.status import FAILED, Outcome, Status
from robopref.core.tables import cohort, decoding
from robopref.eeg.decoders import own_decoders
from robopref.eeg.epoching import cut_windows
from robopref.eeg.pipeline import decode_cohort
from robopref.eeg.saved import Decoder
from robopref.eeg.screening import screen
from robopref.study.in_memory import by_participant, study_of_comparisons
from robopref.study.recordings.account import Account
from robopref.study.recordings.ready_epochs import statement_epochs
from robopref.study.settings import with_defaults


class Decoding(TableSet):
    """The tables of decoding/, with `participants` and `preferences`, and the fitted `decoders`."""

    def __init__(self, tables: Tables, decoders: dict[str, Decoder]) -> None:
        schemas = (cohort.PARTICIPANTS, cohort.PREFERENCES, *decoding.TABLES)
        super().__init__((schemas, tables.copy))
        self.decoders = decoders


def decode(
    epochs: Mapping[str, Any],
    *,
    decoders: Mapping[str, Callable[[], Any]] | None = None,
    **settings: Mapping[str, Any],
) -> Decoding:
    """Decode, out of sample, whether people agreed with each statement.

    Args:
        epochs: For each participant, MNE epochs from the statements' onsets to 1 s after them, in
            time order. The metadata has `agreed` (1 or 0), and may have `block`, `better` and
            `worse`. The epochs are not filtered again, but their artifacts are repaired.
        decoders: Decoders of your own by name. Each is a function that returns a scikit-learn
            classifier of windows (trials, channels, times).
        **settings: Sections of study.yaml, such as `decoding={"pool": False}`, or `events` for
            epochs that are labelled by their event names.

    Returns:
        Tables such as `.predictions` and `.scores`. `.preferences` can go into `rank`.

    Raises:
        InputError: if the workflow would fail a participant.
    """
    chosen, own = with_defaults(settings), own_decoders(decoders or {})
    people, screened = by_participant(epochs), []
    for who in sorted(people, key=natural):
        if not isinstance(people[who], mne.BaseEpochs):
            message = f"is a {type(people[who]).__name__}"
            raise InputError(f"epochs['{who}']", message, "Give an mne.Epochs object.")
        ready = statement_epochs({f"epochs['{who}']": people[who]}, chosen, Account())
        windows = cut_windows(ready, chosen["eeg"])
        screened.append(screen(Outcome(who, Status(), windows), chosen))
    cut = [person.windows for person in screened]
    decoded = decode_cohort(cut, Items(), chosen["decoding"]["pool"], own)
    for person in decoded.people:
        if person.status.status == FAILED:
            raise InputError.of([person.status.reason])
    study = study_of_comparisons([person.value.comparisons for person in cut if person.value])
    _, tables = collect_preferences(study, [person.quality for person in screened], decoded.people)
    return Decoding(tables, {who: Decoder(model) for who, model in decoded.models.items()})
