"""What the two kinds of posterior have in common."""

from typing import NamedTuple, Protocol

from robopref.core.arrays import Floats

DRAWS = 500


class Posterior(NamedTuple):
    """The utilities' mean (people, items), draws (people, DRAWS, items), and each draw's noise."""

    mean: Floats
    draws: Floats
    noise: Floats  # (people, DRAWS, 2): scale and lapse


class Fit(Protocol):
    """Some hypotheses, each an explanation at a level of noise, fitted to one batch of people."""

    @property
    def evidence(self) -> Floats:
        """(people, hypotheses): the log of how much likelier the answers are than by chance."""

    def posterior(self, weights: Floats, quantiles: Floats) -> Posterior:
        """The mixture with these weights, drawn at `quantiles` (people, DRAWS) if discrete."""
