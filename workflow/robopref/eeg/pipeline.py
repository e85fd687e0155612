"""The decoding stages one after another, in one process. The workflow runs each as a job."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from robopref.core.items import Items
from robopref.core.status import Outcome
from robopref.eeg.decode import decode_alone
from robopref.eeg.decoded import Decoded
from robopref.eeg.decoders import OwnDecoder
from robopref.eeg.ensemble.folds import Summaries
from robopref.eeg.ensemble.person import Unpooled
from robopref.eeg.ensemble.pooling import fit_pooled_decoders
from robopref.eeg.features import extract_features
from robopref.eeg.model import Model
from robopref.eeg.windows import Windows


@dataclass(frozen=True)
class DecodedCohort:
    """Everyone's outcome, and the final decoder of each who was decoded."""

    people: list[Outcome[Decoded]]
    models: dict[str, Model]


def decode_cohort(
    people: Sequence[Outcome[Windows]],
    stimuli: Items,
    pool: bool = True,
    own: Sequence[OwnDecoder] = (),
) -> DecodedCohort:
    """From each person's windows to their out-of-sample predictions."""
    summaries: dict[str, Summaries] = {}

    def alone(who: str, windows: Windows) -> Unpooled:
        unpooled, summarised = decode_alone(windows, extract_features(who, stimuli, windows), own)
        if summarised:
            summaries[who] = summarised
        return unpooled

    unpooled = [person.then(partial(alone, person.participant)) for person in people]
    models: dict[str, Model] = {}
    decoded = fit_pooled_decoders(unpooled, summaries.__getitem__, pool, models.__setitem__)
    return DecodedCohort(decoded, models)
