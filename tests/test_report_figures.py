"""Figures and tables that could hide someone, or mislead, on awkward data."""

import numpy as np
import pandas as pd
import pytest

from robopref.core.tables import decoding
from robopref.eeg.averages import averages
from robopref.io import store
from robopref.report import style
from robopref.report.decoding.figures import learning_figures
from robopref.report.decoding.text import decoding_tables
from robopref.report.drawing import draw
from robopref.report.people import sheet
from robopref.report.people.figures import quality_figures
from robopref.report.results import Results

LIMITS = {"repair": False, "peak_to_peak_uv": 100, "max_bad_fraction": 1}


def decoded(**tables):
    """Results with these tables about single people, and their averages."""
    empty = Results({})
    own = {schema.key: empty[schema.name] for schema in decoding.TABLES}
    own |= {key: table.reindex(columns=own[key].columns) for key, table in tables.items()}
    own |= averages(own)
    return Results({s.name: own[s.key] for s in decoding.TABLES})


def test_one_huge_spectrum_hides_nobody():
    hz, sizes = np.arange(1.0, 50), {"a": 1, "b": 3, "huge": 1e12}
    spectra = pd.concat(
        pd.DataFrame({"participant": who, "hz": hz, "power": size / hz})
        for who, size in sizes.items()
    )
    quality = pd.DataFrame({"participant": list(sizes), "bad_fraction": 0.0})
    (picture,) = quality_figures(decoded(spectra=spectra, quality=quality), LIMITS)
    low, high = (axes := picture.figure.axes[1]).get_ylim()
    assert len(axes.lines) == 3
    assert all(low < line.get_ydata().min() < line.get_ydata().max() < high for line in axes.lines)


def test_decoders_are_compared_by_balanced_accuracy():
    """With classes of 1 to 8, always naming the larger is right 89% of the time."""
    scores = pd.DataFrame(
        {"decoder": ["ensemble", "xdawn"], "accuracy": [0.8, 0.89], "balanced_accuracy": [0.8, 0.5]}
    ).assign(participant="a", feedback="statement", auc=0.7, p_value=0.5, n=90)
    shown = [t for t in decoding_tables(decoded(scores=scores)) if "Decoder" in t.headings]
    assert len(shown) == 2
    for table in shown:
        assert "Accuracy" not in table.headings
        column = table.headings.index("Balanced accuracy")
        assert [row[column] for row in table.rows] == ["0.800", "0.500"]


@pytest.mark.parametrize("lacking", [False, True])
def test_the_learning_curve_says_whom_it_leaves_out(lacking):
    common = {"decoder": "ensemble", "auc": 0.7}
    curve = pd.DataFrame({"participant": ["a", "a", "few", "few"], "share": [0.5, 1] * 2})
    curve = curve.assign(trials=20, **common).drop([2] * lacking)
    scores = pd.DataFrame({"participant": ["a", "few"], "feedback": "statement", **common})
    (picture,) = learning_figures(decoded(learning_curve=curve, scores=scores))
    assert ("leaves out few," in picture.caption) == lacking


@pytest.mark.parametrize("most", [8, 10, 16, 22])
@pytest.mark.parametrize(
    "names",
    [
        [f"kitchen_handover_{speed}_speed_variant_v2" for speed in ("slow", "fast", "very_fast")],
        [f"2027-lab-P{number:02}-session1" for number in range(1, 13)],
        ["x" * 30 + middle + "x" * 30 for middle in "abc"],
        ["a_b_c_" + "long" * 9, "a_c_b_" + "long" * 9, "short"],
        [f"{room}_handover_{how}_speed_variant_v2" for room in "AB" for how in ("slow", "fast")],
    ],
)
def test_shortened_labels_differ_and_fit(names, most):
    labels = style.labels(names, most)
    assert list(labels) == names
    assert len(set(labels.values())) == len(names)
    assert max(map(len, labels.values())) <= most


@pytest.mark.parametrize("processes", [1, 2])
def test_only_changed_sheets_are_redrawn_and_none_outlasts_its_person(tmp_path, processes):
    def drawn(**statements):
        people = pd.DataFrame({"participant": list(statements), "status": "included"})
        quality = people.assign(statements=statements.values(), observations=0, channels=1)
        channels = people.assign(channel="Cz", note="", bad_fraction=0.0)
        results = decoded(quality=quality.assign(bad_fraction=0, repaired=0), channels=channels)
        results.tables["participants"] = people
        tasks = [sheet.sheet_task(results, who, LIMITS) for who in statements]
        with store.disk_cache(tmp_path) as cached:
            figures = [figure.svg for (figure,) in draw(tasks, False, processes, cached)]
        return figures, {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}

    first, before = drawn(same=10, changed=10, withdrawn=10)
    second, after = drawn(same=10, changed=11, added=10)
    assert second[0] == first[0]
    assert "11 statements" in second[1]
    assert (len(after), len(before.items() & after.items())) == (3, 1)
    assert not any(b"withdrawn" in path.read_bytes() for path in after)
