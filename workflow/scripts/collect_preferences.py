"""Settle who is included, score the decoders, and turn all feedback into pairwise preferences."""

from _job import job
from robopref import cohort, store, tsv
from robopref.eeg.scores import score_predictions

stock = store.load(job.input.stock)
decoded = [store.load(path) for path in job.input.decoded]
participants = cohort.participants(stock, decoded)
included = cohort.included(participants)
feedback = cohort.eeg_feedback(stock, decoded, included)
predictions = cohort.predictions(feedback)
preferences = cohort.preferences(stock, feedback, included)

tsv.write(job.output.participants, participants)
tsv.write(job.output.quality, cohort.data_quality(decoded))
tsv.write(job.output.predictions, predictions)
tsv.write(job.output.scores, score_predictions(predictions))
tsv.write(job.output.table, preferences)
store.save(job.output.preferences, [preferences, cohort.candidates(stock, preferences)])
