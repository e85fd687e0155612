"""What is settled before any job: settings, participants, sources and the results folder."""

import ast
import re
import sys
from importlib.metadata import packages_distributions

import pytest
import yaml

import lab
import stages
from lab import ROOT, put
from robopref.core.errors import InputError
from robopref.runner.code import reached_from
from robopref.runner.ledger import Ledger
from robopref.runner.locate import locate
from robopref.study.inventory import take_inventory
from robopref.study.settings import schema

LIBRARY = ROOT / "workflow" / "robopref"


@pytest.fixture
def study(tmp_path):
    put(tmp_path / "study", "responses/a.csv", lab.answers())
    return tmp_path / "study"


def refusal(**config):
    with pytest.raises((InputError, ExceptionGroup)) as caught:
        locate(config)
    return "\n".join(map(str, getattr(caught.value, "exceptions", [caught.value])))


def leaves(rule, prefix=""):
    for key, inner in rule["properties"].items():
        yield from (
            leaves(inner, f"{prefix}{key}.") if "properties" in inner else [(prefix + key, inner)]
        )


def test_the_command_line_overrides_study_yaml_which_overrides_the_defaults(study):
    put(
        study,
        "study.yaml",
        "seed: 3\nartifacts:\n  max_bad_fraction: 1.0\n  peak_to_peak_uv: 80\n"
        "events:\n  agree: [007, no]\n  disagree: 4\n",
    )
    settings = stages.found(study, artifacts={"peak_to_peak_uv": "1.5e2"})[1]
    assert (settings["seed"], settings["eeg"]["band_hz"]) == (3, [0.5, 40])
    assert settings["artifacts"] == {"repair": True, "peak_to_peak_uv": 150, "max_bad_fraction": 1}
    assert settings["events"] == {"agree": ["007", "no"], "disagree": ["4"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("artefacts: {}\n", "no setting 'artefacts'. Did you mean 'artifacts'?"),
        ("artifacts: {max_bad_fracton: 1}\n", "Did you mean 'max_bad_fraction'?"),
        ("max_bad_fraction: 1\n", "Did you mean 'artifacts.max_bad_fraction'?"),
        ("artifacts: {max_bad_fraction: 30}\n", "artifacts.max_bad_fraction: 30 is greater"),
        ("artifacts: {max_bad_fraction: nan}\n", "is not of type 'number'"),
        ("eeg: {observation_alignment: center}\n", "Did you mean 'centre'?"),
        ("eeg: {pattern: 'Exp_{subject}'}\n", "must hold {participant}"),
        ("seed: 1\nseed: 2\n", "line 2: 'seed' is given twice"),
        ("eeg:\n\tscale: 1\n", "study.yaml, line 2"),
        ("a: &a [1]\nb: [*a, *a]\n", "aliases"),
        ("a: " + "[" * 5000, "nesting"),
        ("- seed\n", "key: value"),
    ],
)
def test_faulty_settings_are_refused(study, text, words):
    put(study, "study.yaml", text)
    assert words in refusal(study=str(study))


def test_changing_one_runs_settings_leaves_the_defaults_alone(study):
    stages.found(study)[1]["eeg"]["band_hz"][0] = 3
    assert stages.found(study)[1]["eeg"]["band_hz"] == [0.5, 40]


def test_the_schema_and_the_defaults_agree():
    defaults = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    for name, rule in leaves(schema()):
        value = defaults
        for key in name.split("."):
            value = value[key]
        assert value == rule["default"], name


def test_the_demo_stands_in_only_for_an_unnamed_empty_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put(tmp_path, "data/README.md", "Put the study here.")
    assert (locate({}).folder, locate({}).settings["simulated"]) == (None, True)
    assert "no such study folder. Did you mean 'data'?" in refusal(study="dta")
    assert "Did you mean" not in refusal(study=str(tmp_path / "pilot"))
    put(tmp_path, "data/answers.csv", lab.answers())
    assert "holds no files of a study (answers.csv is not one)" in refusal()
    put(tmp_path, "data/responses/a.csv", lab.answers())
    assert (str(locate({}).results), locate({}).settings["simulated"]) == ("results/data", False)


@pytest.mark.parametrize(
    ("names", "pattern", "expected"),
    [
        (
            ["subject_01.edf", "subject_02.EDF", "subject_02_events.tsv"],
            None,
            {"subject_01": 1, "subject_02": 2},
        ),
        (
            ["sub-007_ses-a_task-x_run-1_eeg.vhdr", "007_run-2.bdf", "a.b-epo.fif"],
            None,
            {"007": 2, "a.b": 1},
        ),
        (
            ["Exp_p_1_a.set", "Exp_p_1_a.fdt", "Exp_p_1_a_events.tsv", "x.edf"],
            "Exp_{participant}_{run}",
            {"p_1": 3},
        ),
        (["sub-01/ses-2/eeg/anything.xdf", "derivatives/x.txt"], None, {"01": 1}),
    ],
)
def test_participants_are_found_from_file_names(study, names, pattern, expected):
    inventory = take_inventory(
        {f"eeg/{name}": "" for name in names}, stages.found(study, eeg={"pattern": pattern})[1]
    )
    assert {who: len(files) for who, files in inventory.eeg.items()} == expected


def test_only_top_level_folders_of_other_things_are_skipped(study):
    for name in ("results/a.csv", "eeg/derivatives/01.edf", "responses/results/b.csv"):
        put(study, name, "")
    assert sorted(locate({"study": str(study)}).local) == [
        "responses/a.csv",
        "responses/results/b.csv",
    ]


def test_a_log_belongs_to_the_participant_that_fits_best(study):
    names = [
        "eeg/p.edf",
        "eeg/p_1.edf",
        "eeg/1.edf",
        "logs/p_1_a.csv",
        "logs/P_a.csv",
        "logs/11_a.csv",
    ]
    settings = stages.found(study, trials={"log": "logs/{participant}*.csv"})[1]
    eeg = take_inventory(dict.fromkeys(names, ""), settings).eeg
    assert {who: [f.name for f in files[1:]] for who, files in eeg.items()} == {
        "1": [],
        "p": ["logs/P_a.csv"],
        "p_1": ["logs/p_1_a.csv"],
    }


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("../x.csv,http://127.0.0.1/x,", "not inside the study"),
        ("eeg/../../x.csv,http://127.0.0.1/x,", "not inside the study"),
        ("/tmp/x.csv,http://127.0.0.1/x,", "not inside the study"),
        ("..\\x.csv,http://127.0.0.1/x,", "not inside the study"),
        ("responses/A.csv,http://127.0.0.1/x,", "already taken"),
        ("study.yaml,http://127.0.0.1/x,", "already taken"),
        ("responses/a.csv/x.csv,http://127.0.0.1/x,", "both a file and a folder"),
        ("eeg/x.edf,file:///x,", "no web address"),
        ("eeg/x.edf,http://127.0.0.1/x,../../x", "not 64 hexadecimal digits"),
    ],
)
def test_sources_cannot_reach_outside(study, row, words):
    put(study, "sources.csv", f"path,url,sha256\n{row}\n")
    assert words in refusal(study=str(study))


def test_the_results_folder_keeps_to_its_study_and_its_own_files(study, tmp_path):
    results = tmp_path / "out"
    mine = [put(results, name, "mine") for name in ("report.html", "ranking/notes.txt")]
    with pytest.raises(InputError, match=r"already holds report\.html.*results="):
        Ledger(results, study).refuse_to_overwrite({"report.html"})
    Ledger(results, study).settle({"ranking/ranks.tsv", "work/x/a.npz"})
    made = [put(results, name, "") for name in ("ranking/ranks.tsv", "work/x/a.npz.partial")]
    Ledger(results, study).settle(set())
    assert [path.exists() for path in (*mine, *made, results / "work")] == [
        True,
        True,
        False,
        False,
        False,
    ]
    for other in (tmp_path / "another", None):
        with pytest.raises(InputError, match=r"holds the results of .*results="):
            Ledger(results, other)
    with pytest.raises(InputError, match="inside the study"):
        Ledger(study / "results", study)


def test_a_study_and_its_results_can_move_together(study, tmp_path_factory):
    Ledger(study.parent / "out", study).settle({"a"})
    moved = study.parent.rename(tmp_path_factory.mktemp("moved") / "project")
    assert Ledger(moved / "out", moved / "study").recorded == {"a"}


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert not any(name.startswith("robopref") for name in plain), f"{path} hides from fingerprints"
    assert not any(node.level for node in nodes if isinstance(node, ast.ImportFrom)), path
    return {
        name.split(".")[0]
        for name in plain + [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
    }


def pins(name):
    listed = yaml.safe_load((ROOT / "envs" / f"{name}.yaml").read_text())["dependencies"]
    flat = [
        one for entry in listed for one in (entry["pip"] if isinstance(entry, dict) else [entry])
    ]
    return dict(re.fullmatch(r"([\w.-]+)==?(\d[\w.]*)", pin).groups() for pin in flat)


def steps():
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    declared = re.findall(r'plan\.add_step\(\s*"(\w+)",\s*env="([\w-]+)"', rules)
    return [*declared, ("vgg_features", "video"), ("rank_items", "decode")]


@pytest.mark.parametrize(("script", "env"), steps())
def test_each_environment_pins_what_its_script_imports(script, env):
    """Snakemake lends a job its own packages, so an undeclared import could seem to work."""
    used = set().union(*map(imports, reached_from(ROOT / "workflow/scripts" / f"{script}.py")))
    declared = {re.sub(r"-base$|^py(?=torch)|-cpu$", "", name) for name in pins(env)}
    distributions = packages_distributions()
    for module in used - sys.stdlib_module_names - {"robopref", "_job"}:
        assert {
            module,
            *(d.lower().replace("_", "-") for d in distributions.get(module, [])),
        } & declared, module
    assert pins(env).items() <= (pins("test") | {"torch": pins("test")["pytorch-cpu"]}).items()
