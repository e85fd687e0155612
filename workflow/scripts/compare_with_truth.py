"""Set what the demo's survey planted beside what the analysis recovered."""

from _job import job
from robopref.core.tables import demo, group
from robopref.group.recovery import recovery_tables
from robopref.io import tsv

truth, found = (
    {schema.key: tsv.read(job.input[schema.key], schema) for schema in schemas}
    for schemas in (
        (demo.BEHAVIOURS, demo.RESPONDENTS),
        (group.SPACE, group.PEOPLE, group.POPULATION),
    )
)
tsv.write_tables(job.output, demo.RECOVERED, recovery_tables(truth, found))
