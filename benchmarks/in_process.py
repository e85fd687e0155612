"""The decoding jobs, called one after another in this process."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from robopref import cohort, store
from robopref.eeg.decode import with_predictions
from robopref.eeg.ensemble.together import finish
from robopref.eeg.features import with_features
from robopref.eeg.scores import score_predictions
from robopref.eeg.tables import decoder_tables
from robopref.stimuli import Stimuli

NO_STOCK: dict[str, Any] = {"found": {}, "findings": {"failures": {}}, "blocks": {}, "items": {}}


def decode_cohort(cut: Sequence[dict[str, Any]], stimuli: Stimuli, pool: bool) -> dict[str, Any]:
    """From each person's first record: the decoding tables by name, and the saved `models`."""
    records, summaries = [], {}
    for one in cut:
        featured = passed_on(with_features(passed_on(one), stimuli))
        record, summaries[one["participant"]] = passed_on(
            with_predictions(featured, passed_on(one))
        )
        records.append(record)
    models: dict[str, Any] = {}
    finish(
        [one for one in records if "p_agree" in one],
        summaries.__getitem__,
        pool,
        models.__setitem__,
    )
    records = passed_on(records)
    participants = cohort.participants(NO_STOCK, records)
    people = cohort.included(participants)
    predictions = cohort.predictions(cohort.eeg_feedback(NO_STOCK, records, people))
    scores = score_predictions(predictions)
    tables = decoder_tables([one for one in records if one["participant"] in people], scores)
    main = {"participants": participants, "predictions": predictions, "scores": scores}
    return tables | main | {"models": passed_on(models)}


def passed_on(value: object) -> Any:
    """As the next job would read it."""
    with tempfile.TemporaryDirectory() as folder:
        store.save(path := Path(folder, "value.npz"), value)
        return store.load(path)
