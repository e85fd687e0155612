"""The contrasts against statsmodels, which must be installed: `pip install statsmodels`."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import logit
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import binom_test, proportion_confint

from claims import LEADING
from robopref.ranking.answers import Answers
from robopref.ranking.contrasts import contrasts
from robopref.ranking.side_bias import SideBias


def against_exact_tests(answers: Answers) -> dict[str, float]:
    """Everyone answers every pair once, so each contrast is a binomial test."""
    ours, wins = contrasts(SideBias(answers), 0), np.bincount(answers.pair, answers.lead > 0)
    p_values = [binom_test(int(won), answers.people) for won in wins]
    ends = np.transpose(proportion_confint(wins, answers.people, method="beta"))
    return {
        "direct: p_value": np.abs(ours["p_value"] - p_values).max(),
        "direct: p_adjusted": np.abs(
            ours["p_adjusted"] - multipletests(p_values, method="holm")[1]
        ).max(),
        "direct: interval": np.abs(ours[["low", "high"]].to_numpy() - ends).max(),
    }


def against_regression(answers: Answers) -> dict[str, float]:
    """With missing pairs, against a logistic regression with errors clustered by person."""
    identity = np.eye(answers.items)[:, 1:]
    model = sm.Logit(answers.lead > 0, identity[answers.low] - identity[answers.high])
    fit = model.fit(disp=False, cov_type="cluster", cov_kwds={"groups": answers.person})
    if (ours := contrasts(SideBias(answers), 0).query("basis == 'model'")).empty:
        return {}
    theirs = fit.t_test(identity[ours["item_a"]] - identity[ours["item_b"]])
    widths = (logit(ours["high"]) - logit(ours["low"])) / np.ptp(theirs.conf_int(), axis=1)
    return {
        "model: log-odds": np.abs(logit(ours["p_a"]) - theirs.effect).max(),
        "model: ratio of the intervals' widths": widths.mean(),
    }


if __name__ == "__main__":
    study = LEADING.but(people=200)
    found = [
        against_exact_tests(study.draw(rng)) | against_regression(study.but(asked=0.4).draw(rng))
        for rng in np.random.default_rng(0).spawn(50)
    ]
    print("The largest difference in each of 50 studies")
    print(pd.DataFrame(found).agg(["median", "max"]).T.to_string(float_format="{:.2g}".format))
