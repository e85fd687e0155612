"""Who is in the study, what each has, and whom the lab's own rules exclude."""

from collections.abc import Mapping

import pandas as pd

from robopref.core import notes
from robopref.core.errors import count, suggest
from robopref.core.ids import ANONYMOUS, natural
from robopref.study.check.agreement import check_people
from robopref.study.checked import CheckedStudy
from robopref.study.participant_ids import refuse_personal
from robopref.study.participants import Register, check_register


def take_people(study: CheckedStudy, recorded: Mapping[str, str], listed: pd.DataFrame) -> None:
    """Fill in `study.found`. `recorded` has each person's EEG file; `listed` is blocks.csv."""
    places, found, findings = dict(recorded), study.found, study.findings
    tally = study.answers.groupby("participant", sort=False).agg(
        file=("file", "first"), asked=("p_a", "size"), answered=("p_a", "count")
    )
    for who, file, asked, answered in tally.itertuples():
        skipped = f" ({asked - answered} left blank)" if asked > answered else ""
        found.setdefault(who, []).append(count(answered, "answer") + skipped)
        places.setdefault(who, file)
    for who in study.ratings["participant"].unique():
        found.setdefault(who, []).append("questionnaire")
        places.setdefault(who, "questionnaires/")
    places.pop(ANONYMOUS, None)
    with findings.collecting():
        known, named = list(places), listed.groupby("participant")["file"].first()
        refuse_personal(next(iter(named), ""), named.index, "participant")
        for who, file in named.items():
            if who and places.setdefault(who, file) == file:
                findings.notes.append(
                    f"{file} names '{who}', who has no data. {suggest(who, known)}".strip()
                )
    check_people(
        {who: place for who, place in places.items() if who not in study.excluded}, findings
    )
    everyone = sorted(found.keys() | findings.failures.keys(), key=natural)
    study.found = {who: found.get(who, []) for who in everyone}


def settle_exclusions(study: CheckedStudy, register: Register) -> None:
    """Whoever is excluded has nothing to mend."""
    check_register(register, study.found, study.findings)
    study.excluded = {who: why for who, why in register.excluded.items() if who in study.found}
    for flag, people in study.attention.flagged().items():
        for who in people if flag in study.screened else ():
            study.excluded.setdefault(who, notes.screened_out([flag]))
    for who in study.excluded:
        study.findings.failures.pop(who, None)
