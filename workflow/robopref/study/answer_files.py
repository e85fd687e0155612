"""responses/ and questionnaires/ together, since a survey tool's export can hold both."""

from collections.abc import Callable, Mapping
from typing import Any

from robopref.core.errors import Findings, truncated_list
from robopref.study.answers import layouts
from robopref.study.answers.reader import Answered, AnswerReader
from robopref.study.files import File
from robopref.study.inventory import Inventory
from robopref.study.table_files import find_table
from robopref.study.tables import Table

CURE = "Name the columns so, or describe them in study.yaml under `responses` or `survey`."


def read_answer_files(
    inventory: Inventory, settings: Mapping[str, Any], findings: Findings
) -> Answered:
    """Every pairwise answer, and every questionnaire rating."""
    reader = AnswerReader(settings, findings)
    surveyed = truncated_list(reader.surveys.columns, 3)
    or_surveyed = f"; or those of the setting `survey` ({surveyed})" * bool(surveyed)

    def tables(
        file: File, is_header: Callable[[list[str]], bool], wanted: str, *usual: str
    ) -> list[Table]:
        table = find_table(file, is_header, wanted + or_surveyed, usual, findings.add_row, CURE)
        return table.parts()

    # A schedule comes first, since it explains a survey's loop.
    for file in sorted(
        inventory.parts["responses"], key=lambda f: "schedule" not in f.stem.lower()
    ):
        with findings.collecting():
            for table in tables(file, reader.heads_answers, layouts.WANTED, "item_a", "item_b"):
                reader.add_answers(table)
    for file in inventory.parts["questionnaires"]:
        with findings.collecting():
            for table in tables(file, reader.heads_ratings, "a column participant", "participant"):
                reader.add_ratings(table)
    return reader.result()
