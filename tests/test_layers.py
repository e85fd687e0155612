"""Each package keeps to its role, and importing one changes nothing."""

import ast
import re
import subprocess
import sys

import pytest

from lab import ROOT
from robopref.runner.code import reached_from

LIBRARY = ROOT / "workflow/robopref"
SCIENCE = ("eeg", "trajectories", "video", "ranking", "group", "reward")
# These are also the public way to load a saved model.
LOADERS = ("eeg/saved.py", "reward/saved.py", "video/saved.py")


def modules(*packages):
    return [path for package in packages for path in sorted((LIBRARY / package).rglob("*.py"))]


def imported(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    froms = [n for n in nodes if isinstance(n, ast.ImportFrom)]
    return plain + [f"{node.module}.{alias.name}" for node in froms for alias in node.names]


def test_the_library_never_imports_snakemake():
    assert not [p for p in modules(".") if any(n.startswith("snakemake") for n in imported(p))]


def test_the_core_stands_on_nothing_else():
    for path in modules("core"):
        ours = [name for name in imported(path) if name.startswith("robopref.")]
        assert all(name.startswith("robopref.core.") for name in ours), path


def test_the_science_neither_stores_nor_reports():
    outside = re.compile(r"robopref\.(report|runner|simulate|api|io\.(store|tsv|results|atomic))\b")
    for path in modules(*SCIENCE):
        if str(path.relative_to(LIBRARY)) not in LOADERS:
            assert not [name for name in imported(path) if outside.match(name)], path


def test_the_report_draws_no_samples_and_fits_nothing():
    statistics = re.compile(r"default_rng|\.sem\(|\.corr\(|linalg\.(svd|lstsq|eig)|scipy\.stats")
    assert not [path for path in modules("report") if statistics.search(path.read_text())]


@pytest.mark.parametrize(
    "script", ["check_study", "cut_windows", "classify", "rank_items", "analyse_group"]
)
def test_data_flows_one_way(script):
    reached = reached_from(ROOT / "workflow/scripts" / f"{script}.py")
    packages = {path.relative_to(LIBRARY).parts[0] for path in reached if LIBRARY in path.parents}
    assert "core" in packages
    assert not packages & {"simulate", "report"}


def test_importing_changes_no_global_setting():
    """The third-party packages come first, since some of them do change settings."""
    paths = [p for p in modules(".") if p.stem != "__init__" and "collect" not in p.parts]
    ours = [".".join(p.relative_to(LIBRARY.parent).with_suffix("").parts) for p in paths]
    statements = {
        ast.unparse(node)
        for path in paths
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.Import | ast.ImportFrom) and "robopref" not in ast.unparse(node)
    }
    script = f"""
for statement in {sorted(statements)}:
    exec(statement, {{}})
import gc, importlib, logging, os, sys, warnings, matplotlib, mne, numpy, torch
def state():
    return repr([
        list(dict.items(matplotlib.rcParams)),
        numpy.geterr(), warnings.filters, dict(os.environ), sys.path, gc.get_threshold(),
        logging.getLogger().level, mne.utils.logger.level, torch.get_num_threads(),
    ])
before = state()
for module in {ours}:
    importlib.import_module(module)
assert state() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)
