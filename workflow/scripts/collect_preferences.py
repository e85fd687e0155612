"""Settle who is included, score the decoders, gather the preferences, and test the factors."""

from _job import job
from robopref.cohort.preferences import collect_preferences
from robopref.core.status import Outcome
from robopref.core.tables import cohort, decoding, effects
from robopref.eeg.decoded import Decoded, SignalQuality
from robopref.io import store, tsv
from robopref.ranking.effect_tables import effect_tables
from robopref.study.checked import CheckedStudy

study = store.load(job.input.study, CheckedStudy)
qualities = [store.load(path, Outcome[SignalQuality]) for path in job.input.quality]
decoded = store.load(job.input.decoded[0], list[Outcome[Decoded]]) if job.input.decoded else []
preferences, tables = collect_preferences(study, qualities, decoded)
within, seed = job.params.settings["compare"]["within"], job.params.settings["seed"]
tables |= effect_tables(preferences, study.covariates, within, seed)
tsv.write_tables(job.output, (*cohort.TABLES, *decoding.TABLES, *effects.TABLES), tables)
store.save(job.output.collected, preferences)
