"""Settling who is included, and turning all their feedback into pairwise preferences."""

from collections.abc import Sequence

import pandas as pd

from robopref.core.errors import truncated_list
from robopref.core.frames import Tables
from robopref.core.ids import ANONYMOUS, natural
from robopref.core.preferences import COLUMNS, Preferences
from robopref.core.status import FAILED, Outcome, Status, included
from robopref.core.tables.cohort import PARTICIPANTS
from robopref.eeg.decoded import Decoded, SignalQuality
from robopref.eeg.tables import decoding_tables, eeg_feedback
from robopref.study.checked import CheckedStudy


def collect_preferences(
    study: CheckedStudy,
    qualities: Sequence[Outcome[SignalQuality]] = (),
    outcomes: Sequence[Outcome[Decoded]] = (),
) -> tuple[Preferences, Tables]:
    """The included people's preferences; and the tables of the cohort and of decoding."""
    statuses = participants(study, outcomes)
    people = included(statuses)
    decoded = {o.participant: o.value for o in outcomes if o.value and o.participant in people}
    feedback = study.respelt(eeg_feedback(decoded), "better", "worse")
    from_eeg = feedback[feedback["better"] != ""]
    from_eeg = from_eeg.rename(columns={"better": "item_a", "worse": "item_b", "p_agree": "p_a"})
    table = pd.concat([from_eeg[COLUMNS], study.answered(people | {ANONYMOUS})])
    preferences = Preferences.of(table, study.respelt(study.listed, "item"))
    signals = {outcome.participant: outcome.value for outcome in qualities if outcome.value}
    tables = {"participants": statuses, "preferences": preferences.table}
    return preferences, tables | decoding_tables(signals, decoded, feedback)


def participants(study: CheckedStudy, outcomes: Sequence[Outcome[Decoded]]) -> pd.DataFrame:
    """Everyone's status. Whoever is not included is left out of every result."""
    statuses = {who: Status() for who in study.found if who != ANONYMOUS}
    statuses |= {outcome.participant: outcome.status for outcome in outcomes}
    for who, reasons in study.findings.failures.items():
        statuses[who] = Status(FAILED, truncated_list(reasons, 3, " "))
    rows = [(who, *vars(statuses[who]).values()) for who in sorted(statuses, key=natural)]
    return pd.DataFrame(rows, columns=list(PARTICIPANTS.columns), dtype="str")
