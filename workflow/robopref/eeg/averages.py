"""The decoding tables, averaged over participants."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from robopref.core.bootstrap import bootstrap_interval
from robopref.core.frames import Tables, stack_all
from robopref.core.significance import LEVEL, holm
from robopref.core.tables import decoding
from robopref.eeg.scores import class_weights

CALIBRATION_BINS, MIN_TRIALS_IN_A_BIN = 5, 10

Parts = Iterator[tuple[str, pd.DataFrame]]


def averages(tables: Tables) -> Tables:
    """The tables of `decoding.AVERAGES`, from those about single participants."""
    alignment = tables["alignment"].groupby("alignment", as_index=False, sort=False)
    maps = tables["topographies"].groupby(["channel", "start", "stop"], as_index=False)["uv"]
    parts = [
        *_means(tables["scores"]),
        *_calibration(tables["predictions"]),
        *_grand_average(tables["evoked"]),
        ("mean_learning_curve", _learning_curve(tables["learning_curve"].dropna())),
        ("mean_alignment", alignment[["accuracy", "auc"]].mean()),
        ("mean_topographies", maps.mean()),
    ]
    return stack_all(decoding.AVERAGES, parts)


def _means(scores: pd.DataFrame) -> Parts:
    for (feedback, decoder), own in scores.groupby(["feedback", "decoder"], sort=False):
        row = {"feedback": feedback, "decoder": decoder, "people": len(own)}
        row |= {"above_chance": np.sum(holm(own["p_value"].to_numpy()) < LEVEL)}
        row |= {"auc": own["auc"].mean()}
        for name in ("accuracy", "balanced_accuracy"):
            low, high = bootstrap_interval(own[name].to_numpy())
            row |= {name: own[name].mean(), f"{name}_low": low, f"{name}_high": high}
        yield "means", pd.DataFrame([row])


def _learning_curve(curve: pd.DataFrame) -> pd.DataFrame:
    points = curve.groupby("participant")["share"].transform("nunique")
    complete = curve[points == curve["share"].nunique()]
    return complete.groupby(["decoder", "share"], as_index=False).agg(
        people=("auc", "size"),
        trials=("trials", "mean"),
        auc=("auc", "mean"),
        auc_se=("auc", "sem"),
    )


def _calibration(predictions: pd.DataFrame) -> Parts:
    stated = predictions[predictions["feedback"] == "statement"].dropna(subset="truth")
    for decoder, own in stated.groupby("decoder", sort=False):
        p, truth = own["p_agree"].to_numpy(), own["truth"].to_numpy()
        bins = np.minimum(CALIBRATION_BINS * p, CALIBRATION_BINS - 1).astype(int)
        weights, used = class_weights(truth), np.bincount(bins) >= MIN_TRIALS_IN_A_BIN
        claimed, agreed = (
            np.bincount(bins, weights * values)[used] / np.bincount(bins, weights)[used]
            for values in (p, truth)
        )
        yield (
            "calibration",
            pd.DataFrame({"decoder": decoder, "p_agree": claimed, "agreed": agreed}),
        )


def _grand_average(evoked: pd.DataFrame) -> Parts:
    for site in evoked["channel"].mode()[:1]:
        people = [own for _, own in evoked[evoked["channel"] == site].groupby("participant")]
        start, stop = max(p["time"].min() for p in people), min(p["time"].max() for p in people)
        times = np.arange(np.ceil(round(100 * start, 3)), round(100 * stop, 3) + 1e-9) / 100
        columns = {"channel": site, "time": times}
        for name in ("agree_uv", "disagree_uv"):
            traces = np.array([np.interp(times, p["time"], p[name]) for p in people])
            low, high = bootstrap_interval(traces)
            columns |= {name: traces.mean(axis=0), f"{name}_low": low, f"{name}_high": high}
        yield "grand_average", pd.DataFrame(columns)
