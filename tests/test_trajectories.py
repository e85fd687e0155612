"""Reading trajectories, the distance between them, and their features."""

import numpy as np
import pandas as pd
import pytest

import stages
from lab import put, straight_path
from robopref.core.items import path_distance

EPOCH = 1_700_000_000
WAITS = ("waiting before the motion", "waiting after the motion")
QUATERNION = {"qw": 1.0, "qx": 0.0, "qy": 0.0, "qz": 0.0}


def measured(folder, **files):
    for name, content in files.items():
        put(folder, f"stimuli/trajectories/{name}.csv", content)
    return stages.stimuli(folder)


def assert_same(folder, millimetres, share, **files):
    path = straight_path(0.1)
    stimuli, timings = measured(
        folder, clean=path.assign(**QUATERNION, q1=path["t"], q2=-(path["t"] ** 2)), **files
    )
    assert set(stimuli.paths) == {"clean", "a"}
    assert path_distance(stimuli.paths["a"], stimuli.paths["clean"]) < millimetres / 1000
    features = stimuli.motion[""]
    for name in features["a"].keys() - {"peak squared jerk", *WAITS}:
        assert features["a"][name] == pytest.approx(
            features["clean"][name], rel=share, abs=millimetres / 500
        ), name
    return features["a"], timings.set_index("item")


def test_distances_in_closed_form(tmp_path):
    def line(times, y):
        return pd.DataFrame({"t": times, "x": np.linspace(0, 1, len(times)), "y": y, "z": 0})

    files = {
        "base": line([0, 5], 0),
        "parallel": line(np.linspace(3, 4, 50), 0.2),
        "fan": line([0, 1, 2], [0, 0.15, 0.3]),
    }
    paths = measured(tmp_path, **files)[0].paths
    assert path_distance(paths["base"], paths["parallel"]) == pytest.approx(0.2, abs=1e-6)
    assert path_distance(paths["base"], paths["fan"]) == pytest.approx(0.15, abs=1e-4)


def test_features_in_closed_form(tmp_path):
    """A circle of radius r at angular speed w has speed rw, acceleration rw² and jerk rw³."""
    t = np.linspace(0, 3, 301)
    circle = pd.DataFrame(
        {"t": t, "x": 0.5 * np.cos(1.5 * t), "y": 0.5 * np.sin(1.5 * t), "z": 0.3}
    )
    circle = circle.assign(qw=np.cos(t / 20), qx=np.sin(t / 20), qy=0, qz=0, q1=2 * t, q2=0)
    put(tmp_path, "stimuli/blocks.csv", "item,role,scene\na,candidate,Desk\n")
    objects = [
        {"name": "ball", "position": [0, 0, 0.3], "radius": 0.1},
        {"name": "slab", "position": [0, 0, 0], "size": [2, 2, 0.1]},
    ]
    put(
        tmp_path,
        "stimuli/scenes/desk.yaml",
        {"table": -0.1, "goal": [0, 0, 0.3], "objects": objects},
    )
    features = measured(tmp_path, a=circle)[0].motion["desk"]["a"]
    expected = {
        "mean squared velocity": (0.5 * 1.5) ** 2,
        "mean squared acceleration": (0.5 * 1.5**2) ** 2,
        "mean squared jerk": (0.5 * 1.5**3) ** 2,
        "mean joint speed": 1,
        "peak joint speed": 2,
        "mean angle of joint 1, middle third": 3,
        "peak tilt, last third": 0.3,
        "peak reach, first third": 0.5,
        "least height above the table, first third": 0.4,
        "mean distance to the goal, last third": 0.5,
        "least distance to ball, middle third": 0.4,
        "least distance to any object, middle third": 0.25,
    }
    assert {name: features[name] for name in expected} == pytest.approx(expected, rel=0.015)


def test_uneven_and_repeated_stamps_in_epoch_seconds(tmp_path):
    path = straight_path(0.1, rate=300)
    path = path.iloc[
        np.sort(np.r_[0, np.random.default_rng(0).integers(len(path), size=500), len(path) - 1])
    ]
    assert_same(tmp_path, 0.2, 0.02, a=path.assign(t=path["t"] + EPOCH))


@pytest.mark.parametrize("jitter", [0, 3e-4])
def test_idle_time_and_jitter(tmp_path, jitter):
    path = straight_path(0.1)
    idle = pd.concat([path.iloc[[0] * 200], path, path.iloc[[-1] * 350]])
    idle["t"] = np.arange(len(idle)) / 100
    idle[["x", "y", "z"]] += np.random.default_rng(0).normal(0, jitter, (len(idle), 3))
    _, timings = assert_same(tmp_path, 3 if jitter else 0.3, 0.5 if jitter else 0.02, a=idle)
    assert (timings.loc["a"] - timings.loc["clean"]).tolist() == pytest.approx(
        [0, 2, 3.5], abs=0.06
    )


def test_rostopic_echo_with_pose_and_joints_in_two_files(tmp_path):
    path = straight_path(0.1)
    stamps = {
        "%time": EPOCH * 10**9 + (path["t"] * 1e9).round().astype(int),
        "field.header.stamp": 0,
        "field.header.frame_id": "base",
    }
    pose = {f"field.pose.position.{axis}": path[axis] for axis in "xyz"}
    pose |= {
        f"field.pose.orientation.{axis}": (-1) ** np.arange(len(path)) * (axis == "w")
        for axis in "xyzw"
    }
    joints = {
        "field.name0": "j1",
        "field.position0": path["t"],
        "field.position1": -(path["t"] ** 2),
        "field.velocity0": 9,
    }
    features, _ = assert_same(
        tmp_path,
        0.01,
        1e-3,
        a_pose=pd.DataFrame(stamps | pose),
        a_joint_states=pd.DataFrame(stamps | joints)[::2],
    )
    assert {"mean joint speed", "peak tilt, last third"} <= features.keys()


def test_plotjuggler_with_topics_interleaved(tmp_path):
    path = straight_path(0.1)
    pose = pd.DataFrame(
        {"__time": EPOCH + path["t"]}
        | {f"/ee_pose/pose/position/{axis}": path[axis] for axis in "xyz"}
    )
    joints = pd.DataFrame(
        {
            "__time": EPOCH + path["t"] + 1e-4,
            "/joint_states/joint1/position": path["t"],
            "/joint_states/joint1/effort": 5,
            "/joint_states/header/seq": 7,
            "/joint_states/joint2/position": -(path["t"] ** 2),
        }
    )
    features, _ = assert_same(
        tmp_path, 0.01, 1e-3, a=pd.concat([pose, joints]).sort_values("__time")
    )
    assert "mean angle of joint 2, first third" in features
    assert not [name for name in features if "seq" in name]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda path: path * [1, 1000, 1000, 1000], "Is it in mm or cm?"),
        (lambda path: path * [1, 100, 100, 100], "Is it in mm or cm?"),
        (lambda path: path * [1000, 1, 1, 1], "Are the times in ms?"),
        (lambda path: path.drop(columns="y"), "has x, z but no y"),
        (lambda path: path[:1], "fewer than two"),
        (
            lambda path: path.assign(y=path["y"].mask(path.index == 7)),
            "line 9: lacks part of the position",
        ),
    ],
)
def test_a_faulty_file_is_named(tmp_path, change, words):
    put(tmp_path, "stimuli/trajectories/good.csv", straight_path(0.1, seconds=3))
    put(tmp_path, "stimuli/trajectories/odd.csv", change(straight_path(0.2, seconds=3)))
    (message,) = stages.checked(tmp_path).findings.blockers
    assert message.startswith("stimuli/trajectories/odd.csv")
    assert words in message


def test_a_target_for_one_person_overrides_everyones(tmp_path):
    put(
        tmp_path,
        "stimuli/blocks.csv",
        "block,item,role,participant\nB,a,target,\nB,c,Target,sub-02\n",
    )
    stimuli, _ = measured(tmp_path, a=straight_path(0), c=straight_path(0.2))
    assert [stimuli.distances(who, "b", ["A", "C"]).argmin() for who in ("01", "02")] == [0, 1]
    assert stimuli.distances("01", "another", ["a", "c"]) is None


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (
            "blocks.csv",
            "item,role\na,traget\n",
            "line 2: the role 'traget' is unknown. Did you mean 'target'?",
        ),
        (
            "blocks.csv",
            "item,role\na,target\nb,target\n",
            "line 3: block 'all' already has the target 'a'",
        ),
        ("blocks.csv", "item,role,scene\na,target,desk\n", "Add stimuli/scenes/desk.yaml"),
        ("scenes/desk.yaml", "goal: [1]\n", "goal: cannot be read"),
        ("scenes/desk.yaml", "1: 2\n", "the key '1' is unknown"),
        ("scenes/desk.yaml", "objects: 5\n", "objects: is no list"),
        ("scenes/desk.yaml", "objects: {a: {position: [0, 0], radius: -1}}", "a negative size"),
        ("scenes/desk.yaml", "object: []\n", "Did you mean 'objects'?"),
        ("features.csv", "item,u\na,1\nA,2\n", "line 3: describes 'A' a second time"),
    ],
)
def test_faulty_stimulus_files_are_named(tmp_path, name, content, words):
    put(tmp_path, f"stimuli/{name}", content)
    assert words in stages.problems(tmp_path)


def test_a_doubt_about_the_stimuli_does_not_stop_a_study_of_them_alone(tmp_path):
    for item, joints in (("a", ["q1"]), ("b", ["q1", "q2"])):
        path = straight_path().assign(**dict.fromkeys(joints, 0.5))
        put(tmp_path, f"stimuli/trajectories/{item}.csv", path)
    findings = stages.checked(tmp_path).findings
    assert "different joints" in findings.doubts[0]
    assert not findings.blockers
