"""Rank the items for each person and for the population."""

from _job import job
from robopref.core.preferences import Preferences
from robopref.core.tables import ranking
from robopref.io import store, tsv
from robopref.io.plugins import load_functions
from robopref.io.results import load_items
from robopref.ranking.tables import ranking_tables

settings, preferences = job.params.settings, store.load(job.input.preferences, Preferences)
stimuli = load_items(job.input.stimuli, job.input.embeddings)
borrow, own = settings["ranking"]["borrow"], load_functions(settings["rankers"])
tables = ranking_tables(preferences, stimuli, borrow, settings["seed"], own, job.threads)
tsv.write_tables(job.output, ranking.TABLES, tables)
