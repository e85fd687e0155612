"""Small made-up studies, in every format, written without any of the product's code."""

import struct
from pathlib import Path

import av
import mne
import numpy as np
import pandas as pd
import pybv
import pytest
import yaml

from robopref.study.clips import Clip
from robopref.study.files import File

ROOT = Path(__file__).resolve().parents[1]
CHANNELS = ["Fp1", "Fz", "C3", "Cz", "C4", "Pz", "O1", "O2"]
PATTERN = np.array([0.1, 0.8, 0.5, 1.0, 0.5, 0.6, 0.1, 0.1])
ALPHA = np.array([0.0, 0.1, 0.3, 0.2, 0.3, 0.7, 1.0, 1.0])
CODES = {"events": {"agree": ["S 4"], "disagree": ["S 6"]}}
ITEMS = list("abcdef")


def shared(*parts):
    """A path in the reference material beside the repository; skips the test without it."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"the reference material ../shared/{'/'.join(parts)} is absent")
    return path


def put(folder, name, content, encoding="utf-8"):
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False, sep="\t" if name.endswith("tsv") else ",")
    elif isinstance(content, dict):
        content = yaml.safe_dump(content)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def background(rng, samples, channels=8):
    """Volts: spatially mixed noise with a falling spectrum."""
    spectrum = np.fft.rfft(rng.normal(size=(channels, samples)))
    pink = np.fft.irfft(spectrum / np.sqrt(np.arange(spectrum.shape[1]) + samples / 200), samples)
    mixing = np.eye(channels) + 0.3 * rng.normal(size=(channels, channels))
    return 4e-6 * mixing @ (pink / pink.std())


def respond(data, rate, onset, disagree, strength=8e-6):
    times = np.arange(rate) / rate
    wave = np.outer(ALPHA, 4e-6 * np.exp(-(((times - 0.15) / 0.04) ** 2)))
    wave += disagree * np.outer(PATTERN, strength * np.exp(-(((times - 0.4) / 0.1) ** 2)))
    data[: len(wave), round(onset * rate) :][:, :rate] += wave


def oddball(seed=0, trials=40, rate=200, strength=8e-6):
    """A recording with the markers `S  4` (agree) and `S  6` (disagree)."""
    rng = np.random.default_rng(seed)
    onsets = 4 + 1.5 * np.arange(trials)
    disagree = np.concatenate([rng.permutation(4) % 2 for _ in range(trials // 4)])
    data = background(rng, int(onsets[-1] + 6) * rate)
    for onset, wrong in zip(onsets, disagree, strict=True):
        respond(data, rate, onset, wrong, strength)
    raw = mne.io.RawArray(data, mne.create_info(CHANNELS, rate, "eeg"), verbose="error")
    names = [f"Stimulus/S  {6 if wrong else 4}" for wrong in disagree]
    return raw.set_annotations(mne.Annotations(onsets, 0, names))


def with_data(raw, data, names=None):
    """The recording with other samples, and perhaps other channels."""
    info = mne.create_info(names or raw.ch_names, raw.info["sfreq"], "eeg")
    return mne.io.RawArray(data, info, verbose="error").set_annotations(raw.annotations)


def preference_session(seed=0, blocks=5, each=8, rate=200, strength=8e-6, alpha=0.6):
    """A recording of comparisons among `ITEMS`, of which the earlier are the better; its events."""
    rng = np.random.default_rng(seed)
    data = background(rng, (blocks * each * 7 + 10) * rate)
    rhythm = np.sin(2 * np.pi * 10 * np.arange(data.shape[1]) / rate) * 6e-6
    rows = []
    for number in range(blocks * each):
        start, pair = 4 + 7 * number, rng.choice(ITEMS, 2, replace=False).tolist()
        common = {"block": f"b{number // each}", "comparison": number + 1}
        for onset, item in zip((start, start + 2.75), pair, strict=True):
            gain = np.exp(-alpha * ITEMS.index(item) / 2 + rng.normal(0, 0.15))
            rhythm[round(onset * rate) : round((onset + 2.5) * rate)] *= gain
            rows.append(
                dict(onset=onset, duration=2.5, trial_type="observation", item=item, **common)
            )
        right = rng.permutation(2)[0] if number % 2 == 0 else 1 - rows[-3]["agreed"]
        better, worse = sorted(pair, reverse=not right)
        respond(data, rate, start + 5.5, not right, strength)
        claim = {"better": better, "worse": worse, "agreed": int(right)}
        rows.append(dict(onset=start + 5.5, duration=1, trial_type="statement", **common, **claim))
    events = pd.DataFrame(rows).astype({"agreed": "Int64"})
    info = mne.create_info(CHANNELS, rate, "eeg")
    raw = mne.io.RawArray(data + np.outer(ALPHA, rhythm), info, verbose="error")
    names = np.where(events["trial_type"] == "statement", "Stimulus/S 20", "Stimulus/S 10")
    return raw.set_annotations(mne.Annotations(events["onset"], 0, names)), events


def put_targets(folder, blocks=5):
    """Features and a target by which `a` is the best item and `f` the worst."""
    features = {"item": ["goal", *ITEMS], "u": range(7), "v": [0, 0.5, -0.3, 0.9, -1, 0.2, 0.4]}
    put(folder, "stimuli/features.csv", pd.DataFrame(features))
    listed = {"block": [f"b{n}" for n in range(blocks)], "item": "goal", "role": "target"}
    put(folder, "stimuli/blocks.csv", pd.DataFrame(listed))


def put_session(folder, who, raw, events):
    record(folder, f"eeg/{who}.fif", raw)
    put(folder, f"eeg/{who}_events.tsv", events)


def answers(people=("01", "02", "03"), seed=0):
    """Every pair of `ITEMS`, answered at random."""
    rng = np.random.default_rng(seed)
    pairs = [(a, b) for a in ITEMS for b in ITEMS if a < b]
    rows = [(who, *pair, pair[rng.integers(2)]) for who in people for pair in pairs]
    return pd.DataFrame(rows, columns=["participant", "item_a", "item_b", "choice"])


def straight_path(offset=0.0, rate=100, seconds=4):
    """A minimum-jerk reach of half a metre, with a bulge of `offset`."""
    times = np.arange(rate * seconds + 1) / rate
    phase = times / seconds
    along = 10 * phase**3 - 15 * phase**4 + 6 * phase**5
    return pd.DataFrame(
        {"t": times, "x": 0.5 * along, "y": offset * np.sin(np.pi * along), "z": 0.2}
    )


def record(folder, name, raw):
    """Save the recording in the format of the name's suffix."""
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    writers = {".vhdr": _brainvision, ".xdf": _xdf, ".bdf": _bdf}
    if path.suffix in writers:
        writers[path.suffix](path, raw)
    elif path.suffix == ".fif":
        raw.save(path, overwrite=True, verbose="error")
    else:
        mne.export.export_raw(path, raw, overwrite=True, verbose="error")
    return path


def trigger_line(raw):
    """The markers as pulses of one sample."""
    line = np.zeros(raw.n_times)
    for note in raw.annotations:
        line[round(note["onset"] * raw.info["sfreq"])] = int(note["description"].split()[-1])
    return line


def _brainvision(path, raw):
    events = [
        {
            "onset": round(note["onset"] * raw.info["sfreq"]),
            "type": note["description"].split("/")[0],
            "description": int(note["description"].split()[-1]),
        }
        for note in raw.annotations
    ]
    pybv.write_brainvision(
        data=raw.get_data(),
        sfreq=raw.info["sfreq"],
        ch_names=raw.ch_names,
        fname_base=path.stem,
        folder_out=path.parent,
        events=events,
        overwrite=True,
    )


def _bdf(path, raw):
    """As BioSemi writes it: the markers in a Status channel, under the amplifier's own bits."""
    import edfio

    rate, full = raw.info["sfreq"], (-(2**23), 2**23 - 1)
    signals = [
        edfio.BdfSignal(row * 1e6, rate, label=name, physical_dimension="uV")
        for name, row in zip(raw.ch_names, raw.get_data(), strict=True)
    ]
    status = trigger_line(raw) + 2**20
    signals.append(edfio.BdfSignal(status, rate, label="Status", physical_range=full))
    edfio.Bdf(signals).write(path)


def _xdf(path, raw):
    """An EEG stream in microvolts and a marker stream, on a clock that starts at 1000 s."""

    def chunk(tag, stream, body):
        content = struct.pack("<H", tag) + (struct.pack("<I", stream) if stream else b"") + body
        return b"\x04" + struct.pack("<I", len(content)) + content

    def header(stream, kind, number, rate, form, described=""):
        fields = f"<name>{kind}</name><type>{kind}</type><channel_count>{number}</channel_count>"
        fields += f"<nominal_srate>{rate}</nominal_srate><channel_format>{form}</channel_format>"
        return chunk(2, stream, f"<info>{fields}<desc>{described}</desc></info>".encode())

    def samples(stream, times, values):
        rows = (
            b"\x08" + struct.pack("<d", 1000 + t) + v for t, v in zip(times, values, strict=True)
        )
        return chunk(3, stream, b"\x04" + struct.pack("<I", len(times)) + b"".join(rows))

    labels = "".join(f"<channel><label>{name}</label></channel>" for name in raw.ch_names)
    words = [str(text).encode() for text in raw.annotations.description]
    microvolts = (raw.get_data().T * 1e6).astype("<f4")
    parts = [
        b"XDF:" + chunk(1, None, b"<info><version>1.0</version></info>"),
        header(
            1,
            "EEG",
            len(raw.ch_names),
            raw.info["sfreq"],
            "float32",
            f"<channels>{labels}</channels>",
        ),
        header(2, "Markers", 1, 0, "string"),
        samples(2, raw.annotations.onset, [bytes([1, len(word)]) + word for word in words]),
        samples(1, raw.times, [row.tobytes() for row in microvolts]),
    ]
    path.write_bytes(b"".join(parts))


REAL_VIDEOS = [
    *("av1_video.mkv", "h265_10bits.mp4", "no_duration.webm", "real.gif"),
    *("unordered.mov", "video_0.mov", "video_90.mov"),
]


def clip_of(path, **cut):
    return Clip(File(path.name, str(path)), **cut)


def put_video(
    folder,
    name,
    frames=8,
    rate=10,
    seed=0,
    side=64,
    times=None,
    rotation=0,
    codec="libx264",
    options=None,
):
    """A bright square that crosses a dark floor from left to right, at a height set by `seed`."""
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, options, width=side, height=side)
        stream.set_display_rotation(rotation)
        for number in range(frames):
            picture = np.zeros((side, side, 3), np.uint8)
            left, top = number * (side - 8) // max(1, frames - 1), 11 * seed % (side - 8)
            picture[top : top + 8, left : left + 8] = 255
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts = number if times is None else round(times[number] * rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
