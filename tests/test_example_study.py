"""The example study, on loopback, with stand-ins in the public data set's format."""

import csv
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest
from scipy.io import savemat

from robopref import read_results
from robopref.io.locations import ROOT
from robopref.runner.locate import locate
from robopref.runner.plan import Plan

EXAMPLE = ROOT / "examples" / "error-potentials"
RATE, TRIALS = 256, 80
EEG = [
    *("FP1", "FP2", "F3", "F4", "F7", "F8", "FC1", "FC2", "FC5", "FC6", "C3", "C4", "T7", "T8"),
    *("CP5", "CP6", "P3", "P4", "P7", "P8", "TP9", "TP10", "O1", "O2", "Fz", "Cz", "Pz"),
]
EOG = ["EOG1", "EOG2", "EOG3"]


def rows(folder):
    return list(csv.DictReader((folder / "sources.csv").read_text().splitlines()))


def write_eeglab(stem, rng):
    """A .set header with its samples in a .fdt file. Returns whether each trial was an error."""
    labels, onsets = EEG + EOG, RATE * (5 + 2 * np.arange(TRIALS))
    samples = rng.normal(0, 8, (len(labels), onsets[-1] + 6 * RATE))
    errors = rng.permutation(TRIALS) < 0.35 * TRIALS
    for onset in onsets[errors]:
        samples[labels.index("Cz"), onset + 70 :][:50] += 15 * np.hanning(50)
    events = [("S  1", onset - 100.0) for onset in onsets]
    events += [("S  6" if e else "S  4", t + 1.0) for t, e in zip(onsets, errors, strict=True)]
    header = {
        "nbchan": len(labels),
        "pnts": samples.shape[1],
        "trials": 1,
        "srate": float(RATE),
        "xmin": 0.0,
        "data": f"{stem.name}.fdt",
        "chanlocs": np.rec.fromarrays([np.array(labels, object)], names="labels"),
        "event": np.array(events, [("type", object), ("latency", float)]),
    }
    stem.parent.mkdir(parents=True, exist_ok=True)
    savemat(stem.with_suffix(".set"), {"EEG": header}, appendmat=False)
    samples.T.astype("<f4").tofile(stem.with_suffix(".fdt"))
    return errors


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder that is served on loopback, and the example's first person, pointed at it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served, study = tmp_path / "served", shutil.copytree(EXAMPLE, tmp_path / "study")
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        listed = "".join((study / "sources.csv").read_text().splitlines(keepends=True)[:3])
        local = re.sub(r"https://[^/]+", f"http://127.0.0.1:{server.server_port}", listed)
        (study / "sources.csv").write_text(local)
        assert {urlsplit(row["url"]).hostname for row in rows(study)} == {"127.0.0.1"}
        yield served, study
        server.shutdown()


def test_the_example_is_two_files_that_list_twelve_people_at_one_commit():
    assert sorted(path.name for path in EXAMPLE.iterdir()) == ["sources.csv", "study.yaml"]
    names = [f"s{number:02}_robot.{end}" for number in range(2, 14) for end in ("set", "fdt")]
    assert [row["path"] for row in rows(EXAMPLE)] == [f"eeg/{name}" for name in names]
    for row, name in zip(rows(EXAMPLE), names, strict=True):
        assert row["url"].endswith(f"/4bc3e52469934aa0551a2261a6e4e899d156c28f/robot/{name}")


def test_the_example_names_twelve_participants(tmp_path):
    plan = Plan(locate({"study": str(EXAMPLE), "results": str(tmp_path)}))  # downloads nothing
    assert list(plan.inventory.eeg) == [f"s{number:02}" for number in range(2, 14)]


@pytest.mark.skipif(not shutil.which("snakemake"), reason="needs Snakemake: use ./run pytest")
@pytest.mark.workflow
def test_the_workflow_downloads_and_decodes_it(mirror, tmp_path):
    served, study = mirror
    path = served / urlsplit(rows(study)[0]["url"]).path.lstrip("/")
    errors = write_eeglab(path.with_suffix(""), np.random.default_rng(0))
    results = tmp_path / "results"
    command = ["snakemake", results / "decoding/predictions.tsv", "--cores", "1", "--quiet"]
    command += ["--directory", tmp_path, "--config", f"study={study}", f"results={results}"]
    subprocess.run(command, cwd=ROOT, check=True)

    assert read_results(results)["decoding/quality"]["channels"].tolist() == [len(EEG)]
    predictions = read_results(results)["decoding/predictions"].query("decoder == 'xdawn'")
    assert np.mean((predictions["p_agree"] < 0.5) == errors) > 0.85
