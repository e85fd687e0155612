"""Features of cars, hesitant arms and groups of robots, against closed forms."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import reports
import robopref
import stages
from lab import put
from robopref.core.items import path_distance
from robopref.trajectories.measure import measure, trajectory_features
from robopref.trajectories.tables import stimulus_tables

T = np.arange(401) / 50


def smooth_step(phase):
    phase = np.clip(phase, 0, 1)
    return phase**3 * (10 - 15 * phase + 6 * phase**2)


def assert_near(features, expected, **tolerance):
    assert {name: features[name] for name in expected} == pytest.approx(expected, **tolerance)


def noisy(table, deviation, seed=0):
    noise = np.random.default_rng(seed).normal(0, deviation, (len(table), 2))
    return table.assign(x=table["x"] + noise[:, 0], y=table["y"] + noise[:, 1])


@pytest.mark.parametrize("noise", [0, 0.03])
def test_a_car_that_cruises_and_brakes(noise):
    """It keeps 10 m/s for 4 s, and then loses 2 m/s each second."""
    car = pd.DataFrame({"t": T, "x": 10 * T - (T - 4).clip(0) ** 2, "y": 0})
    features = trajectory_features(noisy(car, noise))
    expected = {"peak braking": 2, "starting speed": 10, "mean speed": 8, "path length": 64}
    assert_near(features, expected | {"duration": 8}, rel=0.04)
    assert_near(features, {"peak acceleration": 0, "number of stops": 0, "detour": 0}, abs=0.1)
    assert features["peak curvature"] <= noise / 2
    assert not [name for name in features if "reach" in name]


def test_a_car_with_wheel_joints_has_no_reach():
    features = trajectory_features(pd.DataFrame({"t": T, "x": T, "y": 0, "left_wheel_joint": T}))
    assert features["mean joint speed"] == pytest.approx(1)
    assert not [name for name in features if "reach" in name]


@pytest.mark.parametrize("noise", [0, 0.002])
def test_a_circle_has_its_curvature_at_any_speed(noise):
    angle = 3 * smooth_step(T / 8)
    circle = pd.DataFrame({"t": T, "x": 2 * np.cos(angle), "y": 2 * np.sin(angle)})
    expected = {"mean curvature": 0.5, "peak curvature": 0.5, "total turning": 3}
    expected["peak sideways acceleration"] = 2 * (3 * 1.875 / 8) ** 2
    assert_near(trajectory_features(noisy(circle, noise)), expected, rel=0.06)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("stops", [0, 1, 2, 30])
def test_stops_are_counted_and_timed_through_noise(stops, seed):
    """Legs of 2 s, with 3 s between them. Each spends a sixth of its time below the threshold."""
    t = np.arange(0, 5 * stops + 2, 0.02)
    x = sum(smooth_step((t - 5 * leg) / 2) for leg in range(stops + 1)) + 0.0
    features = trajectory_features(noisy(pd.DataFrame({"t": t, "x": x, "y": 0}), 0.002, seed))
    assert features["number of stops"] == stops
    assert features["time stopped on the way"] == pytest.approx(3.35 * stops, rel=0.05)


def reach(wait=0, bend=0.0):
    t = np.arange(50 * (wait + 4) + 1) / 50
    x = smooth_step((t - wait) / 4)
    return pd.DataFrame({"t": t, "x": x, "y": bend * np.sin(np.pi * x), "z": 0.2})


def test_waiting_changes_only_its_own_feature():
    prompt, hesitant = (trajectory_features(reach(wait, 0.1)) for wait in (0, 3))
    assert prompt.pop("waiting before the motion") == 0
    assert hesitant.pop("waiting before the motion") == pytest.approx(3, abs=0.1)
    assert hesitant == pytest.approx(prompt, rel=1e-4, abs=1e-6)


def test_people_who_mind_waiting_are_understood():
    waits = {f"w{wait}b{bend}": wait for wait in range(4) for bend in range(3)}
    paths = {item: reach(wait, int(item[-1]) / 10) for item, wait in waits.items()}
    judged = [item for item in waits if item not in ("w0b2", "w3b0")]
    rows = [(who, a, b, a) for who in "pq" for a in judged for b in judged if waits[a] < waits[b]]
    answers = pd.DataFrame(rows, columns=["participant", "item_a", "item_b", "choice"])
    cares = robopref.rank(answers, trajectories=paths).cares.iloc[0]
    assert (cares["feature"], cares["prefers"]) == ("waiting before the motion", "less")


@pytest.mark.parametrize("noise", [0, 0.002])
def test_a_parked_robot_has_no_turns_and_no_stops(noise):
    features = trajectory_features(noisy(pd.DataFrame({"t": T, "x": 1.0, "y": 2.0}), noise))
    assert np.isfinite(list(features.values())).all()
    assert_near(features, {"peak speed": 0, "peak curvature": 0, "number of stops": 0})


def test_clearance_on_a_floor_plan_and_a_table_at_zero():
    scene = {"table": 0, "goal": [1, 3], "objects": {"post": {"position": [0.5, 1], "radius": 0.2}}}
    expected = {"least distance to any object": 0.8, "final distance to the goal": 3}
    expected["least height above the table"] = 0.2
    assert_near(trajectory_features(reach(), scene), expected, rel=1e-3)


def team(places):
    """From complex places (robots, times)."""
    robots = [
        pd.DataFrame({"t": T, "robot": n, "x": z.real, "y": z.imag}) for n, z in enumerate(places)
    ]
    return pd.concat(robots)


def test_a_line_a_mill_and_a_bursting_ring():
    corners = 1j ** np.arange(4)[:, None]
    line = trajectory_features(team(T + 2j * np.arange(4)[:, None]))
    expected = {"mean spacing": 2, "alignment": 1, "circling": 0, "change of the formation": 0}
    assert_near(line, expected | {"elongation of the formation": 1, "mean speed": 1}, abs=1e-3)

    mill = trajectory_features(team(corners * np.exp(0.5j * T)))
    expected = {"least spacing": 2**0.5, "alignment": 0, "circling": 1, "mean spread": 1}
    assert_near(mill, expected | {"elongation of the formation": 0, "mean speed": 0.5}, abs=1e-3)

    burst = trajectory_features(places := team(corners * (1 + T)))
    gaps = (4 * 2**0.5 + 2 * 2) / 6
    expected = {"growth of the spread": 8, "change of the formation": gaps * 8 / 12**0.5}
    assert_near(burst, expected | {"circling": 0, "speed of the group's centre": 0}, rel=0.02)
    assert trajectory_features(places.assign(robot=-places["robot"])) == pytest.approx(burst)


def test_the_distance_between_teams(tmp_path):
    for item, gaps in {"a": [0, 2], "b": [0.3, 1.7]}.items():
        put(tmp_path, f"stimuli/trajectories/{item}.csv", team(T + 1j * np.c_[gaps]))
    assert path_distance(*stages.stimuli(tmp_path)[0].paths.values()) == pytest.approx(0.3)
    put(tmp_path, "stimuli/trajectories/c.csv", team(T + 1j * np.c_[[1, 2, 3]]))
    paths = stages.stimuli(tmp_path)[0].paths
    assert path_distance(paths["a"], paths["c"]) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("scenes", [2, 20])
def test_the_feature_table_has_each_item_in_its_own_scene(tmp_path, scenes):
    rows = ["block,item,role,scene"]
    for n in range(scenes):
        put(tmp_path, f"stimuli/trajectories/P{n}.csv", reach()[::10])
        put(tmp_path, f"stimuli/scenes/s{n}.yaml", {"goal": [1, n, 0.2]})
        rows.append(f"b{n},p{n},candidate,S{n}")
    put(tmp_path, "stimuli/blocks.csv", "\n".join(rows))
    put(tmp_path, "stimuli/features.csv", "item,cost,duration\np1,5,6\nsketch,7,8\n")
    stimuli, timings = measure(read := stages.read(tmp_path))
    table = stimulus_tables(read, stimuli, timings)["features"].set_index("item")
    assert list(table.index) == [*(f"P{n}" for n in range(scenes)), "sketch"]
    assert table.loc["P1", ["scene", "cost", "duration (features.csv)"]].tolist() == ["S1", 5, 6]
    np.testing.assert_allclose(table["final distance to the goal"][:-1], range(scenes), atol=0.01)
    alone = trajectory_features(reach()[::10], tmp_path / "stimuli/scenes/s1.yaml")
    assert table.loc["P1", list(alone)].tolist() == pytest.approx(list(alone.values()), abs=1e-6)
    assert sum(map(len, stimuli.motion.values())) <= 3 * scenes


@pytest.mark.parametrize(
    ("place", "titles"),
    [
        (lambda x: {"y": 0, "z": 0}, {"Position", "Speed"}),
        (lambda x: {"y": x**2}, {"From above", "Speed"}),
        (lambda x: {"y": x**2, "z": x}, {"From above", "From the side", "Speed"}),
    ],
)
def test_the_figure_shows_the_views_in_which_paths_differ(tmp_path, place, titles):
    for item, speed in {"slow": 0.5, "fast": 1}.items():
        path = pd.DataFrame({"t": T / speed, "x": T} | place(T / 2))
        put(tmp_path / "study", f"stimuli/trajectories/{item}.csv", path)
    put(
        tmp_path / "study",
        "responses/a.csv",
        "participant,item_a,item_b,choice\n1,slow,fast,slow\n",
    )
    reports.report(tmp_path / "study", tmp_path)
    words = set(ElementTree.parse(tmp_path / "figures/paths-all.svg").getroot().itertext())
    assert words & {"Position", "Speed", "From above", "From the side"} == titles
    speeds = stages.table(tmp_path, "figures/paths-all.tsv").groupby("item")["speed"].mean()
    assert speeds["fast"] == pytest.approx(2 * speeds["slow"], rel=0.02)
