"""The real workflow, with every rule in its conda environment."""

import hashlib
import html.parser
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

import browser
import lab
import stages
from lab import put
from robopref.eeg.saved import Decoder
from robopref.reward.saved import Reward
from stages import jobs, snakemake, table

pytestmark = pytest.mark.workflow

TINY_DEMO = {
    "demo": "{participants: 2, blocks: 2, respondents: 12}",
    "planner": "{repeats: 2}",
    "video": "{frames: 4, side: 64, steps: 150}",
}
SPECIFIED = {
    "participants.tsv": "participant status reason",
    "decoding/predictions.tsv": "participant decoder feedback block comparison p_agree truth",
    "decoding/scores.tsv": "participant decoder feedback n accuracy auc p_value",
    "ranking/ranks.tsv": "participant block decoder feedback ranker item score rank",
    "ranking/scores.tsv": "participant block decoder feedback ranker regret ndcg1 ndcg3",
    "ranking/population.tsv": "block feedback item score se",
    "ranking/next_pairs.tsv": "participant block feedback item_a item_b gain",
    "video/embeddings.tsv": "item z1 z2",
    "group/space.tsv": "block item x1 x2",
    "group/people.tsv": "block feedback participant region radius x1 x2 violation cycles "
    "distinctiveness team trust",
    "group/population.tsv": "block feedback x1 x2 alpha violation spread",
}


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += f"{data}\n"


def state(folder):
    return {path: path.stat().st_ctime_ns for path in [folder, *folder.rglob("*")]}


def test_the_demo_gives_every_rule_work(tmp_path):
    results = tmp_path / "results" / "demo"
    planned = jobs(snakemake(tmp_path, None, "results/demo", "--dry-run", **TINY_DEMO))
    assert not results.exists()
    output = snakemake(tmp_path, None, "results/demo", **TINY_DEMO)
    assert jobs(output) == planned
    assert {
        "download",
        "cut_windows",
        "repair_artifacts",
        "extract_features",
        "vgg_features",
        "analyse_group",
    } <= planned.keys()
    assert "SIMULATED demo" in output
    assert output.splitlines()[-1] == f"Report (simulated data): {results}/report.html"

    for name, columns in SPECIFIED.items():
        assert set(columns.split()) <= set(table(results, name)), name
        assert len(table(results, name)), name
    kinds = {"observation", "statement", "combined", "button", "answer"}
    assert set(table(results, "ranking/ranks.tsv")["feedback"]) == kinds
    assert "pyriemann=0.12=" in (results / "environments/decode.txt").read_text()
    assert all(Decoder.load(path).model.observation for path in results.glob("decoders/*"))
    clip = {"herding": results / "study/stimuli/videos/herding.mp4"}
    again = Reward.load(results / "ranking/reward.npz").score(videos=clip)["score"].item()
    rewards = table(results, "ranking/rewards.tsv").set_index("item")["score"]
    assert again == pytest.approx(rewards["herding"], abs=0.05)
    page, figures = Page(results / "report.html"), list(results.glob("figures/*.svg"))
    assert "Simulated data" in page.text
    assert len(figures) == sum(tag == "img" for tag, _ in page.tags) > 8
    assert all("SIMULATED DATA" in ElementTree.parse(path).getroot().itertext() for path in figures)
    assert all(len(table(results, figure.with_suffix(".tsv"))) for figure in figures)
    rules = table(results, "figures/rules.tsv").set_index("rule")
    assert rules["jobs"].to_dict() == planned
    assert (
        rules.loc["extract_features", "after"] == "cut_windows, describe_stimuli, repair_artifacts"
    )
    assert rules.loc["vgg_features", "after"] == "download, simulate_demo"
    assert all(words in page.text for words in ("frames of 64 px", "0.5 to 40 Hz", "pyriemann"))
    links = [
        value for _, attrs in page.tags for key, value in attrs.items() if key in ("src", "href")
    ]
    assert all(link.startswith(("data:", "#")) for link in links)

    again = snakemake(tmp_path, None, "results/demo", **TINY_DEMO)
    assert (jobs(again), again.splitlines()[-1]) == ({}, output.splitlines()[-1])
    snakemake(tmp_path, None, "results/demo", "--report", "provenance.html", **TINY_DEMO)
    provenance = (tmp_path / "provenance.html").read_text()
    assert all(
        words in provenance
        for words in ("extract_features", "Bradley-Terry", "runtime", '"Data quality"')
    )
    assert all(figure.name in provenance for figure in figures)
    assert '"the whole study"' in provenance  # a label, where the file's path would stand
    assert "that the decoder was not trained on" in provenance  # a figure's own caption
    assert "holds the results of the simulated demo" in snakemake(
        tmp_path, results / "study", results, ok=False
    )
    with browser.opened(results / "report.html") as shown:
        sheets = shown.locator("[data-of=person]").first
        shown.fill("#choose-person", "sim02")
        shown.press("#choose-person", "Enter")
        sheets.get_by_alt_text("sim02: ").wait_for()
        assert "participant-sim02.svg" in sheets.locator("figure:visible").inner_text()


def test_awkward_names_a_bad_participant_and_downloads(tmp_path, server):
    cwd = tmp_path / "Zoë's lab"
    study, results = cwd / "my $(study) {1}", cwd / "the résultats's"
    header = lab.record(study, "eeg/a; b.vhdr", lab.oddball(0))
    header.with_suffix(".eeg").rename(remote := server.folder / "data")
    broken = lab.record(study, "eeg/broken.edf", lab.oddball(1))
    broken.write_bytes(broken.read_bytes()[:5000])
    hostile = {"a": "<script>alert(1)</script>", "b": "=1+1", "c": "$x^$ {{7*7}}"}
    people = ["a; b", "broken", "<img src=x>", "=2+2"]
    put(server.folder, "answers", lab.answers(people).replace(hostile))
    put(
        study,
        "stimuli/features.csv",
        pd.DataFrame({"item": lab.ITEMS, "u": range(6), "v": [0, 3, 1, 5, 2, 2]}).replace(hostile),
    )
    put(study, "study.yaml", lab.CODES)
    mine = [put(results, name, "mine") for name in ("ranking/my notes.txt", "figures/rules.svg")]

    def sources(checksum):
        rows = f"eeg/a; b.eeg,{server.url}/data,\nresponses/a.csv,{server.url}/answers,{checksum}\n"
        put(study, "sources.csv", "path,url,sha256\n" + rows)

    cache = tmp_path / "cache"  # its own downloads, but the environments that are already built
    cache.mkdir()
    (cache / "envs").symlink_to(stages.environments())
    env = {"ROBOPREF_CACHE": str(cache)}
    sources("0" * 64)
    failed = snakemake(cwd, study, results, ok=False, env=env)
    assert "responses/a.csv: the download does not have the sha256" in failed.splitlines()[-1]
    assert "Traceback" not in failed

    sources(hashlib.sha256((server.folder / "answers").read_bytes()).hexdigest())
    before, output = state(study), snakemake(cwd, study, results, env=env)
    assert state(study) == before
    assert server.requests.count(f"/{remote.name}") == 1
    assert re.search(r"broken is left out .*\s+eeg/broken.edf: (?s:.*)\nReport: ", output)
    statuses = table(results, "participants.tsv").set_index("participant")["status"]
    assert statuses.to_dict() == {
        "a; b": "included",
        "broken": "failed",
        "<img src=x>": "included",
        "'=2+2": "included",
    }
    for name, text in stages.all_tables(results).items():
        assert name in ("participants.tsv", "inputs.tsv") or "broken" not in text, name
        assert not re.search(r'(?m)(^|\t)"?=', text), name
    page = Page(results / "report.html")
    assert [tag for tag, _ in page.tags].count("script") == 2  # the page's data, and its own code
    assert all(words in page.text for words in ("<img src=x>", "=2+2", "eeg/broken.edf"))
    assert [path.read_text() for path in mine] == ["mine"] * 2
    assert "figures/rules.2.svg" in page.text
    checksum = hashlib.sha256(remote.read_bytes()).hexdigest()
    assert table(results, "inputs.tsv").set_index("file").loc["eeg/a; b.eeg", "sha256"] == checksum
    assert checksum in page.text
    snakemake(cwd, study, results, "--report", "provenance.html", env=env)
    assert "that the decoder was not trained on" in (cwd / "provenance.html").read_text()


def test_videos_are_redone_one_by_one_and_not_for_a_participant(tmp_path):
    study, results = tmp_path / "study", tmp_path / "out"
    names = ["<b id=x>&", "b", "c", "d"]
    for seed, name in enumerate(names):
        lab.put_video(study, f"stimuli/videos/{name}.mp4", frames=20, seed=seed)
    answers = f"participant,item_a,item_b,choice\n01,{names[0]},b,{names[0]}\n01,c,b,b\n"
    put(study, "responses/a.csv", answers)

    def run(settings=""):
        put(study, "study.yaml", f"video: {{frames: 4, side: 64, steps: 150, {settings}}}")
        ran = jobs(snakemake(tmp_path, study, results))
        remembered = results.glob("work/vgg_features/cache/*")
        return ran, {(path.name, path.stat().st_mtime_ns) for path in remembered}

    _, first = run("precision: float32")
    assert table(results, "video/summary.tsv").loc[0, ["device", "precision"]].tolist() == [
        "cpu",
        "float32",
    ]
    with browser.opened(results / "report.html") as shown:
        assert shown.locator("video").get_attribute("aria-label") == names[0]
    for name in ("film-strips-1", "video-map"):
        drawing = ElementTree.parse(results / f"figures/{name}.svg").getroot()
        assert set(names) <= set(drawing.itertext())

    put(study, "responses/b.csv", answers.replace("01", "02"))
    assert (
        not {"vgg_features", "embed_videos", "preview_videos"} & run("precision: float32")[0].keys()
    )
    lab.put_video(study, "stimuli/videos/e.mp4", seed=4)
    _, second = run("precision: float32, clips: {b: {start: 1, crop: [0, 0, 64, 32]}}")
    assert (len(first & second), len(second)) == (3, 5)
    assert table(results, "video/clips.tsv").iloc[1].tolist() == ["b", 1, 1.9, 64, 32]


def test_the_check_lists_every_problem_before_any_heavy_job(tmp_path):
    study = tmp_path / "study"
    lab.record(study, "eeg/01.edf", lab.oddball())
    put(study, "eeg/02.edf", "")
    put(study, "study.yaml", lab.CODES)
    listed = snakemake(tmp_path, study, "out", "check")
    assert "01: EEG (1 run, 8 channels, 40 comparisons)" in listed
    assert "02: eeg/02.edf: is empty" in listed
    assert "cut_windows" not in jobs(listed)
    assert "02: eeg/02.edf: is empty" in snakemake(tmp_path, study, "out", "check")

    put(study, "responses/a.csv", "left,right\n")
    put(study, "stimuli/features.csv", "item,size\na,5 kg\n")
    output = snakemake(tmp_path, study, "out", ok=False)
    assert list(jobs(output)) == ["check_study"]
    assert [line.split(":")[0] for line in output.splitlines()[-2:]] == [
        "stimuli/features.csv, line 2",
        "responses/a.csv",
    ]
    assert "Traceback" not in output
    assert "Did you mean 'seed'?" in snakemake(tmp_path, study, "out", ok=False, sede=1)


def run_shared(tmp_path, name, **config):
    snakemake(tmp_path, lab.shared("studies", name), tmp_path / "out", **config)
    assert "Who took part" in (tmp_path / "out/report.html").read_text()
    return lambda name: table(tmp_path / "out", name)


def test_picture_match(tmp_path):
    read = run_shared(tmp_path, "picture-match")
    means = read("decoding/scores.tsv").groupby("decoder")[["auc", "log_loss"]].mean()
    assert means.loc["xdawn", "auc"] == pytest.approx(0.876, abs=0.02)
    assert 1 - means.loc["ensemble", "auc"] < 0.5 * (1 - means.loc["xdawn", "auc"])
    assert means.loc["ensemble", "log_loss"] < means.loc["xdawn", "log_loss"]
    assert read("decoding/comparison.tsv")["ece_ensemble"].item() < 0.07
    curve = read("decoding/learning_curve.tsv").groupby(["decoder", "share"])["auc"].mean()
    assert curve["ensemble", 0.5] > curve["xdawn", 1]


def test_brain_invaders(tmp_path):
    auc = run_shared(tmp_path, "brain-invaders")("decoding/scores.tsv").set_index("decoder")["auc"]
    assert auc["xdawn"] == pytest.approx(0.91, abs=0.02)
    assert auc["ensemble"] >= auc["xdawn"]


def test_muse_oddball(tmp_path):
    read = run_shared(tmp_path, "muse-oddball")
    assert read("participants.tsv")["status"].tolist() == ["included"] * 4
    bad = read("decoding/quality.tsv")["bad_fraction"]
    assert bad[:2].max() < 0.05 < 0.5 < bad[2:].min()
    slow = read("decoding/spectra.tsv").query("hz < 4").groupby("participant")["power"].mean()
    assert slow.iloc[:2].max() < slow.iloc[2:].min()
    assert len(list(tmp_path.glob("out/figures/participant-*.svg"))) == 4
    auc = read("decoding/scores.tsv").groupby("decoder")["auc"].mean()
    assert auc["ensemble"] >= auc["xdawn"]


def test_franka_paths(tmp_path):
    regrets = run_shared(tmp_path, "franka-paths")("ranking/scores.tsv").groupby("ranker")["regret"]
    assert set(regrets.size()) == {198}
    assert regrets.mean()["borda_confidence"] == pytest.approx(0.0072, rel=0.05)
    assert len(list(tmp_path.glob("out/figures/paths-*.svg"))) == 18


def test_schools(tmp_path):
    read = run_shared(tmp_path, "schools")
    counts = read("preferences.tsv").value_counts(["item_a", "item_b", "p_a"]).sort_index()
    assert counts["London", "Paris"].tolist() == [91, 26, 186]
    assert counts["Paris", "Milano"].tolist() == [59, 32, 121]
    assert len(read("participants.tsv")) == 303


def test_a_small_survey_prints_little(tmp_path):
    put(tmp_path, "study/responses/a.csv", lab.answers([f"p{n}" for n in range(50)]))
    lines = snakemake(tmp_path, tmp_path / "study", "out").splitlines()
    assert len(lines) < 50
    assert max(map(len, lines)) <= 300
    assert "preferred" in "".join(lines)
    assert "jobid" in snakemake(
        tmp_path, tmp_path / "study", "out", "--verbose", "--forcerun", "write_report"
    )


def test_sound_quality(tmp_path):
    read = run_shared(tmp_path, "sound-quality")
    assert read("ranking/population.tsv").groupby("block")["n"].first().sum() == 21_924
    assert (
        read("group/people.tsv").groupby("block")["participant"].nunique().between(39, 40).tolist()
        == [True] * 4
    )


def test_arm_clips(tmp_path):
    read = run_shared(tmp_path, "arm-clips", video=TINY_DEMO["video"])
    assert len(read("video/embeddings.tsv")) == len(read("group/space.tsv")) == 8
    ratings = pd.read_csv(
        lab.shared("studies/arm-clips/questionnaires/simulated.csv"),
        dtype={"participant": str},
        index_col=0,
    )
    ratings[["q3", "q7", "q8"]] = 100 - ratings[["q3", "q7", "q8"]]
    trust = read("group/people.tsv").set_index("participant")["trust"]
    assert trust.to_dict() == pytest.approx(ratings.mean(axis=1).to_dict())
