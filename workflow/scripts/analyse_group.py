"""Place the items and the people, test that space, and find the cohesion and the teams."""

from _job import job
from robopref import store, tsv
from robopref.group.tables import analyse_group
from robopref.stimuli import Stimuli

preferences, candidates = store.load(job.input.preferences)
stimuli = Stimuli.load(job.input.stimuli, job.input.embeddings)
trust = {row.participant: row.trust for t in job.input.trust for row in tsv.read(t).itertuples()}
tables = analyse_group(preferences, candidates, stimuli, trust, job.params.settings, job.threads)
for name, table in tables.items():
    tsv.write(job.output[name], table)
