"""The demo's truth."""

from robopref.core.schema import BLOCK, ITEM, PARTICIPANT, boolean, integer, number, table, text

PLANTED = {"pace": number("The first planted dimension"), "width": number("The second")}
FOUND = {
    "found_pace": number("The same as recovered, turned onto the planted axes"),
    "found_width": number("Likewise"),
}

PATHS = table(
    "truth/paths",
    "Each simulated path of the arm.",
    block=BLOCK,
    item=ITEM,
    role=text("`candidate` or `target`"),
    scene=text("Its scene"),
    seconds=number("Its duration"),
    clearance=number("Its least distance to an object, in metres; negative if it grazes one"),
    distance=number("Its distance to the target"),
)
PARTICIPANTS = table(
    "truth/participants",
    "Each simulated person with EEG.",
    participant=PARTICIPANT,
    restless=boolean("Whether they blink too much"),
    strength=number("The size of their response"),
    latency=number("Its latency, in seconds"),
    alpha_hz=number("Their alpha frequency"),
    blink_rate=number("Their blinks a second"),
)
TRACES = table(
    "truth/traces",
    "Each swarm robot in each frame.",
    item=ITEM,
    robot=integer("Its number"),
    t=number("The time, in seconds"),
    x=number("Its position, in metres"),
    y=number("The same"),
)
BEHAVIOURS = table("truth/behaviours", "Each swarm behaviour.", item=ITEM, **PLANTED, block=BLOCK)
RESPONDENTS = table(
    "truth/respondents",
    "Each simulated respondent, and their ideal point.",
    participant=PARTICIPANT,
    **PLANTED,
    trust=number("Their trust, from 0 to 100"),
    careless=boolean("Whether they answer at random"),
    finishes=boolean("Whether they finish the survey"),
)

RECOVERED_RESPONDENTS = table(
    "truth/recovered_respondents",
    "Each respondent's truth, beside what the analysis found.",
    **RESPONDENTS.columns,
    **FOUND,
    region=text("As in group/people.tsv"),
    distinctiveness=number("Likewise"),
    trust_found=number("Their trust score"),
    eccentricity=number("The distance of their ideal point from everyone's mean"),
)
RECOVERY = table(
    "truth/recovery",
    "Summaries of the survey's truth, beside those of what the analysis found.",
    quantity=text("`pace`, `width`, `spread`, `centre` or `trust`"),
    region=text("For `centre`, the region of the careful people that it is about"),
    people=integer("The people behind it"),
    planted=number("The true mean or spread; for `centre`, the median distance from the mean"),
    found=number("The estimate; for `centre` the median error, and for `trust` the mean error"),
)

PLANTED_TABLES = (PATHS, PARTICIPANTS, TRACES, BEHAVIOURS, RESPONDENTS)
RECOVERED = (RECOVERED_RESPONDENTS, RECOVERY)
TABLES = (*PLANTED_TABLES, *RECOVERED)
