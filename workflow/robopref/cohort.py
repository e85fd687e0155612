"""Who is in the analysis, and the one table of pairwise preferences that all feedback becomes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from robopref.arrays import Ints
from robopref.names import ANONYMOUS, fold, natural
from robopref.problems import some
from robopref.status import FAILED, INCLUDED

PREFERENCE = ["participant", "block", "decoder", "feedback", "item_a", "item_b", "p_a"]
PREDICTION = [
    "participant",
    "decoder",
    "feedback",
    "block",
    "comparison",
    "p_agree",
    "truth",
    "fold",
    "trained_on",
]
QUALITY = ["participant", "channels", "statements", "observations", "bad_fraction", "note"]
HEADLINE_DECODER = "ensemble"

Record = Mapping[str, Any]


def participants(stock: Record, decoded: Sequence[Record]) -> pd.DataFrame:
    """Everyone's status. Whoever is not included is left out of every result."""
    statuses = {who: (INCLUDED, "") for who in stock["found"] if who != ANONYMOUS}
    statuses |= {one["participant"]: tuple(one["status"].values()) for one in decoded}
    for who, reasons in stock["findings"]["failures"].items():
        statuses[who] = FAILED, some(reasons, 3, " ")
    rows = [(who, *statuses[who]) for who in sorted(statuses, key=natural)]
    return pd.DataFrame(rows, columns=["participant", "status", "reason"], dtype="str")


def included(statuses: pd.DataFrame) -> set[str]:
    """The participants whose data is used."""
    return set(statuses.loc[statuses["status"] == INCLUDED, "participant"])


def data_quality(decoded: Sequence[Record]) -> pd.DataFrame:
    """Channels, windows and artifacts of everyone whose recordings could be cut."""
    rows = [
        {"participant": one["participant"], **one["quality"]} for one in decoded if one["quality"]
    ]
    return pd.DataFrame(rows, columns=QUALITY)


def eeg_feedback(stock: Record, decoded: Sequence[Record], people: set[str]) -> pd.DataFrame:
    """Every comparison once for each decoder and kind of feedback, the button among them."""
    parts = [pd.DataFrame(columns=[*PREDICTION, "better", "worse"])]
    for one in decoded:
        if one["participant"] in people:
            table = one["comparisons"].assign(participant=one["participant"])
            for decoder, kinds in one["p_agree"].items():
                own = table.assign(trained_on=one["trained_on"] if decoder == "ensemble" else "own")
                parts += [
                    own.assign(decoder=decoder, feedback=k, p_agree=p) for k, p in kinds.items()
                ]
            # A button can only be scored against a target: otherwise it is the truth itself.
            button = {"p_agree": table["agreed"], "truth": table["correct"]}
            parts.append(table.assign(decoder="", feedback="button", trained_on="", **button))
    feedback = pd.concat(parts[1:] or parts, ignore_index=True).dropna(subset="p_agree")
    return _respelt(feedback, stock, "better", "worse")


def predictions(feedback: pd.DataFrame) -> pd.DataFrame:
    """The decoders' outputs, and the buttons that have a target to be scored against."""
    scored = (feedback["feedback"] != "button") | feedback["truth"].notna()
    return feedback.loc[scored, PREDICTION]


def preferences(stock: Record, feedback: pd.DataFrame, people: set[str]) -> pd.DataFrame:
    """Who prefers item_a to item_b with which probability, by every kind of feedback."""
    from_eeg = feedback[feedback["better"] != ""]
    from_eeg = from_eeg.rename(columns={"better": "item_a", "worse": "item_b", "p_agree": "p_a"})
    answers = stock["answers"][stock["answers"]["participant"].isin(people | {ANONYMOUS})]
    answers = _respelt(answers, stock, "item_a", "item_b").assign(decoder="", feedback="answer")
    table = pd.concat([from_eeg[PREFERENCE], answers[PREFERENCE]], ignore_index=True)
    table = table.astype(dict.fromkeys(PREFERENCE, "str") | {"p_a": float})
    order = np.lexsort([natural_ranks(table[column]) for column in ("block", "participant")])
    return table.iloc[order].reset_index(drop=True)


def candidates(stock: Record, preferred: pd.DataFrame) -> dict[str, list[str]]:
    """Each compared block's items: those compared in it, and those listed for it."""
    parts = [
        preferred[["block", side]].rename(columns={side: "item"}) for side in ("item_a", "item_b")
    ]
    listed = _respelt(stock["listed"], stock, "item")
    items = pd.concat([*parts, listed]).drop_duplicates().groupby("block")["item"]
    blocks = sorted(preferred["block"].unique(), key=natural)
    return {block: sorted(items.get_group(block), key=natural) for block in blocks}


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the default decoder, and those that no decoder made."""
    return table[table["decoder"].isin(["", HEADLINE_DECODER])]


def respondents(participants: pd.Series) -> tuple[Ints, Any]:
    """Each row's person as a number, and the names. Every anonymous answer is its own person."""
    numbers, names = pd.factorize(participants.mask(participants == ANONYMOUS))
    anonymous = numbers < 0
    numbers[anonymous] = len(names) + np.arange(anonymous.sum())
    return numbers, np.array([*names, *[ANONYMOUS] * anonymous.sum()], dtype=object)


def _respelt(table: pd.DataFrame, stock: Record, *item_columns: str) -> pd.DataFrame:
    shown: dict[str, Any] = {"block": stock["blocks"]} | dict.fromkeys(item_columns, stock["items"])
    return table.assign(
        **{
            column: table[column].map({n: names.get(fold(n), n) for n in table[column].unique()})
            for column, names in shown.items()
        }
    )


def natural_ranks(names: pd.Series) -> Any:
    """Each name's place among the distinct ones in natural order, as a key to sort by."""
    return pd.Index(sorted(names.unique(), key=natural)).get_indexer(names)
