"""The EEG protocol and the closed loop, with a simulated participant.

Lab Streaming Layer is only ever started by `live_session.isolated`, where there is only loopback.
"""

import json
import shutil
import subprocess

import mne
import numpy as np
import pytest

import closed_loop
import lab
import live_session
import stages
from collecting import Person, answers, put_study, site
from robopref.cohort.preferences import collect_preferences
from robopref.cohort.recordings import screened_windows
from robopref.collect.buffer import Buffer
from robopref.collect.eeg import Eeg
from robopref.collect.loop import Loop
from robopref.core.errors import InputError
from robopref.core.items import Items
from robopref.eeg.pipeline import decode_cohort
from robopref.eeg.saved import Decoder
from simulated_participant import CHANNELS, Head, Sitting, as_raw, calibrated, put_paths

pytestmark = pytest.mark.xdist_group("collect_eeg")
SEED = 0
QUICK = {"collect": {"pause_s": 0.2, "statement_s": 1}}


@pytest.fixture(scope="module")
def decoder(tmp_path_factory):
    return calibrated(tmp_path_factory.mktemp("calibration") / "study", SEED, blocks=7)


def sitting(folder, decoder=None, blocks=1):
    distances = put_paths(folder, blocks, np.random.default_rng(1))
    return Sitting(folder, distances, Head(SEED, 1), decoder)


def overview(sitting):
    return " ".join(
        sitting.client.get(sitting.site.experimenter_link + "overview").json["warnings"]
    )


def test_an_xdf_file_needs_no_settings_even_after_a_reload(tmp_path):
    session = sitting(tmp_path)
    session.compare()
    session.compare(answer=False)
    raw = session.finish().recording()
    lab.record(tmp_path, "eeg/sub-p01_task-Default_run-001_eeg.xdf", raw)
    windows, pressed = stages.windows(tmp_path), answers(tmp_path, "p01_eeg")
    read = windows.comparisons
    assert read["better"].tolist() == pressed["better"].tolist()
    assert read["agreed"].tolist() == (pressed["choice"] == pressed["better"]).tolist()
    assert read["has_observation"].all()
    assert any("left out 1 showing" in note for note in windows.notes)

    shutil.move(*tmp_path.glob("eeg/*"), tmp_path / "eeg/p010.xdf")
    with pytest.raises(InputError, match="holds the markers of p01"):
        stages.windows(tmp_path)


def test_markers_of_format_1_are_still_read(tmp_path):
    lines = (lab.ROOT / "tests/data/markers-format-1.tsv").read_text().splitlines()
    markers = [(float(at), text) for at, text in (line.split("\t") for line in lines)]
    lab.record(tmp_path, "eeg/p01.xdf", as_raw(Head(0).microvolts(0, 12_000), markers))
    read = stages.windows(tmp_path).comparisons
    assert read[["block", "comparison", "better", "worse", "agreed"]].to_numpy().tolist() == [
        ["b0", "1", "b0-9", "b0-4", 0],
        ["b0", "2", "b0-7", "b0-9", 1],
    ]
    newer = [(at, text.replace('"robopref": 1', '"robopref": 2')) for at, text in markers]
    lab.record(tmp_path, "eeg/p01.xdf", as_raw(Head(0).microvolts(0, 12_000), newer))
    with pytest.raises(InputError, match="newer format 2"):
        stages.windows(tmp_path)


def test_the_page_waits_until_the_markers_are_recorded(tmp_path):
    recorders = []
    person = Person(site(put_study(tmp_path / "s"), Eeg(float, print, lambda: bool(recorders))))
    assert person.begin()["wait"]
    assert "No program is recording" in person.overview()["warnings"][0]
    recorders.append("LabRecorder")
    assert not person.step["wait"]


def test_the_loop_finds_good_paths_with_the_probabilities_of_the_whole_recording(tmp_path, decoder):
    session = sitting(tmp_path, decoder, blocks=4).finish()
    stated = closed_loop.decoded_offline(session, decoder, clips=False)
    np.testing.assert_allclose(stated["live"], stated["p_agree"], atol=1e-4)
    written = answers(tmp_path, "p01_loop")
    claimed = written["p_a"].where(written["better"] == written["item_a"], 1 - written["p_a"])
    np.testing.assert_allclose(claimed, stated["live"], atol=1e-6)
    blind = [np.mean([*own.values()]) - min(own.values()) for own in session.distances.values()]
    assert np.mean([*closed_loop.loops_regrets(session).values()]) < np.mean(blind) / 3


def test_the_eeg_of_chosen_pairs_is_marked_as_such(tmp_path):
    lab.put_session(tmp_path, "01", *lab.preference_session())
    lab.put(
        tmp_path, "responses/01.csv", "participant,block,item_a,item_b,p_a,adaptive\n01,b1,a,b,1,1"
    )
    inventory, settings = stages.found(tmp_path)
    cut = screened_windows("01", inventory.eeg["01"], settings)
    decoded = decode_cohort([cut.windows], Items(), False).people
    table = collect_preferences(stages.checked(tmp_path), [cut.quality], decoded)[0].table
    assert {"statement", "button"} <= set(table["feedback"])
    assert table["adaptive"].tolist() == (table["block"] == "b1").tolist()


def flattening(channels, to=0):
    def fault(samples):
        samples[channels] = to
        return samples

    return fault


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda samples: None, "has stalled"),
        (flattening(slice(12)), "Dead channels: F3, F4"),
        (flattening(slice(None), np.nan), "past rebuilding"),
        (lambda samples: samples * 1e-6, "past rebuilding"),
    ],
)
def test_a_broken_stream_gives_no_answer_and_the_experimenter_sees_why(
    tmp_path, decoder, fault, said
):
    session = sitting(tmp_path, decoder)
    asked, session.fault = session.step["id"], fault
    session.eeg.loop.buffer.wait_for = lambda *_: None  # simulated time does not pass by itself
    session.compare()
    assert (session.step["id"], session.step["wait"]) == (asked, True)
    assert said in overview(session)
    assert "was not decoded" in overview(session)
    assert not (tmp_path / "responses").exists()
    session.fault = np.asarray
    session.compare()
    assert (session.step["number"], session.step["wait"]) == (2, False)


def test_dead_and_noisy_channels_are_named_and_rebuilt(tmp_path, decoder):
    def fault(samples):
        samples[CHANNELS.index("Cz")] = 187_500  # the amplifier's rail
        samples[CHANNELS.index("F3")] = np.random.default_rng(1).normal(0, 0.3, samples.shape[1])
        samples[CHANNELS.index("O1")] += np.random.default_rng(0).normal(0, 300, samples.shape[1])
        return samples

    session = sitting(tmp_path, decoder)
    session.fault = fault
    stated = closed_loop.decoded_offline(session.finish(), decoder, clips=False)
    assert "Dead channels: Cz, F3. Noisy channels: O1." in overview(session)
    assert np.abs(stated["live"] - stated["p_agree"]).mean() < 0.15  # to the sound recording's


def test_lost_samples_and_a_wrong_montage_give_no_probability(decoder):
    volts, stamps = Head(SEED).microvolts(0, 5000) * 1e-6, np.arange(5000) / 250
    jitter = np.random.default_rng(0).uniform(-0.02, 0.02, 500).repeat(10)

    def decoded(kept, stamps):
        (buffer := Buffer(list(CHANNELS), 250)).add(volts[:, kept], stamps[kept])
        return Loop(decoder, buffer, lambda: 20).decode(12)

    assert decoded(stamps >= 0, stamps + jitter) == pytest.approx(
        decoded(stamps >= 0, stamps), 0.05
    )
    assert decoded(np.abs(stamps - 12.4) > 0.1, stamps) is None
    assert decoded(stamps >= 0, stamps * 1.05) is None
    with pytest.raises(InputError, match="lacks Fp1"):
        Loop(decoder, Buffer(list(CHANNELS[1:]), 250), float)


@pytest.mark.parametrize("closed", [False, True], ids=["buttons", "loop"])
def test_in_real_time_with_chromium_and_lab_streaming_layer(tmp_path, decoder, closed):
    if not all(map(shutil.which, ("chromium", "unshare", "ip"))):
        pytest.skip("chromium, unshare or ip is not on the PATH")
    if subprocess.run([*live_session.ISOLATED, "true"], check=False).returncode:
        pytest.skip("no network namespace may be made here, and LSL must not run outside one")
    study, design = tmp_path / "study", {"participants": 1, "comparisons": 3}
    distances = put_paths(study, 1, np.random.default_rng(1), 15, design=design, **QUICK)
    listing = (study / "stimuli/blocks.csv").read_text().splitlines()[:5]  # three candidates
    lab.put(study, "stimuli/blocks.csv", "\n".join(listing))
    decoder.save(saved := tmp_path / "decoder.npz")
    statements = live_session.isolated(study, distances, SEED, saved if closed else None)

    assert np.median([abs(statement["delay"]) for statement in statements]) < 0.1
    raw = mne.io.read_raw(tmp_path / "recording_raw.fif")
    lab.record(study, "eeg/p01.xdf", raw)
    read = stages.windows(study).comparisons
    written = answers(study, "p01_loop" if closed else "p01_eeg")
    assert read["better"].tolist() == written["better"].tolist()
    claimed = written["p_a"].where(written["better"] == written["item_a"], 1 - written["p_a"])
    if closed:
        events = [json.loads(note["description"]) | dict(note) for note in raw.annotations]
        answered = {event["showing"] for event in events if event["trial_type"] == "response"}
        onsets = [e["onset"] for e in events if "better" in e and e["showing"] in answered]
        np.testing.assert_allclose(claimed, Decoder.load(saved).predict(raw, onsets), atol=0.05)
    else:
        felt = [statement["margin"] > 0 for statement in statements]
        assert read["agreed"].tolist() == claimed.tolist() == felt
