"""The figures that the two papers print. They are only ever shown as theirs, beside the demo's."""

from itertools import product

import pandas as pd

METRICS = ("regret", "ndcg1", "ndcg3")
KINDS = ("observation", "statement", "combined", "button")

# Kolkhorst, Burgard and Tangermann (arXiv:1909.01039): IV-A, IV-B and Table I.
PARTICIPANTS, KEPT = 14, 11
ACCURACY = dict(zip(KINDS, (0.632, 0.758, 0.779, 0.925), strict=True))
ALIGNED_ACCURACY = {"start": 0.534, "end": 0.592}
_TABLE_ONE = {
    "perceptron": ".154 .112 .111 .076  .637 .723 .744 .812  .679 .719 .732 .772",
    "borda": ".132 .105 .105 .078  .680 .743 .752 .812  .677 .727 .747 .815",
    "borda_confidence": ".132 .074 .073 .078  .680 .820 .822 .812  .677 .821 .841 .815",
    "feature_logistic": ".106 .089 .092 .053  .740 .777 .787 .869  .735 .776 .781 .847",
}
TABLE_ONE = pd.DataFrame(
    [[float(cell) for cell in row.split()] for row in _TABLE_ONE.values()],
    index=list(_TABLE_ONE),
    columns=pd.MultiIndex.from_tuples(list(product(METRICS, KINDS))),
)

# Vella, Williams, Chapman and Manzie (arXiv:2203.14437): Tables I and II.
RESPONDENTS = 43
WITHIN_ALPHA, WITHIN_2ALPHA = 0.541, 1.0
CENTRE_GAP_AT_MOST = 0.1  # in units of α
