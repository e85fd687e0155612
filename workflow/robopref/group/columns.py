"""The columns of the group's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

DECIMALS = 7  # beyond these lies the solvers' noise
# A name that ends in "." stands for one column a dimension, and one in "±" also for its interval.
COLUMNS = {
    "blocks": "block source learnt_from dimensions variance_kept bound note",
    "space": "block item x.",
    "graph": "block feedback item_a item_b n p near_width far_width",
    "edges": "block feedback participant item_a item_b weight miss",
    "people": """block feedback participant region radius x. violation cycles distinctiveness team
        trust team_probability place""",
    "population": """block feedback x. alpha± violation spread± verdict p_value people teams cycles
        centre_x. centre_gap reference_x. shared_x. sharing bounded within_alpha within_2alpha
        expected_within_alpha expected_within_2alpha trust_people trust_rho±
        least_trust most_trust""",
    "validation": "block feedback predictor people answers share± lead±",
    "teams": "block feedback team people x. deviation lapse item wins trust",
    "proposal": "block feedback people x. likeness cohort_likeness item wins trust",
    "agreement": "block feedback participant gap gap_others same_order same_order_others",
    "agreement_summary": "feedback people gap± gap_others± same_order± same_order_others±",
}


def headings(table: str, dimensions: int) -> list[str]:
    """A table's columns, spelt out for a space of so many dimensions."""
    found: list[str] = []
    for name in COLUMNS[table].split():
        ends = {".": range(1, dimensions + 1), "±": ("", "_low", "_high")}.get(name[-1])
        found += [name] if ends is None else [f"{name[:-1]}{end}" for end in ends]
    return found


def spell_out(values: Mapping[str, Any]) -> dict[str, Any]:
    """With each "x." that holds a point (q), or points (number, q), as `x1`, `x2`, ..."""
    spelt = {name: value for name, value in values.items() if not name.endswith(".")}
    for name in values.keys() - spelt.keys():
        spelt |= {f"{name[:-1]}{axis}": part for axis, part in enumerate(values[name].T, start=1)}
    return spelt


def stack(parts: Mapping[str, Sequence[pd.DataFrame]], dimensions: int) -> dict[str, pd.DataFrame]:
    """Every table, from its parts. One without any has its headings alone."""
    return {
        name: pd.concat([pd.DataFrame(), *parts.get(name, [])], ignore_index=True)
        .reindex(columns=headings(name, dimensions))
        .round(12 if name == "space" else DECIMALS)
        for name in COLUMNS
    }
