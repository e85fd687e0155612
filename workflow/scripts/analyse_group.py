"""Place the items and the people, test that space, and find the cohesion and the teams."""

from _job import job
from robopref.core.preferences import Preferences
from robopref.core.tables import group
from robopref.group.tables import analyse_group
from robopref.io import store, tsv
from robopref.io.results import load_items

preferences = store.load(job.input.preferences, Preferences)
stimuli = load_items(job.input.stimuli, job.input.embeddings)
scored = (tsv.read(path, group.TRUST) for path in job.input.trust)
trust = {row.participant: row.trust for table in scored for row in table.itertuples()}
tables = analyse_group(preferences, stimuli, trust, job.params.settings, job.threads)
tsv.write_tables(job.output, group.ANALYSIS, tables)
