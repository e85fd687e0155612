"""Rank the items for each person and for the population."""

from _job import job
from robopref import store, tsv
from robopref.ranking.tables import rank_people, rank_population
from robopref.stimuli import Stimuli

preferences, candidates = store.load(job.input.preferences)
stimuli = Stimuli.load(job.input.stimuli, job.input.embeddings)
borrow, seed = job.params.settings["ranking"]["borrow"], job.params.settings["seed"]
for name, table in rank_people(preferences, candidates, stimuli, borrow, seed, job.threads).items():
    tsv.write(job.output[name], table)
tsv.write(job.output.population, rank_population(preferences, candidates))
