"""Settle who is included, score the decoders, and turn all feedback into pairwise preferences."""

from _job import job
from robopref import cohort, store, tsv
from robopref.eeg.scores import compare_decoders, score_predictions
from robopref.eeg.tables import decoder_tables, signal_tables

stock = store.load(job.input.stock)
decoded = store.load(job.input.decoded[0]) if job.input.decoded else []
participants = cohort.participants(stock, decoded)
included = cohort.included(participants)
feedback = cohort.eeg_feedback(stock, decoded, included)
predictions = cohort.predictions(feedback)
scores = score_predictions(predictions)
preferences = cohort.preferences(stock, feedback, included)

tsv.write(job.output.participants, participants)
tsv.write(job.output.quality, cohort.data_quality(decoded))
tsv.write(job.output.predictions, predictions)
tsv.write(job.output.scores, scores)
tsv.write(job.output.comparison, compare_decoders(scores, predictions))
kept = [one for one in decoded if one["participant"] in included]
for name, table in (decoder_tables(kept, scores) | signal_tables(decoded)).items():
    tsv.write(job.output[name], table)
tsv.write(job.output.table, preferences)
store.save(job.output.preferences, [preferences, cohort.candidates(stock, preferences)])
