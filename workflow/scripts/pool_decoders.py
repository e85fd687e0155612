"""Fit the ensemble with what the participants learn from each other, and save the decoders."""

from pathlib import Path

from _job import also_made, job
from robopref.core.status import Outcome
from robopref.eeg.ensemble.folds import Summaries
from robopref.eeg.ensemble.person import Unpooled
from robopref.eeg.ensemble.pooling import fit_pooled_decoders
from robopref.io import store
from robopref.io.decoders import save_decoder
from robopref.io.locations import decoder_file
from robopref.study.checked import CheckedStudy

left_out = store.load(job.input.study, CheckedStudy).left_out
people = [store.load(path, Outcome[Unpooled]) for path in job.input.unpooled]
summaries = dict(zip((person.participant for person in people), job.input.summaries, strict=True))
decoders = {who: Path(job.params.results, decoder_file(who)) for who in summaries}
for path in decoders.values():  # someone who is no longer included keeps none
    path.unlink(missing_ok=True)
decoded = fit_pooled_decoders(
    [person for person in people if person.participant not in left_out],
    lambda who: store.load(summaries[who], Summaries),
    job.params.settings["decoding"]["pool"],
    lambda who, model: save_decoder(decoders[who], model),
    job.threads,
)
also_made(path for path in decoders.values() if path.exists())
store.save(job.output.decoded, decoded)
