"""The tables on what each participant's decoder rests on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from robopref.eeg.auc import Auc
from robopref.eeg.ensemble.noise import BINS
from robopref.eeg.sanity import flags

CONTROLS = ("eyes", "baseline", "others")
COLUMNS = {
    "checks": ["trained_on", "auc", *(f"{name}_auc" for name in CONTROLS), "note"],
    "patterns": ["channel", "x", "y", "weight"],
    "time_courses": ["time", "uv"],
    "evoked": ["channel", "time", "agree_uv", "disagree_uv"],
    "topographies": ["channel", "start", "stop", "uv"],
    "learning_curve": ["decoder", "share", "trials", "auc"],
    "alignment": ["alignment", "n", "accuracy", "auc"],
}
SIGNAL_COLUMNS = {
    "spectra": ["hz", "power", "lowest", "highest"],
    "channels": ["channel", "x", "y", "bad_fraction", "note"],
}


def decoder_tables(
    records: Sequence[Mapping[str, Any]], scores: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The tables of `COLUMNS`, each with the participant first, from included people's records."""
    ours = scores[(scores["decoder"] == "ensemble") & (scores["feedback"] == "statement")]
    aucs = dict(zip(ours["participant"], ours["auc"], strict=True))
    parts = {one["participant"]: _own(one, aucs.get(one["participant"], np.nan)) for one in records}
    return _stacked(parts, COLUMNS)


def signal_tables(records: Sequence[Mapping[str, Any]]) -> dict[str, pd.DataFrame]:
    """The tables of `SIGNAL_COLUMNS`, for the excluded too."""
    return _stacked({one["participant"]: one.get("signal", {}) for one in records}, SIGNAL_COLUMNS)


def _stacked(
    parts: Mapping[str, Mapping[str, Any]], headings: Mapping[str, list[str]]
) -> dict[str, pd.DataFrame]:
    tables = {}
    for name, columns in headings.items():
        rows = [
            pd.DataFrame(own[name], columns=columns).assign(participant=who)
            for who, own in parts.items()
            if len(own.get(name, ()))
        ]
        tables[name] = pd.concat(rows or [pd.DataFrame()]).reindex(
            columns=["participant", *columns]
        )
    return tables


def _own(record: Mapping[str, Any], auc: float) -> dict[str, Any]:
    judged = {name: Auc(**fields) for name, fields in record["controls"].items()}
    controls = [judged[name].value if name in judged else np.nan for name in CONTROLS]
    own = {
        "checks": [[record["trained_on"], auc, *controls, "; ".join(flags(auc, judged))]],
        "evoked": record.get("evoked", ()),
        "topographies": record.get("topographies", ()),
        "learning_curve": record["curve"],
        "alignment": record["alignment"],
    }
    if "pattern" in record:
        sites, pattern = record["sites"], record["pattern"]
        own["patterns"] = [
            (name, *sites[name], w) for name, w in zip(sites, pattern["map"], strict=True)
        ]
        own["time_courses"] = np.column_stack([(np.arange(BINS) + 0.5) / BINS, pattern["course"]])
    return own
