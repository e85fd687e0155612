"""Who took part, in sentences and tables."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from robopref.core.errors import count, truncated_list
from robopref.core.notes import VERDICTS
from robopref.core.status import EXCLUDED, FAILED, INCLUDED
from robopref.report.listing import Listing, listing
from robopref.report.results import Results
from robopref.report.wording import Caution

MOST_NAMES, MOST_REASONS = 6, 2


def who_took_part(results: Results, limits: Mapping[str, float]) -> Iterator[str]:
    """How many are included, and who is not and why."""
    table = _everyone(results)
    yield _headcount(table)
    yield from map(Caution, _left_out(results, table, limits))


def _left_out(results: Results, table: pd.DataFrame, limits: Mapping[str, float]) -> Iterator[str]:
    excluded = table[table["status"] == EXCLUDED]
    by_the_lab = excluded[~excluded["reason"].str.startswith("artifacts")]
    for reason, people in list(by_the_lab.groupby("reason")["participant"])[:MOST_NAMES]:
        yield f"Excluded ({reason}): {truncated_list(people, MOST_NAMES)}."
    if len(excluded := excluded.drop(by_the_lab.index)):
        shares = (f"{row.participant} ({row.bad_fraction:.0%})" for row in excluded.itertuples())
        yield (
            f"Excluded for noisy EEG, as more than {100 * limits['max_bad_fraction']:g}% of their "
            f"trials swing by over {limits['peak_to_peak_uv']:g} µV: "
            f"{truncated_list(shares, MOST_NAMES)}."
        )
    checks = results["decoding/checks"]
    if len(undecoded := checks.loc[checks["verdict"] == VERDICTS["undecoded"], "participant"]):
        yield (
            "Not decoded, as too few of their EEG trials are usable and labelled: "
            f"{truncated_list(undecoded, MOST_NAMES)}. Their buttons and answers are kept."
        )
    failed = table[table["status"] == FAILED]
    for row in failed.head(MOST_REASONS).itertuples():
        yield f"{row.participant} is left out until their files are mended. {row.reason}"
    if len(others := failed["participant"][MOST_REASONS:]):
        yield f"Likewise left out (see participants.tsv): {truncated_list(others, MOST_NAMES)}."


def participant_tables(results: Results, notes: Sequence[str]) -> Iterator[Listing]:
    """Who is left out, what each recording holds, and what the check noticed."""
    table = _everyone(results)
    yield from listing(
        "Left out",
        "participants.tsv",
        table[table["status"] != INCLUDED],
        participant="Participant",
        status="Status",
        reason="Reason",
    )
    yield from listing(
        "Each recording",
        "decoding/quality.tsv",
        table.dropna(subset="channels"),
        participant="Participant",
        status="Status",
        channels="Channels|.0f",
        statements="Statements|.0f",
        observations="Videos seen|.0f",
        bad_fraction="Windows with a large swing|.0%",
        bad_fraction_after="After repair|.0%",
        noisy_channels="Noisy channels",
        agree_kept="Agreed, kept|.0f",
        disagree_kept="Disagreed, kept|.0f",
        rejected_statements="Rejected|.0f",
    )
    yield from listing(
        "Notes on the files", "check.txt", pd.DataFrame({"note": notes}), note="Note"
    )


def _everyone(results: Results) -> pd.DataFrame:
    table = results["participants"].merge(results["decoding/quality"], how="left", on="participant")
    return table.assign(observations=table["observations"].where(table["observations"] > 0))


def _headcount(table: pd.DataFrame) -> str:
    if table.empty:
        return "The study names no participants."
    return (
        f"{(table['status'] == INCLUDED).sum():,} of {count(len(table), 'participant')} included."
    )
