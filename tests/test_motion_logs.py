"""Frames, topics, joints and robots in tables and ROS bags."""

import numpy as np
import pandas as pd
import pytest
import yaml
from rosbags.rosbag1 import Writer as Writer1
from rosbags.rosbag2 import StoragePlugin
from rosbags.rosbag2 import Writer as Writer2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import stages
from lab import put
from robopref.core.errors import InputError
from robopref.study.trajectories import as_trajectory

T = np.arange(41) / 20
X, Y = 0.2 * T, 0.05 * T**2
NS = 1_700_000_000 * 10**9 + (T * 1e9).round().astype(int)
FOLDER = "stimuli/trajectories"


def read(folder, content=None, **wanted):
    if content is not None:
        put(folder, f"{FOLDER}/a.csv", content)
    return stages.read(folder, trajectories=wanted).trajectories["a"]


def assert_path(trajectory, *columns):
    signal = trajectory.position
    np.testing.assert_allclose(signal.times - signal.times[0], T, atol=1e-5)
    np.testing.assert_allclose(signal.values.T, np.broadcast_arrays(T, *columns)[1:], atol=1e-6)


def cured(folder):
    """The trajectory, with the setting that the check's message offers."""
    cure = stages.problems(folder).split("`")[1]
    return read(folder, **yaml.safe_load(cure)["trajectories"])


def account(folder, **settings):
    return " ".join(stages.checked(folder, **settings).findings.understood)


@pytest.mark.parametrize(
    "columns",
    [
        {"t": T, "x": X, "y": Y},
        {"Time (ms)": 1000 * T, "X [mm]": 1000 * X, "Y [cm]": 100 * Y, "z": np.nan},
        {"%time": NS, "field.x": X, "field.y": Y, "field.z": 0},
        {"timestamp": T, "ee_x": X, "ee_y": Y, "vel_x": 9, "vel_y": 9, "x_dot": 9, "y_dot": 9},
        {"t": T, "id": range(41), "frame": range(41), "pos_x": X, "pos_y": Y, "vx": 9, "vy": 9},
        {"t": T, "x": X, "y": Y, "goal_x": 9, "goal_y": 9},
        {"t": T, "x": X, "y": Y, "tx": 9, "ty": 9, "tz": 9, "joint_mode": "on"},
        {"t": T, "/current_vel_ctl/pose/position/x": X, "/current_vel_ctl/pose/position/y": Y},
        {"t": T, "x": X, "y": Y, "qw": 0, "qx": 0, "qy": 0, "qz": 0},
        {"#timestamp": T, "tx": X, "ty": Y},
        {
            "log_time": NS + np.arange(41) ** 5,
            "header.stamp.sec": NS // 10**9,
            "header.stamp.nanosec": NS % 10**9,
            "pose.pose.position.x": X,
            "pose.pose.position.y": Y,
            "twist.twist.linear.x": 9,
            "twist.twist.linear.y": 9,
        },
        {"__time": T**2, "/p/header/stamp": T, "/p/pose/position/x": X, "/p/pose/position/y": Y},
    ],
)
def test_one_path_under_many_headings(tmp_path, columns):
    assert_path(read(tmp_path, pd.DataFrame(columns)), X, Y, 0)
    assert_path(as_trajectory("a", pd.DataFrame(columns)), X, Y, 0)


def test_the_check_says_what_it_used_and_left_out(tmp_path):
    put(tmp_path, f"{FOLDER}/a.csv", pd.DataFrame({"t": T, "x": X, "y": Y, "yaw": T, "volts": 1}))
    assert "one path, from t, x, y, yaw; left out volts" in account(tmp_path)


@pytest.mark.parametrize(("heading", "scale"), [("yaw", 1), ("heading_deg", 180 / np.pi)])
def test_a_heading_is_an_orientation(heading, scale):
    turns = as_trajectory("a", pd.DataFrame({"t": T, "x": X, "y": Y, heading: scale * T}))
    np.testing.assert_allclose(turns.orientation.values[:, 3], np.sin(T / 2))


def test_a_heading_that_may_be_in_degrees_is_left_out(tmp_path):
    assert not read(tmp_path, pd.DataFrame({"t": T, "x": X, "y": Y, "yaw": 90 * T})).orientation
    assert "left out yaw" in account(tmp_path)


def long_form(column, stagger=0.0):
    robots = [pd.DataFrame({"t": T + stagger * n, column: n, "x": X, "y": Y + n}) for n in range(3)]
    return pd.concat(robots).sort_values("t", kind="stable")


def shouted(table):
    return table.assign(name=table["name"].mask(table["t"] > 1, table["name"].str.upper()))


@pytest.mark.parametrize(
    "table",
    [
        long_form("robot"),
        long_form("name").replace({"name": {0: "a", 1: "b", 2: "c"}}).pipe(shouted),
        long_form("Agent ID").sample(frac=1, random_state=0),
        *(
            pd.DataFrame(
                {"t": T}
                | {form.format(a, n): v for n in range(3) for a, v in (("x", X), ("y", Y + n))}
            )
            for form in ("{}{}", "{}_{}", "robot{1}_{0}", "/tb3_{1}/odom/pose/pose/position/{0}")
        ),
    ],
)
def test_several_robots_in_long_and_wide_form(tmp_path, table):
    assert_path(trajectory := read(tmp_path, table), X, Y, 0, X, Y + 1, 0, X, Y + 2, 0)
    assert len(set(trajectory.robots)) == 3
    assert "3 robots" in account(tmp_path)


def test_robots_that_are_logged_in_turn_meet_on_one_clock(tmp_path):
    signal = read(tmp_path, long_form("robot", 0.01)).position
    late = signal.times - 0.02
    np.testing.assert_allclose(signal.values[:, 7], 2 + 0.05 * late**2, atol=1e-9)


@pytest.mark.parametrize(
    "table",
    [long_form("who"), long_form("who", 0.01), long_form("who").drop(columns="who")],
)
def test_unnamed_robots_are_never_joined_into_one_path(tmp_path, table):
    put(tmp_path, f"{FOLDER}/a.csv", table)
    assert "name each row's in a column `robot`" in stages.problems(tmp_path)


def test_named_bodies_are_chosen_or_listed(tmp_path):
    table = pd.DataFrame({"t": T, "hand_x": X, "hand_y": Y, "mug_x": 1, "mug_y": T / 9})
    put(tmp_path, f"{FOLDER}/a.csv", table)
    assert_path(cured(tmp_path), X, Y, 0)
    assert_path(read(tmp_path, frame=["Mug", "hand"]), X, Y, 0, 1, T / 9, 0)
    assert "Did you mean 'hand'?" in stages.problems(tmp_path, trajectories={"frame": "hnad"})


def echo_of_tf(messages):
    """As `rostopic echo -p /tf` writes it: the header is that of the first message."""
    fields = ["header.stamp", "header.frame_id", "child_frame_id"]
    fields += [f"transform.translation.{a}" for a in "xyz"]
    fields += [f"transform.rotation.{a}" for a in "xyzw"]
    rows = [["%time", *(f"field.transforms0.{field}" for field in fields)]]
    rows += [[ns, *(cell for link in links for cell in (ns, *link))] for ns, links in messages]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_tf_frames_are_kept_apart(tmp_path):
    messages = [
        (ns + lag, [("world", name, *place, 0, 0, 0, 1)])
        for ns, x, y in zip(NS, X, Y, strict=True)
        for lag, name, place in ((0, "gripper", (x, y, 0.3)), (100, "mug", (1, 1, 0)))
    ]
    put(tmp_path, f"{FOLDER}/a.csv", echo_of_tf(messages))
    assert "several frames (gripper, mug)" in stages.problems(tmp_path)
    assert_path(cured(tmp_path), X, Y, 0.3)
    said = account(tmp_path, trajectories={"frame": "gripper"})
    assert "the frame gripper within world" in said
    assert "field.transforms0.transform.translation.x/y/z" in said
    assert "left out mug" in said


def test_a_tf_chain_is_followed_through_messages_of_any_length(tmp_path):
    tool = ("arm", "tool", 0.5, 0, 0, 0, 0, 0, 1)
    turning = [("world", "arm", 0, 0, 1, 0, 0, np.sin(t / 2), np.cos(t / 2)) for t in T]
    messages = [
        (ns, [arm, tool] if ns > NS[0] else [arm]) for ns, arm in zip(NS, turning, strict=True)
    ]
    assert_path(read(tmp_path, echo_of_tf(messages), frame="tool"), np.cos(T) / 2, np.sin(T) / 2, 1)


@pytest.mark.parametrize("fingers_first", [False, True])
def test_joints_are_matched_by_name_in_every_row(tmp_path, fingers_first):
    rows = []
    for n, (ns, t) in enumerate(zip(NS, T, strict=True)):
        arm = f"{ns},shoulder,elbow,{t},2,9,9" if n % 2 else f"{ns},elbow,shoulder,2,{t},9,9"
        rows += [arm, f"{ns},finger,0.04,9"][:: -1 if fingers_first else 1]
    kinds = ("name", "position", "velocity")
    headings = [f"field.{kind}{n}" for kind in kinds for n in range(2 - fingers_first)]
    put(tmp_path, f"{FOLDER}/a_joints.csv", "\n".join([",".join(["%time", *headings]), *rows]))
    put(tmp_path, f"{FOLDER}/a_pose.csv", pd.DataFrame({"%time": NS, "field.x": X, "field.y": Y}))
    trajectory = read(tmp_path)
    assert trajectory.joint_names == ("elbow", "finger", "shoulder")
    np.testing.assert_allclose(trajectory.joints.values.T, np.broadcast_arrays(2, 0.04, T))


def test_items_in_different_frames_raise_a_doubt(tmp_path):
    for item, frame in (("a", "base"), ("b", "camera")):
        table = pd.DataFrame({"t": T, "header.frame_id": frame, "x": X, "y": Y})
        put(tmp_path, f"{FOLDER}/{item}.csv", table)
    assert "different frames (a: base; b: camera)" in stages.checked(tmp_path).findings.doubts[0]


def test_a_data_frame_is_held_to_the_same_checks():
    table = pd.DataFrame({"t": T, "x": X, "y": Y})
    assert_path(as_trajectory("a", table.set_index("t").astype(str)), X, Y, 0)
    for value, words in ((np.inf, "not a plain number"), (np.nan, "lacks part of the position")):
        with pytest.raises(InputError, match=f"a, line 5: .*{words}"):
            as_trajectory("a", table.assign(x=table["x"].mask(table.index == 3, value)))


def put_bag(folder, form, topics):
    """`topics` gives each one's kind. Messages arrive unevenly, but are stamped rightly."""
    ros1 = form == "ros1"
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    if ros1:
        store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TF))

    def make(kind, *values):
        name = min(name for name in store.types if name.endswith(f"/msg/{kind}"))
        return store.types[name](*values)

    def message(kind, n):
        stamp = make("Time", NS[n] // 10**9, NS[n] % 10**9)
        header, level = make("Header", *[n] * ros1, stamp, "base"), make("Quaternion", 0, 0, 0, 1)
        if kind == "JointState":
            names, angles = ["b", "a"][:: (-1) ** n], np.array([T[n], 1])[:: (-1) ** n].copy()
            return make(kind, header, names, angles, np.zeros(0), np.zeros(0))
        if kind == "TFMessage":
            moves = [make("Transform", make("Vector3", x, 0, 1), level) for x in (X[n], 5)]
            links = zip(("gripper", "mug"), moves, strict=True)
            return make(kind, [make("TransformStamped", header, *link) for link in links])
        if kind == "Pose2D":
            return make(kind, X[n], Y[n], T[n])
        if kind == "String":
            return make(kind, "hello")
        pose = make("Pose", point := make("Point", X[n], Y[n], 0.3), level)
        sure, zero = make("PoseWithCovariance", pose, np.zeros(36)), make("Vector3", 0, 0, 0)
        twist = make("TwistWithCovariance", make("Twist", zero, zero), np.zeros(36))
        fields = {
            "PoseStamped": [pose],
            "PointStamped": [point],
            "PoseArray": [[pose]],
            "PoseWithCovarianceStamped": [sure],
            "Odometry": ["base_link", sure, twist],
        }
        return make(kind, header, *fields[kind])

    (home := folder / FOLDER).mkdir(parents=True)
    plugin = StoragePlugin.SQLITE3 if form == "sqlite" else StoragePlugin.MCAP
    with (
        Writer1(home / "a.bag")
        if ros1
        else Writer2(home / "a", version=9, storage_plugin=plugin) as bag
    ):
        serialise = store.serialize_ros1 if ros1 else store.serialize_cdr
        for topic, kind in topics.items():
            name = message(kind, 0).__msgtype__
            connection = bag.add_connection(topic, name, typestore=store)
            for n, ns in enumerate(NS):
                bag.write(connection, int(ns) + n**5, serialise(message(kind, n), name))
    if form == "bare mcap":
        next((home / "a").glob("*.mcap")).rename(home / "a.mcap")
        (home / "a/metadata.yaml").unlink()


TF = "tf2_msgs/msg/TFMessage"


@pytest.mark.parametrize("form", ["ros1", "sqlite", "mcap", "bare mcap"])
def test_a_bag_gives_its_pose_and_its_joints(tmp_path, form):
    topics = {"/ee_pose": "PoseStamped", "/js": "JointState", "/tf": "TFMessage", "/say": "String"}
    put_bag(tmp_path, form, topics | {"/driver/js": "JointState"})
    assert_path(trajectory := read(tmp_path), X, Y, 0.3)
    np.testing.assert_allclose(trajectory.joints.values.T, np.broadcast_arrays(1, T))
    assert "left out /tf gripper, /tf mug, /say, /driver/js" in account(tmp_path)
    assert_path(read(tmp_path, frame="gripper"), X, 0, 1)


@pytest.mark.parametrize(
    "kind", ["PointStamped", "PoseArray", "PoseWithCovarianceStamped", "Odometry"]
)
def test_other_messages_of_a_pose(tmp_path, kind):
    put_bag(tmp_path, "mcap", {"/pose": kind})
    assert_path(read(tmp_path), X, Y, 0.3)


def test_a_message_without_a_header_is_timed_by_its_arrival(tmp_path):
    put_bag(tmp_path, "ros1", {"/pose": "Pose2D"})
    put(tmp_path, f"{FOLDER}/notes.yaml", "a: b")
    trajectory = read(tmp_path)
    assert np.ptp(trajectory.position.times) == pytest.approx(2 + 40**5 / 1e9)
    np.testing.assert_allclose(trajectory.orientation.values[:, 0], np.cos(T / 2))


def test_a_bag_with_two_poses_is_named_with_a_cure(tmp_path):
    put_bag(tmp_path, "mcap", {"/ee_pose": "PoseStamped", "/goal": "PoseStamped"})
    assert "several topics (/ee_pose, /goal)" in stages.problems(tmp_path)
    assert_path(cured(tmp_path), X, Y, 0.3)


def test_a_bag_with_numbered_topics_holds_several_robots(tmp_path):
    put_bag(tmp_path, "sqlite", {"/r1/pose": "PoseStamped", "/r2/pose": "PoseStamped"})
    assert read(tmp_path).robots == ("/r1/pose", "/r2/pose")


def test_a_bag_that_is_cut_short_or_has_no_pose_is_named(tmp_path):
    put_bag(tmp_path, "ros1", {"/say": "String"})
    put(tmp_path, f"{FOLDER}/b.bag", (tmp_path / FOLDER / "a.bag").read_bytes()[:3000])
    silent, short = stages.checked(tmp_path).findings.blockers
    assert silent.startswith(f"{FOLDER}/a.bag: has no positions (only /say)")
    assert short.startswith(f"{FOLDER}/b.bag: cannot be read")


def test_a_spreadsheets_summary_rows_are_no_items(tmp_path):
    put(
        tmp_path,
        "stimuli/features.csv",
        "item,u\nslow,1\naverage,2\nfast,3\nb,2\nTotal,8\nMean,2\n",
    )
    assert list(stages.read(tmp_path).features["item"]) == ["slow", "average", "fast", "b"]
    assert "left out the row 'Total'" in stages.checked(tmp_path).findings.notes[0]
