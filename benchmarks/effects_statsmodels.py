"""The factors' effects against statsmodels, which must be installed.

python benchmarks/effects_statsmodels.py ANSWERS.csv PARTICIPANTS.csv FACTOR ...
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "workflow"))

import robopref


def against_statsmodels(answers: pd.DataFrame, people: pd.DataFrame, factor: str) -> dict:
    """For a factor with two categories: our test and effects, and how far statsmodels' differ."""
    ours = robopref.compare(answers, people, [factor])
    rows = answers.dropna(subset="choice").merge(people, on="participant")
    rows["won"] = np.where(rows["choice"] == "tie", 0.5, rows["choice"] == rows["item_a"])
    rows["x"] = 1.0 * (rows[factor] == ours.item_effects["level"][0])
    turned = rows.assign(item_a=rows["item_b"], item_b=rows["item_a"], won=1 - rows["won"])
    gaps, ratios = [], []
    for effect in ours.item_effects.itertuples():
        own = pd.concat([rows, turned]).query("item_a == @effect.item")
        fit = smf.ols("won ~ x + C(item_b)", own).fit(
            cov_type="cluster", cov_kwds={"groups": own["participant"]}
        )
        gaps.append(abs(fit.params["x"] - effect.effect))
        ratios.append((effect.high - effect.low) / np.ptp(fit.conf_int().loc["x"]))
    # Bradley-Terry with a score for each item and category, and errors clustered by person.
    items = ours.item_effects["item"].to_numpy()[1:]
    design = np.subtract(
        *(1.0 * (rows[[side]].to_numpy() == items) for side in ("item_a", "item_b"))
    )
    both = np.column_stack([design, design * rows[["x"]].to_numpy()])
    fit = sm.GLM(rows["won"].to_numpy(), both, sm.families.Binomial()).fit(
        cov_type="cluster", cov_kwds={"groups": rows["participant"].to_numpy()}
    )
    shift, spread = fit.params[len(items) :], fit.cov_params()[len(items) :, len(items) :]
    return {
        "p": ours.effects["p_value"][0],
        "p, Bradley-Terry": stats.chi2.sf(shift @ np.linalg.solve(spread, shift), len(items)),
        "largest gap in an effect": max(gaps),
        "widest interval, as a ratio": max(ratios),
        "narrowest": min(ratios),
    }


if __name__ == "__main__":
    answers, people = map(pd.read_csv, sys.argv[1:3])
    found = {factor: against_statsmodels(answers, people, factor) for factor in sys.argv[3:]}
    print(pd.DataFrame(found).T.to_string(float_format="{:.3g}".format))
