"""Rank the items for each person and for the population, and learn the reward."""

from dataclasses import replace

from _job import job
from robopref.core.preferences import Preferences
from robopref.core.tables import ranking, reward
from robopref.io import store, tsv
from robopref.io.plugins import load_functions
from robopref.io.results import load_items
from robopref.io.rewards import save_reward
from robopref.reward.tables import RankingTables

settings, preferences = job.params.settings, store.load(job.input.preferences, Preferences)
stimuli = load_items(job.input.stimuli, job.input.embeddings)
borrow, own = settings["ranking"]["borrow"], load_functions(settings["rankers"])
tables = RankingTables(preferences, stimuli, borrow, settings["seed"], own, job.threads)
tsv.write_tables(job.output, (*ranking.TABLES, *reward.TABLES), tables)
embedder = store.load(job.input.embedder) if job.input.embedder else None
save_reward(job.output.reward, replace(tables.learnt, embedder=embedder))
