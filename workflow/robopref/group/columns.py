"""Points and solutions as the cells of the group's tables."""

from collections.abc import Mapping
from typing import Any

from robopref.core.frames import Tables

DECIMALS = 7  # beyond these lies the solvers' noise


def spell_out(values: Mapping[str, Any]) -> dict[str, Any]:
    """With each "x." that holds a point (q), or points (number, q), as `x1`, `x2`, ..."""
    spelt = {name: value for name, value in values.items() if not name.endswith(".")}
    for name in values.keys() - spelt.keys():
        spelt |= {f"{name[:-1]}{axis}": part for axis, part in enumerate(values[name].T, start=1)}
    return spelt


def rounded(tables: Tables) -> Tables:
    """Without the solvers' noise. The space keeps more digits, as it is their input."""
    return {key: table.round(12 if key == "space" else DECIMALS) for key, table in tables.items()}
