"""responses/ and questionnaires/ together, since a survey tool's export can hold both."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from robopref.core.errors import Findings, truncated_list
from robopref.study.inventory import Inventory
from robopref.study.questionnaires import read_questionnaires
from robopref.study.responses import read_responses
from robopref.study.surveys import Surveys
from robopref.study.table_files import find_table
from robopref.study.tables import Table, has_columns

REQUIRED = {"responses": ("item_a", "item_b"), "questionnaires": ("participant",)}


def read_answer_files(
    inventory: Inventory, settings: Mapping[str, Any], findings: Findings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every pairwise answer, and every questionnaire rating."""
    surveys = Surveys(settings["survey"], findings)
    tables: dict[str, list[Table]] = {part: [] for part in REQUIRED}
    for part, required in REQUIRED.items():
        wanted = f"the columns {truncated_list(required)}"
        if surveys.columns:
            wanted += f", or those of the setting `survey` ({truncated_list(surveys.columns, 3)})"

        def is_header(cells: list[str], required: tuple[str, ...] = required) -> bool:
            return has_columns(cells, *required) or surveys.is_header(cells)

        for file in inventory.parts[part]:
            with findings.collecting():
                table = find_table(file, is_header, wanted, required)
                if not surveys.is_header(table.headings) or has_columns(table.headings, "item_a"):
                    tables[part].append(table)
                    continue
                answers, ratings = surveys.convert(table)
                tables["responses"] += answers
                tables["questionnaires"] += ratings
    return (
        read_responses(tables["responses"], findings),
        read_questionnaires(tables["questionnaires"], settings["questionnaire"], findings),
    )
