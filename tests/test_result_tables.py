"""Tables are held to their declarations, and typed values come back from the store."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import robopref
from robopref.core.frames import SchemaError, TableSet, conform, stack_all
from robopref.core.status import Outcome, Status
from robopref.core.tables import group, ranking
from robopref.io import store, tsv
from robopref.report.results import Results

TRUST = pd.DataFrame(
    {"participant": ["007", "NA"], "trust": [50, None], "answered": [2, 0], "unanswered": [0, 2]}
)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (TRUST.rename(columns={"trust": "trsut"}), "no column 'trsut'. Did you mean 'trust'?"),
        (TRUST.drop(columns="answered"), "lacks the column 'answered'"),
        (TRUST.assign(trust="high"), "other than numbers"),
        (TRUST.assign(answered=0.5), "other than whole numbers"),
        (TRUST.head(0).assign(extra=1), "no column 'extra'"),
    ],
)
def test_a_frame_that_breaks_its_declaration_is_not_written(tmp_path, frame, words):
    with pytest.raises(SchemaError, match=words):
        tsv.write_tables({"trust": tmp_path / "t.tsv"}, [group.TRUST], {"trust": frame})
    assert not list(tmp_path.iterdir())


def test_numbered_columns_follow_the_dimensions():
    rows = pd.DataFrame({"x2": [1.0], "item": "a", "x1": 2.0, "block": "b"})
    assert list(conform(group.SPACE, rows)) == ["block", "item", "x1", "x2"]
    assert conform(group.SPACE, rows, axes=3)["x3"].isna().all()
    for wrong in ("x", "x0", "x4", "y1"):
        with pytest.raises(SchemaError):
            conform(group.SPACE, rows.assign(**{wrong: 0.0}))


def test_a_mistyped_table_raises_everywhere(tmp_path):
    tsv.write_tables({"trust": tmp_path / "group/trust.tsv"}, [group.TRUST], {"trust": TRUST})
    results = robopref.read_results(tmp_path)
    assert list(results) == ["group/trust"]
    assert results["group/trust"]["participant"].tolist() == ["007", "NA"]
    assert results["group/trust"].dtypes.iloc[1:].tolist() == [float, int, int]
    for tables in (results, Results(results)):
        with pytest.raises(KeyError, match="Did you mean 'group/trust'"):
            tables["group/trsut"]
    with pytest.raises(KeyError, match="gives it no data"):
        results["ranking/ranks"]
    assert list(Results(results)["ranking/ranks"]) == list(ranking.RANKS.columns)
    with pytest.raises(SchemaError, match="no table 'trsut'"):
        stack_all([group.TRUST], [("trsut", TRUST)])
    with pytest.raises(SchemaError, match="not made"):
        tsv.write_tables({}, [group.TRUST], {})
    with pytest.raises(AttributeError):
        _ = TableSet(([group.TRUST], dict)).trsut
    with pytest.raises(robopref.InputError, match="no result tables"):
        robopref.read_results(tmp_path / "group")


@dataclass(frozen=True)
class Inner:
    held: tuple[int, ...]
    values: np.ndarray | None = None


@dataclass(frozen=True)
class Outer:
    parts: dict[str, list[Inner]]
    table: pd.DataFrame


def test_nested_typed_values_come_back_from_the_store(tmp_path):
    value = Outer({"a": [Inner((1, 2), np.arange(3.0)), Inner(())]}, TRUST)
    store.save(tmp_path / "v.npz", [Outcome("1", Status(), value), Outcome("2", Status("failed"))])
    good, failed = store.load(tmp_path / "v.npz", list[Outcome[Outer]])
    assert failed == Outcome("2", Status("failed"))
    first, second = good.value.parts["a"]
    assert (first.held, first.values.tolist(), second) == ((1, 2), [0, 1, 2], Inner(()))
    pd.testing.assert_frame_equal(good.value.table, TRUST)
