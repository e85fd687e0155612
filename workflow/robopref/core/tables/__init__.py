"""Every result table, declared once. That drives writing, reading, the rules and the manual."""

from robopref.core.schema import TableSchema
from robopref.core.tables import (
    cohort,
    decoding,
    demo,
    effects,
    group,
    planner,
    ranking,
    reward,
    stimuli,
    study,
    video,
)

STAGES = (study, cohort, decoding, stimuli, video, ranking, effects, reward, group, planner, demo)
SCHEMAS: dict[str, TableSchema] = {
    schema.name: schema for stage in STAGES for schema in stage.TABLES
}
