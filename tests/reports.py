"""From a study without EEG to its report, in this process."""

import tempfile
from pathlib import Path

import stages
from lab import put
from robopref.cohort.preferences import collect_preferences
from robopref.core.tables import cohort, decoding, effects, group, ranking
from robopref.group.tables import analyse_group
from robopref.io import tsv
from robopref.io.results import read_results
from robopref.ranking.effect_tables import effect_tables
from robopref.ranking.tables import ranking_tables
from robopref.report.page import Study, render
from robopref.report.results import Results
from robopref.trajectories.measure import measure
from robopref.trajectories.tables import path_table

RUN = {
    "rules": [{"rule": "write_report", "does": "Write it.", "jobs": 1, "after": [], "code": "0"}],
    "environments": {},
}


def put_answers(folder, preferences):
    """Rows of the table of preferences, as a study's answers."""
    put(folder, "responses/a.csv", preferences.drop(columns=["decoder", "feedback"]))


def report(folder, out, movies=None, processes=1, **settings):
    """The path of the page, which has figures/ and tables/ beside it."""
    checked, chosen = stages.checked(folder, **settings), stages.found(folder, **settings)[1]
    assert not checked.findings.blockers
    results = written(_tables(checked, stages.read(folder), chosen), out / "tables")
    study, results.movies = Study("study", chosen, checked, RUN), movies or {}
    with tempfile.TemporaryDirectory() as staging:
        rendered = render(study, results, Path(staging), out / "figures/.record", processes)
    return put(out, "report.html", rendered.page)


def written(tables, folder):
    """Tables by their full names, as the report reads them from files."""
    for name, table in tables.items():
        tsv.write(folder / f"{name}.tsv", table)
    return Results(read_results(folder))


def _tables(checked, read, settings):
    stimuli = measure(read)[0]
    preferences, collected = collect_preferences(checked)
    ranked = ranking_tables(preferences, stimuli, settings["ranking"]["borrow"], settings["seed"])
    made = [
        (cohort.TABLES + decoding.TABLES, collected),
        (
            effects.TABLES,
            effect_tables(preferences, checked.covariates, settings["compare"]["within"]),
        ),
        (ranking.TABLES, ranked),
        (group.ANALYSIS, analyse_group(preferences, stimuli, {}, settings)),
    ]
    tables = {schema.name: own[schema.key] for schemas, own in made for schema in schemas}
    return tables | {"stimuli/paths": path_table(read.trajectories)}
