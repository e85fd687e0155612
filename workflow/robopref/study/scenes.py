"""stimuli/scenes/: the table, the goal and the objects round a trajectory."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import Findings, InputError, suggest, truncated_list, unreadable_as
from robopref.core.ids import normalise_id
from robopref.core.motion import Obstacle, Scene
from robopref.study.files import File, by_stem
from robopref.study.yaml_file import read_yaml

OBJECT_KEYS = ("name", "position", "size", "radius")


def read_scenes(files: Sequence[File], findings: Findings) -> dict[str, Scene]:
    """Each scene by its folded name."""
    scenes = {}
    for name, file in by_stem(files, findings).items():
        scenes[normalise_id(name)] = Scene()  # a faulty one is not also called missing
        with findings.collecting(), unreadable_as(file.name, "Compare it with the manual's."):
            scenes[normalise_id(name)] = _scene(read_yaml(file), file.name)
    return scenes


def as_scene(given: Scene | Mapping[str, Any] | str | Path | None) -> Scene:
    """A scene from its file, or from a dictionary with that file's keys."""
    if isinstance(given, str | Path):
        return _scene(read_yaml(File(str(given), str(given))), str(given))
    return given if isinstance(given, Scene) else _scene(given or {}, "scene")


def _scene(content: Any, place: str) -> Scene:
    given = _keys(content, ("table", "goal", "objects"), place)
    table, goal, objects = given.get("table"), given.get("goal"), given.get("objects") or {}
    if isinstance(table, dict):
        table = _keys(table, ("height",), f"{place}, table").get("height")
    if not isinstance(objects, dict | list):
        raise InputError(f"{place}, objects", "is no list", "Give each object a `position`.")
    if isinstance(objects, list):
        listed = [_keys(entry, OBJECT_KEYS, f"{place}, objects") for entry in objects]
        objects = {str(entry.get("name", number)): entry for number, entry in enumerate(listed, 1)}
        if len(objects) < len(listed):
            raise InputError(place, "has two objects of one name", "Rename one.")
    return Scene(
        _length(table, f"{place}, table") if table is not None else None,
        _point(goal, f"{place}, goal") if goal is not None else None,
        {
            str(name): _obstacle(entry, f"{place}, object '{name}'")
            for name, entry in objects.items()
        },
    )


def _obstacle(content: Any, place: str) -> Obstacle:
    given = _keys(content, OBJECT_KEYS, place)
    obstacle = Obstacle(
        _point(given.get("position"), f"{place}, position"),
        _point(given.get("size", [0, 0, 0]), f"{place}, size"),
        _length(given.get("radius", 0), f"{place}, radius"),
    )
    if obstacle.radius < 0 or (obstacle.size < 0).any():
        raise InputError(place, "has a negative size", "Give its radius or its sides, in metres.")
    return obstacle


def _keys(content: Any, allowed: Sequence[str], place: str) -> Mapping[str, Any]:
    if not isinstance(content, dict):
        raise InputError(
            place, "is not made of `key: value` lines", f"Use the keys {truncated_list(allowed)}."
        )
    for key in content.keys() - set(allowed):
        cure = f"{suggest(str(key), allowed)}The keys are {truncated_list(allowed)}."
        raise InputError(place, f"the key '{key}' is unknown", cure)
    return content


def _length(content: Any, place: str) -> float:
    with unreadable_as(place, "Give one number, in metres."):
        return float(np.asarray_chkfinite(content, dtype=float).item())


def _point(content: Any, place: str) -> Floats:
    """A point (x, y, z), whose z is NaN if the scene is a floor plan."""
    with unreadable_as(place, "Give it as [x, y, z] or [x, y], in metres."):
        point = np.asarray_chkfinite(content, dtype=float)
        return np.append(point, np.nan) if point.shape == (2,) else point.reshape(3)
