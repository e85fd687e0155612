"""Rank the items for each person and for the population."""

from _job import job
from robopref import store, tsv
from robopref.ranking.tables import rank_people, rank_population
from robopref.stimuli import Stimuli

preferences, candidates = store.load(job.input.preferences)
stimuli = Stimuli.load(job.input.stimuli, job.input.embeddings)
ranks, scores = rank_people(preferences, candidates, stimuli)
tsv.write(job.output.ranks, ranks)
tsv.write(job.output.scores, scores)
tsv.write(job.output.population, rank_population(preferences, candidates))
