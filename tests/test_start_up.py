"""A small survey's time goes into imports, so its jobs load no slow module that they do not use."""

import ast
import subprocess
import sys

import pytest
from scipy import stats

from robopref.cohort.respondents import beta_binomial_cdf
from robopref.io.locations import ROOT

NEVER_NEEDED = ("scipy.stats", "scipy.interpolate", "cvxpy", "mne", "sklearn", "torch")


def test_the_jobs_of_a_survey_import_nothing_slow():
    names = ("check_study", "collect_preferences", "describe_stimuli", "rank_items", "write_report")
    imports = [
        ast.unparse(node)
        for name in names
        for node in ast.parse((ROOT / "workflow/scripts" / f"{name}.py").read_text()).body
        if isinstance(node, ast.ImportFrom) and node.module.startswith("robopref")
    ]
    script = "\n".join([*imports, "import sys", "print(*sys.modules)"])
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "robopref.report.page" in loaded
    assert not set(loaded) & set(NEVER_NEEDED)


@pytest.mark.parametrize("case", [(0, 12, 0.005), (1, 12, 3), (7, 100, 40), (30, 500, 5e5)])
def test_the_beta_binomial_is_scipys(case):
    assert beta_binomial_cdf(*case) == pytest.approx(stats.betabinom.cdf(*case, case[2]), rel=1e-6)
