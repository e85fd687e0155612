"""Who took part, in sentences and tables."""

from collections.abc import Iterator

import pandas as pd

from robopref.problems import count, some
from robopref.report.listing import Listing, listing
from robopref.report.results import Results
from robopref.status import EXCLUDED, FAILED, INCLUDED


def who_took_part(table: pd.DataFrame) -> Iterator[str]:
    """How many are included, and who is not."""
    if table.empty:
        yield "The study names no participants."
        return
    included = (table["status"] == INCLUDED).sum()
    yield f"{included:,} of {count(len(table), 'participant')} included."
    for status, words in (
        (EXCLUDED, "Excluded by the artifact rule"),
        (FAILED, "Failed, until their files are mended"),
    ):
        if len(names := table.loc[table["status"] == status, "participant"]):
            yield f"{words}: {some(names, 20)}."


def last_lines(participants: pd.DataFrame) -> str:
    """What the terminal shows at the end of a run."""
    left_out = participants[participants["status"] != INCLUDED]
    lines = [f"  {row.participant} {row.status}: {row.reason}" for row in left_out.itertuples()]
    rest = [f"  and {len(lines) - 20:,} more: see participants.tsv"] if len(lines) > 20 else []
    return "\n".join([next(who_took_part(participants)), *lines[:20], *rest])


def participant_tables(results: Results) -> Iterator[Listing]:
    """Who is in, those left out first."""
    table = results["participants"].merge(results["decoding/quality"], how="left", on="participant")
    yield from listing(
        "Participants",
        "participants.tsv",
        table.sort_values("status", key=lambda s: s == INCLUDED, kind="stable"),
        participant="Participant",
        status="Status",
        channels="Channels|.0f",
        statements="Statements|.0f",
        observations="Videos seen|.0f",
        bad_fraction="Bad windows|.0%",
        reason="Reason",
    )
