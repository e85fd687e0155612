"""The simulated experiments, and the report's pages about the papers and the truth."""

import json
from collections import Counter

import av
import mne
import mne_bids
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import signal
from scipy.spatial.distance import pdist

from robopref.cohort.recordings import screened_windows
from robopref.core.bootstrap import bootstrap_interval
from robopref.core.tables.demo import PLANTED_TABLES
from robopref.group.recovery import into_planted_space
from robopref.io.locations import ROOT
from robopref.ranking.averages import mean_scores
from robopref.report.papers import published
from robopref.report.papers.figures import paper_figures
from robopref.report.papers.tables import beside_published, table_one
from robopref.report.papers.truth import truth_tables
from robopref.report.results import Results
from robopref.runner.code import reached_from
from robopref.runner.locate import locate
from robopref.simulate import layout
from robopref.simulate.arm.blocks import plan_block
from robopref.simulate.arm.rrt import rrt_connect
from robopref.simulate.arm.session import run_events
from robopref.simulate.brain import background, responses
from robopref.simulate.brain.head import CHANNELS, lead_fields
from robopref.simulate.brain.person import draw_person
from robopref.simulate.swarm import survey
from robopref.simulate.swarm.controllers import ROBOT_RADIUS, drive
from robopref.simulate.write import write_study
from robopref.study.files import list_files
from robopref.study.inventory import take_inventory

pytestmark = pytest.mark.xdist_group("demo")

SHARED = ROOT.parent / "shared"
TINY = {"participants": 2, "blocks": 1, "respondents": 43}
FULL = {"participants": 14, "blocks": 16, "respondents": 43}


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is absent")
    return SHARED / name


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, write_study(folder, TINY, seed=0)


@pytest.fixture(scope="module")
def blocks():
    return [plan_block(0, task) for task in layout.tasks(4)]


def test_the_full_size_is_the_papers():
    tasks = layout.tasks(FULL["blocks"])
    assert Counter(task.scene for task in tasks) == dict.fromkeys(layout.SCENES, 4)
    assert len({task.setting for task in tasks}) == 8
    assert len({item for task in tasks for item in task.items}) == 16 * 10
    sizes = [len(layout.restless({"participants": number})) for number in (1, 2, 5, 14)]
    assert sizes == [0, 1, 1, 3]


def test_the_files_are_those_promised_and_the_truth_is_not_among_them(demo):
    folder, truth = demo
    assert sorted(list_files(folder)) == sorted(layout.file_names(TINY))
    assert sorted(truth) == sorted(schema.key for schema in PLANTED_TABLES)
    events = pd.read_csv(folder / f"{layout.recording('sim01', 0)}_events.tsv", sep="\t")
    assert not {"felt", "margin"} & set(events)


def test_only_the_simulators_own_script_reaches_it():
    reaching = [
        script.stem
        for script in (ROOT / "workflow" / "scripts").glob("*.py")
        if any(module.parent.name == "simulate" for module in reached_from(script))
    ]
    assert reaching == ["simulate_demo"]


@pytest.mark.parametrize("seed", range(5))
def test_rrt_connect_goes_through_the_only_door(seed):
    def free(point):
        return abs(point[0]) > 0.2 or point[1] > 0.7

    ends, limits = np.array([[-0.8, -0.8], [0.8, -0.8]]), np.array([[-1.0, -1], [1, 1]])
    path = rrt_connect(np.random.default_rng(seed), ends, limits, free, 0.3, 0.005)
    np.testing.assert_array_equal(path[[0, -1]], ends)
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() <= 0.3 + 1e-9
    dense = np.linspace(path[:-1], path[1:], 200).reshape(-1, 2)
    assert dense[np.abs(dense[:, 0]) < 0.19, 1].min() > 0.69


def iiwa_flange(angles):
    """Forward kinematics from the LBR iiwa 14's Denavit-Hartenberg parameters."""
    lengths, twists = (0.36, 0, 0.42, 0, 0.4, 0, 0.081), np.radians([-90, 90, 90, -90, -90, 90, 0])
    place, turn = np.zeros(3), np.eye(3)
    for angle, length, twist in zip(angles, lengths, twists, strict=True):
        (c, cx), (s, sx) = np.cos([angle, twist]), np.sin([angle, twist])
        place = place + length * turn[:, 2]
        turn = turn @ [[c, -s * cx, s * sx], [s, c * cx, -c * sx], [0, sx, cx]]
    return place


def test_motions_are_the_iiwas_and_one_in_a_block_grazes(blocks):
    for block in blocks:
        motions = list(block.motions.values())
        assert sum(motion.clearance < 0 for motion in motions) == 1
        assert motions[0].clearance > 0
        assert min(motion.clearance for motion in motions) > -0.01
        for motion in motions:
            assert 3 <= motion.seconds <= 7
            np.testing.assert_allclose(
                motion.angles[[0, -1]], motions[0].angles[[0, -1]], atol=1e-5
            )
            flange = [iiwa_flange(angles) for angles in motion.angles[::40]]
            np.testing.assert_allclose(motion.table[["x", "y", "z"]][::40], flange, atol=1e-3)


def test_paths_end_at_their_scenes_goal_and_keep_out_of_its_boxes(demo):
    stimuli = demo[0] / "stimuli"
    for row in pd.read_csv(stimuli / "blocks.csv").itertuples():
        scene = yaml.safe_load((stimuli / f"scenes/{row.scene}.yaml").read_text())
        path = pd.read_csv(stimuli / f"trajectories/{row.item}.csv")[["x", "y", "z"]].to_numpy()
        np.testing.assert_allclose(path[-1], scene["goal"], atol=1e-3)
        box = scene["objects"]["bottle"]
        assert (np.abs(path - box["position"]) > np.divide(box["size"], 2)).any(axis=1).all()


def test_a_routes_two_targets_are_dissimilar(blocks):
    other = plan_block(0, blocks[0].task._replace(side=1))
    first, second = (block.motions[block.task.items[0]].path for block in (blocks[0], other))
    assert np.linalg.norm(first - second, axis=1).mean() > 0.15


def test_videos_last_as_long_as_their_motions_and_move(demo):
    folder, truth = demo
    for row in truth["paths"].head(3).itertuples():
        with av.open(folder / f"stimuli/videos/{row.item}.mp4") as video:
            frames = [frame.to_ndarray(format="gray") for frame in video.decode(video=0)]
            assert video.duration / 1e6 == pytest.approx(row.seconds, abs=0.01)
        assert np.mean(np.abs(frames[0].astype(int) - frames[-1]) > 30) > 0.01


def test_statements_are_balanced_and_buttons_are_mostly_right(blocks):
    distance = {item: d for block in blocks for item, d in block.distances.items()}
    scores = []
    for who in range(30):
        events = run_events(0, str(who), blocks)
        said = events[events["trial_type"] == "statement"]
        right = said["better"].map(distance) < said["worse"].map(distance)
        assert (len(right), right.sum()) == (36, 18)
        assert Counter(events["item"][events["trial_type"] == "observation"]) == dict.fromkeys(
            distance, 2
        )
        scores.append(np.mean(right == said["agreed"]))
    assert np.mean(scores) == pytest.approx(0.92, abs=0.04)


def test_a_central_dipole_gives_the_cosine_law():
    field = lead_fields(np.array([[0, 0, 1e-3]]), np.array([[0.0, 0, 1]]))[:, 0]
    sites = mne.channels.make_standard_montage("spherical_1005").get_positions()["ch_pos"]
    assert np.corrcoef(field, [sites[name][2] for name in CHANNELS])[0, 1] > 0.9999


def test_the_background_has_the_spectrum_of_real_resting_eeg():
    real = mne.io.read_raw(shared("files/eeg/resting_30ch.edf"), verbose="error")
    common = [name for name in CHANNELS if name in real.ch_names]

    def bands(eeg, rate):
        hertz, power = signal.welch(eeg - eeg.mean(axis=0), rate, nperseg=2 * int(rate))
        edges = [(2, 4), (4, 8), (8, 13), (13, 20), (20, 30)]
        return np.array([power[:, (hertz >= a) & (hertz < b)].mean() for a, b in edges])

    rows, simulated = [CHANNELS.index(name) for name in common], []
    for who in "abc":
        eeg = background.background(np.random.default_rng(0), draw_person(0, who, False), 25_000)
        simulated.append(bands(eeg[rows], background.RATE))
    ratios = np.mean(simulated, axis=0) / bands(1e6 * real.get_data(common), real.info["sfreq"])
    assert (np.abs(np.log2(ratios)) < 1).all(), ratios


def test_wrong_statements_add_a_frontocentral_positivity_that_close_pairs_weaken():
    clear, close, right = (responses.error_wave(margin, 0.4) for margin in (-2, -0.1, 1))
    assert clear.argmax() / background.RATE == 0.4
    assert clear.max() > 1.5 * close.max() > 0
    assert not right.any()
    patterns = [draw_person(0, who, False).patterns["error"] for who in "abc"]
    assert CHANNELS[np.mean(patterns, axis=0).argmax()] in ("Fz", "FCz", "Cz")
    assert np.abs(patterns[0] - patterns[1]).max() > 0.05


def test_mne_bids_reads_the_recordings(demo):
    root = demo[0] / "eeg"
    path = mne_bids.BIDSPath("sim01", task="preference", run=1, datatype="eeg", root=root)
    raw = mne_bids.read_raw_bids(path, verbose="error")
    assert (raw.get_channel_types(), raw.info["sfreq"]) == (["eeg"] * 32, 1000)
    assert Counter(raw.annotations.description) == {
        "reference": 1,
        "observation": 18,
        "statement": 9,
    }
    hertz, power = signal.welch(raw.get_data(), 1000, nperseg=1000)
    mains = json.loads((root / "task-preference_eeg.json").read_text())["PowerLineFrequency"]
    assert hertz[30 + power.mean(axis=0)[30:].argmax()] == mains


def test_the_artifact_rule_finds_who_blinks(demo, tmp_path):
    study = locate({"study": str(demo[0]), "results": str(tmp_path)})
    people = take_inventory(study.local, study.settings).eeg
    statuses = {
        who: screened_windows(who, people[who], study.settings).windows.status for who in people
    }
    assert {who: one.status for who, one in statuses.items()} == {
        "sim01": "included",
        "sim02": "excluded",
    }


@pytest.mark.parametrize("seed", range(3))
def test_unicycles_never_slide_or_collide_and_each_behaviour_forms(seed):
    tracks = {}
    for behaviour in layout.BEHAVIOURS:
        tracks[behaviour], headings = drive(np.random.default_rng(seed), behaviour)
        places = tracks[behaviour]
        steps = np.diff(places, axis=0) * np.exp(-1j * (headings[1:] + headings[:-1]) / 2)
        assert np.abs(steps.imag).max() < 0.1 * np.abs(steps.real).max()
        assert min(pdist(row[:, None].view(float)).min() for row in places) > 2 * ROBOT_RADIUS
        assert np.abs(places.view(float)).max() < 1
    last = {name: places[-1] - places[-1].mean() for name, places in tracks.items()}
    assert np.abs(last["cyclic-pursuit"]) == pytest.approx(0.65, abs=0.05)
    assert np.ptp(last["line-formation"].imag) < 0.05
    edges = np.abs(last["square-formation"][:, None].view(float)).max(axis=1)
    assert edges == pytest.approx(0.68, abs=0.05)
    assert (
        np.abs(last["herding"]).max() < 0.3 < abs(np.diff(tracks["herding"].mean(axis=1)).sum()) / 4
    )
    assert np.abs(np.diff(tracks["leader-following"][30:], axis=1)).max() < 0.35


def test_the_survey_follows_the_planted_people(demo):
    folder, truth = demo
    people = truth["respondents"].set_index("participant")
    places = truth["behaviours"].set_index("item")[survey.AXES]
    answers = pd.read_csv(folder / "responses/survey.csv").dropna()
    assert set(answers["participant"].value_counts()) == {6, 10}
    ideals = people.loc[answers["participant"], survey.AXES].to_numpy()
    a, b = (np.hypot(*(places.loc[answers[s]].to_numpy() - ideals).T) for s in ("item_a", "item_b"))
    slips = answers["participant"][(answers["choice"] == answers["item_a"]) != (a < b)]
    assert set(slips) == set(people.index[people["careless"]])
    assert people["careless"].sum() == 3

    ratings = pd.read_csv(folder / "questionnaires/trust.csv", index_col="participant")
    ratings[list(layout.REVERSED)] = 100 - ratings[list(layout.REVERSED)]
    assert (ratings.mean(axis=1) - people["trust"])[~people["careless"]].abs().mean() < 4


def test_the_published_table_is_the_papers():
    text = shared("papers/eeg-trajectory-preferences.txt").read_text()
    lines = text[text.index("traj. perceptron [10]") :].splitlines()[:4]
    cells = [[float(c.strip("$").replace(",", "")) for c in ln.split("\t")[1:]] for ln in lines]
    np.testing.assert_allclose(published.TABLE_ONE, cells, atol=0.0005)


@pytest.fixture
def results():
    """Two people and two blocks, in a study that is not the demo."""
    keys = [("xdawn", "combined"), ("", "button")]
    ranking = pd.DataFrame(
        [
            (who, block, decoder, kind, "borda_confidence", regret + (kind == "combined"), 0.8, 0.7)
            for who, block, regret in [
                ("a", "x", 0),
                ("a", "y", 0.1),
                ("b", "x", 0.2),
                ("b", "y", 0.5),
            ]
            for decoder, kind in keys
        ],
        columns=["participant", "block", "decoder", "feedback", "ranker", *published.METRICS],
    )
    means = pd.DataFrame(keys, columns=["decoder", "feedback"])
    means = means.assign(
        balanced_accuracy=[0.75, 0.95], balanced_accuracy_low=0.6, balanced_accuracy_high=1
    )
    tables = {"ranking/scores": ranking, "ranking/mean_scores": mean_scores(ranking)}
    return Results(tables | {"decoding/means": means})


def test_table_one_has_the_papers_layout_and_only_the_demo_has_published_figures(results):
    (table,) = table_one(results)
    assert [span for _, span in table.groups] == [1, 2, 2, 2]
    assert table.headings[1:] == ["comb.", "button"] * 3
    assert table.rows[0][1:] == ["1.200", "0.200", "0.800", "0.800", "0.700", "0.700"]
    assert not [*beside_published(results), *truth_tables(results)]


def test_figures_five_and_six_draw_the_scores(results):
    five, six = (picture.figure for picture in paper_figures(results))
    heights = [[bar.get_height() for bar in axes.containers[0]] for axes in five.axes]
    np.testing.assert_allclose(np.sort(heights), [[0.75, 0.95], [0.2, 1.2]])
    np.testing.assert_allclose(six.axes[0].images[0].get_array(), [[0, 0.1], [0.2, 0.5]])
    del results.tables["ranking/mean_scores"]
    assert [len(picture.figure.axes) for picture in paper_figures(results)] == [1]


def test_the_bootstrap_interval_is_near_the_normal_one():
    values = np.random.default_rng(0).normal(3, 2, 400)
    normal = values.mean() + np.array([-1.96, 1.96]) * values.std() / 20
    np.testing.assert_allclose(bootstrap_interval(values), normal, atol=0.02)


def test_recovered_points_are_turned_back_into_the_planted_space(demo):
    planted = demo[1]["behaviours"]
    mirrored = np.array([[0.6, 0.8], [0.8, -0.6]])
    space = planted[["block", "item"]].copy()
    space[["x1", "x2"]] = planted[survey.AXES].to_numpy() @ mirrored
    point = pd.DataFrame([np.array([0.3, -2.0]) @ mirrored], columns=["x1", "x2"])
    np.testing.assert_allclose(
        into_planted_space(space[::-1], planted, point), [[0.3, -2]], atol=1e-9
    )
