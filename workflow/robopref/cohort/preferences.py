"""Settling who is included, and turning all their feedback into pairwise preferences."""

from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from robopref.cohort.respondents import describe_respondents
from robopref.core import notes
from robopref.core.errors import truncated_list
from robopref.core.frames import Tables
from robopref.core.ids import ANONYMOUS, natural
from robopref.core.preferences import COLUMNS, CONDITION, Preferences
from robopref.core.status import EXCLUDED, FAILED, INCLUDED, Outcome, Status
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
    statuses = _statuses(study, outcomes)
    # Those whom the screening excludes are described too, so that one can see why.
    screened = {who for who, status in statuses.items() if notes.is_screened_out(status.reason)}
    people = _included(statuses) | screened
    decoded = {o.participant: o.value for o in outcomes if o.value and o.participant in people}
    feedback = study.respelt(eeg_feedback(decoded), "better", "worse")
    preferences = _preferences(study, feedback, people)
    flagged = {flag: people.intersection(own) for flag, own in study.attention.flagged().items()}
    respondents = describe_respondents(preferences.table, flagged)
    doubted = respondents[respondents["flag"] != ""]
    for who, flags in zip(doubted["participant"], doubted["flag"], strict=True):
        if fatal := [flag for flag in flags.split(", ") if flag in study.screened]:
            statuses[who] = Status(EXCLUDED, notes.screened_out(fatal))
    if (remaining := _included(statuses)) != people:
        decoded = {who: own for who, own in decoded.items() if who in remaining}
        feedback = feedback[feedback["participant"].isin(remaining)]
        preferences = _preferences(study, feedback, remaining)

    signals = {
        outcome.participant: outcome.value
        for outcome in qualities
        if outcome.value and outcome.participant not in study.excluded
    }
    rows = [(who, *vars(statuses[who]).values()) for who in sorted(statuses, key=natural)]
    tables = {
        "participants": pd.DataFrame(rows, columns=list(PARTICIPANTS.columns), dtype="str"),
        "preferences": preferences.table,
        "respondents": respondents,
    }
    return preferences, tables | decoding_tables(signals, decoded, feedback)


def _statuses(study: CheckedStudy, outcomes: Sequence[Outcome[Decoded]]) -> dict[str, Status]:
    statuses = dict.fromkeys(study.found.keys() - {ANONYMOUS}, Status())
    statuses |= {outcome.participant: outcome.status for outcome in outcomes}
    for who, reasons in study.findings.failures.items():
        statuses[who] = Status(FAILED, truncated_list(reasons, 3, " "))
    return statuses | {who: Status(EXCLUDED, why) for who, why in study.excluded.items()}


def _included(statuses: Mapping[str, Status]) -> set[str]:
    return {who for who, status in statuses.items() if status.status == INCLUDED}


def _preferences(study: CheckedStudy, eeg: pd.DataFrame, people: Collection[str]) -> Preferences:
    eeg = eeg[eeg["better"] != ""]
    eeg = eeg.rename(columns={"better": "item_a", "worse": "item_b", "p_agree": "p_a"})
    eeg = eeg[[*COLUMNS, *(name for name in eeg if name.startswith(CONDITION))]]
    answers, visit = study.answered({*people, ANONYMOUS}), ["participant", "block"]
    if "adaptive" in answers:  # the EEG of such a session is of the same chosen pairs
        chosen = pd.MultiIndex.from_frame(answers.loc[answers["adaptive"] == 1, visit])
        eeg = eeg.assign(adaptive=pd.MultiIndex.from_frame(eeg[visit]).isin(chosen).astype(float))
    table = pd.concat([eeg, answers])
    return Preferences.of(table, study.respelt(study.listed, "item"))
