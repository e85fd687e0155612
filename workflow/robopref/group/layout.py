"""Which space a block gets: the one that the settings name, or the one that predicts best."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from robopref.core import notes
from robopref.core.arrays import Floats
from robopref.core.items import Items
from robopref.group.centres import space_bound
from robopref.group.choice import Choice, Recipe
from robopref.group.graphs import Graphs, unnamed
from robopref.group.space import place_items
from robopref.group.verdicts import LEARNT, PRINCIPAL, UNFOLDED

SOURCES = ("features", "trajectories", "video")
DIMENSIONS = (2, 3, 4)  # that are tried. A space that the settings name has the first


def lay_out(
    stimuli: Items,
    block: str,
    items: Sequence[str],
    answers: Mapping[str, Graphs],
    separate: Mapping[str, Graphs],
    settings: Mapping[str, Any],
    seed: int,
) -> tuple[Floats, Choice, dict[str, Any]]:
    """The space (items, q), what chose it, and its row of blocks.tsv. q is zero if there is none.

    `answers` has the people's graphs for each kind of feedback; the most confident kind teaches.
    `separate` has the same without the pairs of rankings.
    """
    named, asked = settings["space"], settings["dimensions"]
    dimensions = [asked] if asked else DIMENSIONS
    points, remarks = _points(stimuli, block, items, named, dimensions[0])
    fixed = named and Recipe(named, UNFOLDED if named == LEARNT else PRINCIPAL, dimensions[0])
    choice = Choice(len(items), points, dimensions, fixed)
    if len(items) > 2 and (points or named in (None, LEARNT)):
        teacher = max(sorted(answers), key=lambda kind: answers[kind].weight.sum().round(6))
        graphs = unnamed(answers[teacher])
        recipe = choice.choose(graphs, unnamed(separate[teacher]), np.random.default_rng(seed))
        if q := (space := choice.fit(recipe, graphs)).shape[1]:
            about = recipe._asdict() | {"dimensions": q, "bound": space_bound(space)}
            if recipe.method == PRINCIPAL:
                variances = np.linalg.svd(points[recipe.source], compute_uv=False) ** 2
                about["variance_kept"] = variances[:q].sum() / variances.sum()
            else:
                about["learnt_from"] = teacher
            if q < dimensions[0] and (named or asked):
                remarks.append(notes.fewer_dimensions(q, dimensions[0]))
            return space, choice, about | {"note": "; ".join(remarks)}
        remarks.append(notes.too_few_places(recipe.source))
    reason = "; ".join(remarks) or notes.TOO_FEW_ITEMS
    return np.zeros((len(items), 0)), choice, {"dimensions": 0, "note": notes.nobody_placed(reason)}


def _points(
    stimuli: Items, block: str, items: Sequence[str], named: str | None, dimensions: int
) -> tuple[dict[str, Floats], list[str]]:
    """The features of each source that gives a space, and what is wrong with those that do not."""
    points, remarks = {}, []
    for source in SOURCES if len(items) > 2 else ():
        if named not in (None, source):
            continue
        if not (described := stimuli.describe(block, items, [source])):
            remarks += [notes.items_alike(source)] if named else []
        elif place_items(features := described[1].to_numpy(), dimensions).size:
            points[source] = features
        else:
            remarks.append(notes.too_few_places(source))
    return points, remarks
