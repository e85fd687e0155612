"""What the planner takes to be true of the people: from settings, or from an earlier study."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, unreadable_as
from robopref.core.methods import FEEDBACK_ORDER
from robopref.core.preferences import headline
from robopref.core.tables import SCHEMAS
from robopref.io import tsv
from robopref.planner.earlier import POPULATION, SCORES

CURE = "Set planner.results to the results folder of a finished run, or leave it out."


@dataclass(frozen=True)
class Assumptions:
    """Each simulated person's accuracy is drawn from `accuracies`."""

    items: int
    accuracies: Floats
    confidence: bool  # whether an answer comes with a probability, as a decoder's does
    spread: float  # of the ideal points, where the items' RMS distance from their centre is one

    def described(self) -> dict[str, float]:
        """Columns for the planner's tables."""
        accuracy = float(self.accuracies.mean())
        return {"items": self.items, "accuracy": accuracy, "spread": self.spread}


def assume(planner: Mapping[str, Any], earlier: Mapping[str, str]) -> Assumptions:
    """The settings, with whatever the `earlier` tables (name: path) measured in their place."""
    given = Assumptions(
        planner["items"], np.array([planner["accuracy"]]), planner["confidence"], planner["spread"]
    )
    if not planner["results"]:
        return given
    measured: dict[str, Any] = {}
    for name, read in ((SCORES, _accuracies), (POPULATION, _spread)):
        if name in earlier:
            with unreadable_as(earlier[name], CURE):
                measured |= read(tsv.read(earlier[name], SCHEMAS[name]))
    if not measured:
        raise InputError(planner["results"], "holds no decoder's accuracy and no spread", CURE)
    return replace(given, **measured)


def _accuracies(scores: pd.DataFrame) -> dict[str, Any]:
    """Each person's, from the default decoder and the fullest kind of feedback."""
    decoded = headline(scores).query("decoder != ''").dropna(subset="accuracy")
    if decoded.empty:
        return {}
    own = decoded[decoded["feedback"] == min(decoded["feedback"], key=FEEDBACK_ORDER.index)]
    # Plain accuracy would credit a decoder for the base rate of unbalanced classes.
    return {"accuracies": own["balanced_accuracy"].to_numpy(float), "confidence": True}


def _spread(population: pd.DataFrame) -> dict[str, Any]:
    """The median over blocks, from the kind of feedback that has the least noise."""
    for kind in ("answer", "button", *FEEDBACK_ORDER):
        if len(spreads := population.loc[population["feedback"] == kind, "spread"].dropna()):
            return {"spread": float(spreads.median())}
    return {}
