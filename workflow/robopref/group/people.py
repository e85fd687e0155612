"""What needs names: each person's polytope, centre and distinctiveness."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtr

from robopref.core.arrays import Floats
from robopref.group import graphs
from robopref.group.centres import BOUNDED, INCONSISTENT, centre_of, chebyshev_centres, space_bound
from robopref.group.columns import spell_out
from robopref.group.distinctiveness import distinctiveness
from robopref.group.halfspaces import Polytopes, margins
from robopref.group.trust import relate

ZERO = 1e-6


class People:
    """One block's named people under one kind of feedback. All is solved once for each pattern of
    answers; `rows` has one row a person.
    """

    def __init__(
        self, personal: graphs.Graphs, trust: pd.Series, items: Any, space: Floats
    ) -> None:
        self.personal, self.items, self.space = personal, items, space
        self.patterns, self.pattern_of = graphs.distinct(personal)
        self.counts, polytopes = np.bincount(self.pattern_of), Polytopes.of(self.patterns, space)
        table, centres = chebyshev_centres(polytopes, space_bound(space))
        inconsistent = (table["region"] == INCONSISTENT).to_numpy()
        distances, self.reference = distinctiveness(polytopes, self.counts, inconsistent)
        table = table.assign(
            **spell_out({"x.": centres}),
            cycles=graphs.count_cycles(self.patterns),
            distinctiveness=np.where(distances < ZERO, 0, distances),
        )
        self.centres = centres[self.pattern_of]
        self.rows = table.iloc[self.pattern_of].reset_index(drop=True)
        self.rows["participant"], self.rows["trust"] = trust.index, trust.to_numpy(float)

    def edges(self) -> pd.DataFrame:
        """Everyone's graph, and how far their centre lies on the wrong side of each edge."""
        edges = self.personal
        miss = -margins(edges, self.space, self.centres[edges.owner])
        ends = {"item_a": self.items[edges.winner], "item_b": self.items[edges.loser]}
        table = pd.DataFrame(
            ends | {"weight": edges.weight, "miss": np.where(miss < ZERO, 0, miss)}
        )
        return table.assign(participant=self.rows["participant"].to_numpy()[edges.owner])

    def summary(self) -> dict[str, Any]:
        """The reference point, those who share it, and how trust goes with standing apart."""
        sharing = (self.rows["distinctiveness"] == 0) & (self.rows["region"] != INCONSISTENT)
        found = {"people": len(self.rows), "sharing": sharing.sum(), "reference_x.": self.reference}
        if sharing.any():
            together = self.personal.select(np.flatnonzero(sharing))
            graph = graphs.one_graph(together.winner, together.loser)
            found["shared_x."] = centre_of(graph, self.space)
        return found | relate(self.rows["distinctiveness"], self.rows["trust"])

    def within(self, mean: Floats, alpha: float) -> dict[str, Any]:
        """The paper's Table II: the shares of bounded people within α and 2α of the mean."""
        gaps = np.linalg.norm(self.centres[self.rows["region"] == BOUNDED] - mean, axis=1)
        found: dict[str, Any] = {"bounded": len(gaps)}
        for times, name in ((1, "within_alpha"), (2, "within_2alpha")) if len(gaps) else ():
            found[name] = np.mean(gaps <= times * alpha + ZERO)
            found[f"expected_{name}"] = chdtr(len(mean), times**2)  # the chi distribution
        return found
