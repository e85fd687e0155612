"""Saved decoders give on new EEG what the workflow gives, in every release."""

import mne
import numpy as np
import pandas as pd
import pytest

import lab
import stages
from robopref.core.errors import InputError
from robopref.eeg.saved import Decoder
from robopref.io import store

FORMAT_1 = lab.ROOT / "tests" / "data" / "decoder-format-1.npz"


def test_a_saved_decoder_repeats_the_workflows_predictions_of_unlabelled_blocks(tmp_path):
    lab.put_targets(tmp_path)
    raw, events = lab.preference_session(blocks=6)
    events.loc[events["block"] == "b5", "agreed"] = pd.NA
    lab.put_session(tmp_path, "01", raw, events)
    tables = stages.decode(tmp_path)
    Decoder(tables["models"]["01"]).save(tmp_path / "01.npz")
    decoder = Decoder.load(tmp_path / "01.npz")

    new = events[events["block"] == "b5"]
    stated, seen = new.dropna(subset="better"), new.set_index(["comparison", "item"])["onset"]
    videos = [
        [(seen[one.comparison, item], 2.5) for item in (one.better, one.worse)]
        for one in stated.itertuples()
    ]
    renamed = lab.with_data(
        raw, raw.get_data()[::-1], [name.upper() for name in lab.CHANNELS[::-1]]
    )
    expected = (
        tables["predictions"]
        .query("block == 'b5' and decoder == 'ensemble'")
        .groupby("feedback")["p_agree"]
    )
    for feedback, arguments in {
        "statement": {"statements": stated["onset"]},
        "observation": {"videos": videos},
        "combined": {"statements": stated["onset"], "videos": videos},
    }.items():
        np.testing.assert_allclose(
            decoder.predict(renamed, **arguments), expected.get_group(feedback), atol=1e-4
        )
    with pytest.raises(InputError, match="lacks Cz"):
        decoder.predict(raw.copy().drop_channels("Cz"), [10])
    with pytest.raises(InputError, match="past an end"):
        decoder.predict(raw, [5000])


def test_a_decoder_of_ready_epochs_takes_epochs(tmp_path):
    def epochs(raw):
        return mne.Epochs(
            raw, *mne.events_from_annotations(raw), -0.1, 1, baseline=None, preload=True
        )

    raw = lab.oddball(trials=60)
    lab.record(tmp_path, "eeg/01-epo.fif", epochs(raw)[:40])
    decoder, new = Decoder(stages.decode(tmp_path, **lab.CODES)["models"]["01"]), epochs(raw)[40:]
    assert np.mean((decoder.predict_epochs(new) > 0.5) == (new.events[:, 2] == 4)) > 0.8
    with pytest.raises(InputError, match="other sample times"):
        decoder.predict_epochs(new.resample(100))
    with pytest.raises(InputError, match="predict_epochs"):
        decoder.predict(raw, [10])


def test_format_1_still_opens_and_predicts_the_same():
    """The file was trained on `lab.preference_session()`'s channels Fz, Cz, Pz and O1."""
    raw, _ = lab.preference_session(seed=0, blocks=6)
    starts = 4 + 7 * np.arange(40, 44)
    p = Decoder.load(FORMAT_1).predict(
        raw, starts + 5.5, [((s, 2.5), (s + 2.75, 2.5)) for s in starts]
    )
    np.testing.assert_allclose(p, np.loadtxt(FORMAT_1.with_suffix(".txt")), atol=1e-4)


def test_pickles_and_newer_formats_are_refused(tmp_path):
    np.savez(tmp_path / "pickled.npz", outline=np.array([{"format": 1}], dtype=object))
    with pytest.raises(InputError, match="allow_pickle"):
        Decoder.load(tmp_path / "pickled.npz")
    store.save(tmp_path / "newer.npz", {"format": 99, "model": {}})
    with pytest.raises(InputError, match="newer format 99"):
        Decoder.load(tmp_path / "newer.npz")
