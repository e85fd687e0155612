"""Score the included participants' questionnaires."""

from _job import job
from robopref.core.status import included
from robopref.core.tables import cohort, group
from robopref.group.trust import trust_scores
from robopref.io import store, tsv
from robopref.study.checked import CheckedStudy

ratings = store.load(job.input.study, CheckedStudy).ratings
people = included(tsv.read(job.input.participants, cohort.PARTICIPANTS))
trust = trust_scores(ratings[ratings["participant"].isin(people)])
tsv.write_tables(job.output, [group.TRUST], {"trust": trust})
