"""The decoding tables, from everyone's signal quality and decoded statements."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from robopref.core.frames import Tables, stack_all
from robopref.core.methods import HEADLINE_DECODER
from robopref.core.tables import decoding
from robopref.eeg.averages import averages
from robopref.eeg.decoded import Decoded, SignalQuality
from robopref.eeg.doubts import flags, verdict
from robopref.eeg.labels import rejected
from robopref.eeg.scores import compare_decoders, score_predictions

CONTROLS = ("eyes", "baseline", "others")

Parts = Iterator[tuple[str, pd.DataFrame]]


def decoding_tables(
    qualities: Mapping[str, SignalQuality], decoded: Mapping[str, Decoded], feedback: pd.DataFrame
) -> Tables:
    """Every table in decoding/. `feedback` is `eeg_feedback(decoded)`, under the study's names."""
    scored = (feedback["feedback"] != "button") | feedback["truth"].notna()
    predictions = feedback.loc[scored, list(decoding.PREDICTIONS.columns)]
    scores = score_predictions(predictions)
    ours = scores[(scores["decoder"] == HEADLINE_DECODER) & (scores["feedback"] == "statement")]
    tested = {row.participant: (row.auc, row.p_value) for row in ours.itertuples()}
    parts = [("predictions", predictions), ("scores", scores)]
    parts.append(("comparison", compare_decoders(scores, predictions)))
    for who, quality in qualities.items():
        own = [*_signal(quality, decoded.get(who))]
        if who in decoded:
            own += _diagnostics(decoded[who], quality, *tested.get(who, (np.nan, np.nan)))
        parts += [(key, rows.assign(participant=who)) for key, rows in own]
    tables = stack_all([t for t in decoding.TABLES if t not in decoding.AVERAGES], parts)
    return tables | averages(tables)


def eeg_feedback(decoded: Mapping[str, Decoded]) -> pd.DataFrame:
    """Every comparison once for each decoder and kind of feedback, the button among them."""
    parts = []
    for who, own in decoded.items():
        table = own.comparisons.assign(participant=who)
        for decoder, kinds in own.p_agree.items():
            trained_on = own.trained_on if decoder == HEADLINE_DECODER else "own"
            rows = table.assign(decoder=decoder, trained_on=trained_on)
            parts += [rows.assign(feedback=kind, p_agree=p) for kind, p in kinds.items()]
        # A button can only be scored against a target: otherwise it is the truth itself.
        button = {"p_agree": table["agreed"], "truth": table["correct"]}
        parts.append(table.assign(decoder="", feedback="button", trained_on="", **button))
    none = pd.DataFrame(columns=[*decoding.PREDICTIONS.columns, "better", "worse"])
    return pd.concat(parts or [none], ignore_index=True).dropna(subset="p_agree")


def _signal(quality: SignalQuality, decoded: Decoded | None) -> Parts:
    row = {name: value for name, value in vars(quality).items() if name in decoding.QUALITY.columns}
    row |= {"channels": quality.channels["note"].eq("").sum(), "note": "; ".join(quality.notes)}
    if decoded:
        for name, label in (("agree", 1), ("disagree", 0)):
            own = decoded.comparisons[decoded.comparisons["label"] == label]
            row[f"{name}_kept"] = own["has_statement"].sum()
            row[f"{name}_rejected"] = rejected(own, "statement").sum()
    yield "quality", pd.DataFrame([row])
    yield "channels", quality.channels
    yield "spectra", quality.spectrum


def _diagnostics(decoded: Decoded, quality: SignalQuality, auc: float, p_value: float) -> Parts:
    judged = decoded.controls
    controls = {
        f"{name}_auc": judged[name].value if name in judged else np.nan for name in CONTROLS
    }
    doubts = "; ".join(flags(auc, decoded))
    row = {"trained_on": decoded.trained_on, "auc": auc, **controls, "note": doubts}
    row["verdict"] = verdict(decoded, auc, p_value)
    if HEADLINE_DECODER not in decoded.p_agree:
        row["trained_on"] = ""
    yield "checks", pd.DataFrame([row])
    yield "learning_curve", pd.DataFrame(decoded.curve)
    yield "alignment", pd.DataFrame(decoded.alignments)
    for key, rows in (("evoked", decoded.evoked), ("topographies", decoded.topographies)):
        if rows is not None:
            yield key, rows
    if pattern := decoded.pattern:
        places = quality.channels.set_index("channel").loc[pattern.channels, ["x", "y"]]
        yield "patterns", places.reset_index().assign(weight=pattern.weights)
        yield "time_courses", pd.DataFrame({"time": pattern.times, "uv": pattern.course})
