"""Decoding from one participant's data alone: all decoders but the pooled part of the ensemble."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from robopref.core.methods import PAPER_DECODER
from robopref.eeg import sanity
from robopref.eeg.auc import within_fold_auc
from robopref.eeg.classify import Variant, fit_classifiers, paper_log_odds
from robopref.eeg.decoded import AlignmentScore, Decoded
from robopref.eeg.decoders import OwnDecoder
from robopref.eeg.ensemble.discriminant import contribution
from robopref.eeg.ensemble.folds import Summaries, summarise_statements
from robopref.eeg.ensemble.overlap import fingerprints
from robopref.eeg.ensemble.person import FoldScores, Labelled, Unpooled, decode_observations
from robopref.eeg.features import Features
from robopref.eeg.folds import FOLDS, Outputs, out_of_fold
from robopref.eeg.model import Model
from robopref.eeg.own_decoder import cross_validate
from robopref.eeg.probabilities import probabilities
from robopref.eeg.windows import Windows


def decode_alone(
    windows: Windows, features: Features, own: Sequence[OwnDecoder] = ()
) -> tuple[Unpooled, Summaries | None]:
    """The participant's results so far and, if they have statements, the summaries for pooling."""
    table, folds = features.comparisons, features.comparisons["fold"].to_numpy()
    outputs, xdawn = fit_classifiers(table, features.folds)
    main = {key.kind: models for key, models in outputs.items() if key == Variant(key.kind)}
    decoded = Decoded(table, {PAPER_DECODER: probabilities(paper_log_odds(table, main), table)})
    model = Model(windows.channels, windows.times, **vars(windows.recipe))

    observed = None
    if "observation" in main:
        observed, observation = decode_observations(windows, table)
        model = replace(model, observation=observation)
        aligned = {str(windows.recipe.alignment): main["observation"]}
        aligned |= {name: outputs[Variant("observation", 1, name)] for name in windows.realigned}
        scored = [_score_alignment(name, table, models) for name, models in aligned.items()]
        decoded = replace(decoded, alignments=scored)
    if table["has_statement"].sum() < FOLDS:
        return Unpooled(decoded, model, observed), None
    summaries = summarise_statements(windows, table, labelled=xdawn is not None)
    prints = fingerprints(windows.statement[table["has_statement"]], windows.times)
    if xdawn is None:
        return Unpooled(decoded, model, observed, fingerprints=prints), summaries

    stated = {
        float(key.share): models for key, models in outputs.items() if key.kind == "statement"
    }
    by_share = {PAPER_DECODER: {s: out_of_fold(models, folds) for s, models in stated.items()}}
    by_share |= {decoder.name: cross_validate(decoder, windows, table) for decoder in own}
    theirs = {d.name: probabilities({"statement": by_share[d.name][1]}, table) for d in own}
    decoded = replace(
        decoded,
        p_agree=decoded.p_agree | theirs,
        controls=sanity.controls(windows, table),
        evoked=sanity.evoked(windows, table),
        topographies=sanity.topographies(windows, table),
        curve=[
            sanity.curve_point(name, share, log_odds, table)
            for name, shares in by_share.items()
            for share, log_odds in shares.items()
        ],
    )
    scores = [FoldScores(s, *model) for s, models in stated.items() for model in models.items()]
    given = contribution(summaries.final.summary, windows.channels, summaries.transform.centres)
    return Unpooled(decoded, model, observed, Labelled(given, xdawn, scores), prints), summaries


def _score_alignment(alignment: str, table: pd.DataFrame, outputs: Outputs) -> AlignmentScore:
    rows = (table["has_observation"] & table["truth"].notna()).to_numpy()
    scores = paper_log_odds(table, {"observation": outputs})["observation"][rows]
    truth, folds = table["truth"].to_numpy()[rows], table["fold"].to_numpy()[rows]
    accuracy, auc = float(np.mean((scores > 0) == truth)), within_fold_auc(scores, truth, folds)
    return AlignmentScore(alignment, len(truth), accuracy, auc.value)
