"""Finish the ensemble with what the participants learn from each other, and save the decoders."""

from pathlib import Path

from _job import job
from robopref import store
from robopref.eeg.decoder_file import DECODER_FORMAT
from robopref.eeg.ensemble.together import finish

failed = store.load(job.input.stock)["findings"]["failures"]
records = [store.load(path) for path in job.input.decoded]
summaries = {
    one["participant"]: path for one, path in zip(records, job.input.summaries, strict=True)
}
for path in job.params.decoders.values():  # someone who is no longer included keeps none
    Path(path).unlink(missing_ok=True)
finish(
    [one for one in records if "p_agree" in one and one["participant"] not in failed],
    lambda who: store.load(summaries[who]),
    job.params.settings["decoding"]["pool"],
    lambda who, model: store.save(
        job.params.decoders[who], {"format": DECODER_FORMAT, "model": model}
    ),
    job.threads,
)
store.save(job.output.decoded, records)
