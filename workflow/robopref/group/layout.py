"""Which space a block gets: one from what is known of its items, or one learnt from its answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from robopref.core import notes
from robopref.core.arrays import Floats
from robopref.core.items import Items
from robopref.group.centres import space_bound
from robopref.group.graphs import Graphs
from robopref.group.space import place_items
from robopref.group.unfolding import unfold
from robopref.group.verdicts import LEARNT

SOURCES = ("features", "video", "trajectories", LEARNT)


def lay_out(
    stimuli: Items,
    block: str,
    items: Sequence[str],
    answers: Mapping[str, Graphs],
    settings: Mapping[str, Any],
) -> tuple[Floats, dict[str, Any]]:
    """The first usable space (items, q) and its row of blocks.tsv. q is zero if there is none.

    `answers` has the people's graphs for each kind of feedback; the most confident kind teaches.
    """
    remarks, wanted = [], settings["dimensions"]
    sources = [settings["space"]] if settings["space"] else SOURCES
    for source in sources if len(items) > 2 else ():
        about: dict[str, Any]
        if source == LEARNT:
            teacher = max(sorted(answers), key=lambda kind: answers[kind].weight.sum().round(6))
            space, about = unfold(answers[teacher], len(items), wanted), {"learnt_from": teacher}
        elif described := stimuli.describe(block, items, [source]):
            space = place_items(points := described[1].to_numpy(), wanted)
            variances = np.linalg.svd(points, compute_uv=False) ** 2
            about = {"variance_kept": variances[: space.shape[1]].sum() / variances.sum()}
        else:
            remarks += [notes.items_alike(source)] if settings["space"] else []
            continue
        if q := space.shape[1]:
            if q < wanted:
                remarks.append(notes.fewer_dimensions(q, wanted))
            about |= {"source": source, "dimensions": q, "bound": space_bound(space)}
            return space, about | {"note": "; ".join(remarks)}
        remarks.append(notes.too_few_places(source))
    reason = "; ".join(remarks) or notes.TOO_FEW_ITEMS
    return np.zeros((len(items), 0)), {"dimensions": 0, "note": notes.nobody_placed(reason)}
