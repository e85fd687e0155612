"""From a study without EEG to its report, in this process."""

import tempfile
from dataclasses import asdict
from pathlib import Path

import pandas as pd

import stages
from lab import put
from robopref import cohort, tsv
from robopref.eeg.scores import compare_decoders, score_predictions
from robopref.eeg.tables import decoder_tables, signal_tables
from robopref.group.tables import analyse_group
from robopref.ranking.stimulus_tables import path_table
from robopref.ranking.tables import rank_people, rank_population
from robopref.report.page import Study, render
from robopref.report.results import Results

RUN = {
    "rules": [{"rule": "write_report", "does": "Write it.", "jobs": 1, "after": [], "code": "0"}],
    "environments": {},
}


def put_answers(folder, preferences):
    """Rows of the table of preferences, as a study's answers."""
    put(folder, "responses/a.csv", preferences.drop(columns=["decoder", "feedback"]))


def report(folder, out, movies=None, processes=1, **settings):
    """The path of the page, which has figures/ and tables/ beside it."""
    stock, chosen = asdict(stages.stock(folder, **settings)), stages.found(folder, **settings)[1]
    assert not stock["findings"]["blockers"]
    paths = {}
    for name, table in _tables(stock, *stages.stimuli(folder), chosen).items():
        tsv.write(path := out / "tables" / f"{name}.tsv", table)
        paths[name] = str(path)
    study, results = Study("study", chosen, stock, RUN), Results(paths, movies=movies or {})
    with tempfile.TemporaryDirectory() as staging:
        page, _ = render(study, results, Path(staging), out / "figures/.record", processes)
    return put(out, "report.html", page)


def _tables(stock, stimuli, timings, settings):
    participants = cohort.participants(stock, [])
    feedback = cohort.eeg_feedback(stock, [], people := cohort.included(participants))
    scores = score_predictions(predictions := cohort.predictions(feedback))
    preferences = cohort.preferences(stock, feedback, people)
    analysed = preferences, cohort.candidates(stock, preferences), stimuli
    folders = {
        "decoding": decoder_tables([], scores) | signal_tables([]),
        "ranking": rank_people(*analysed, settings["ranking"]["borrow"], settings["seed"]),
        "group": analyse_group(*analysed, {}, settings),
    }
    return {f"{at}/{name}": table for at, own in folders.items() for name, table in own.items()} | {
        "participants": participants,
        "decoding/quality": cohort.data_quality([]),
        "decoding/predictions": predictions,
        "decoding/scores": scores,
        "decoding/comparison": compare_decoders(scores, predictions),
        "ranking/population": rank_population(*analysed[:2]),
        "stimuli/paths": path_table(stimuli, timings["item"]),
        "stimuli/targets": pd.DataFrame(columns=["block", "participant", "item"]),
    }
