"""Score the included participants' questionnaires."""

from _job import job
from robopref import cohort, store, tsv
from robopref.group.trust import trust_scores

ratings = store.load(job.input.stock)["ratings"]
included = cohort.included(tsv.read(job.input.participants))
tsv.write(job.output.trust, trust_scores(ratings[ratings["participant"].isin(included)]))
