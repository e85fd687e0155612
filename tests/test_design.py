"""The schedule's balance, counted afresh from its rows."""

from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lab
import stages
from robopref.core.errors import InputError
from robopref.design.candidates import PARTS, read_candidates
from robopref.design.schedule import make_schedule


def schedule(items, participants=20, comparisons=9, repeats=0, blocks=1, seed=0):
    candidates = {f"b{b}": [f"{b}-{item}" for item in range(items)] for b in range(blocks)}
    design = {"participants": participants, "comparisons": comparisons, "repeats": repeats}
    rows = pd.DataFrame(make_schedule(candidates, design, seed))
    return rows.assign(pair=[*map(tuple, np.sort(rows[["item_a", "item_b"]]))])


def surplus(yes, by):
    """The largest difference between the numbers of True and False in any group."""
    return (2 * yes - 1).groupby(by).sum().abs().max()


def candidates(folder):
    return read_candidates(stages.found(folder)[0].files(*PARTS), {}).blocks


@pytest.mark.parametrize("seed", range(25))
def test_pairs_are_connected_equally_frequent_and_counterbalanced(seed):
    rng = np.random.default_rng(seed)
    items, people = rng.integers(2, 13), rng.integers(4, 25)
    each = [items - 1, items, 9, 30, 3][seed % 5]
    rows, pairs = schedule(items, people, each, seed=seed), items * (items - 1) // 2
    for _, own in rows.groupby("participant"):
        graph = nx.Graph(list(own["pair"]))
        assert nx.is_connected(graph)
        assert (len(graph), len(graph.edges)) == (min(items, each + 1), min(pairs, each))
        assert own["comparison"].tolist() == [*range(1, each + 1)]
    everyones = nx.Graph(list(rows["pair"]))
    assert nx.is_connected(everyones)
    assert (len(everyones), len(everyones.edges)) == (items, min(pairs, len(rows)))
    assert np.ptp(rows["pair"].value_counts()) <= 1
    assert surplus(rows["item_a"] == rows["pair"].str[0], rows["pair"]) <= 1
    assert surplus(rows["better"] == rows["item_a"], rows["participant"]) <= 1
    assert surplus(rows["better"] == rows["pair"].str[0], rows["pair"]) <= 2  # parity


def test_every_pair_meets_every_place_and_every_block_follows_every_other():
    rows = schedule(4, participants=12, comparisons=6, blocks=4)
    places = pd.crosstab(rows["pair"].astype(str), (rows["comparison"] - 1) % 6)
    assert (places == 2).all(axis=None)
    orders = rows.groupby("participant")["block"].unique()
    assert set(Counter(step for order in orders for step in pairwise(order)).values()) == {3}
    assert surplus(rows["better"] == rows["item_a"], rows["participant"]) == 0


def test_a_repeat_exchanges_the_sides_of_an_earlier_comparison():
    rows = schedule(6, 4, 7, repeats=2, blocks=2).set_index(["participant", "comparison"])
    repeats = rows[rows["repeat_of"] > 0]
    assert len(repeats) == 4 * 2 * 2
    for (who, _), row in repeats.iterrows():
        first = rows.loc[who, row["repeat_of"]]
        assert (first["item_b"], first["item_a"]) == (row["item_a"], row["item_b"])


def test_the_seed_decides():
    assert schedule(6).equals(schedule(6))
    assert not schedule(6).equals(schedule(6, seed=1))


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"participants": 2, "comparisons": 3}, "cannot link its 9 items"),
        ({"repeats": 10}, "10 repeats are more"),
        ({"participants": 10**6}, "the limit is"),
    ],
)
def test_what_cannot_be_scheduled_is_refused(asked, said):
    with pytest.raises(InputError, match=said):
        schedule(9, **asked)


def test_candidates_come_from_blocks_csv_or_else_from_the_files(tmp_path):
    for name in ("Line", "arc", "goal", "zigzag"):
        lab.put(tmp_path, f"stimuli/trajectories/{name}.csv", lab.straight_path(0.1))
    assert candidates(tmp_path) == {"all": ["arc", "goal", "Line", "zigzag"]}
    listing = "block,item,role\nx,goal,target\n"
    lab.put(tmp_path, "stimuli/blocks.csv", listing)
    assert candidates(tmp_path) == {"x": ["arc", "Line", "zigzag"]}
    lab.put(tmp_path, "stimuli/blocks.csv", listing + "X,line,candidate\nx,arc,candidate\n")
    assert candidates(tmp_path) == {"x": ["arc", "Line"]}
    lab.put(tmp_path, "stimuli/blocks.csv", listing + "x,lime,candidate\nx,arc,candidate\n")
    with pytest.raises(InputError, match=r"'lime' has no trajectory.*Did you mean"):
        candidates(tmp_path)
    lab.put(tmp_path, "stimuli/blocks.csv", listing + "x,arc,candidate\n")
    with pytest.raises(InputError, match="has 1 item to compare"):
        candidates(tmp_path)


@pytest.mark.workflow
def test_the_target_writes_the_schedule_and_nothing_else_runs(tmp_path):
    for name in ("007", "=1+1", "arc"):
        lab.put_video(tmp_path / "study", f"stimuli/videos/{name}.mp4")
    lab.put(tmp_path / "study", "study.yaml", {"design": {"participants": 2, "comparisons": 3}})
    output = stages.snakemake(tmp_path, tmp_path / "study", tmp_path / "out", "design")
    assert stages.jobs(output) == {"design": 1}
    assert output.splitlines()[-1] == f"Schedule: {tmp_path}/out/design/schedule.csv"
    rows = pd.read_csv(tmp_path / "out/design/schedule.csv", dtype=str)
    assert list(rows)[:6] == ["participant", "block", "comparison", "item_a", "item_b", "better"]
    assert len(rows) == 6
    assert {*rows["item_a"], *rows["item_b"]} == {"007", "'=1+1", "arc"}
    assert "stimuli/videos/=1+1.mp4" in {*rows["video_a"], *rows["video_b"]}
