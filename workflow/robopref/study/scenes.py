"""stimuli/scenes/: the table, the goal and the objects round a trajectory."""

from collections.abc import Mapping, Sequence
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
        scenes[normalise_id(name)] = (
            Scene()
        )  # a faulty scene is reported once, not also as a missing one
        with findings.collecting():
            scenes[normalise_id(name)] = _scene(file)
    return scenes


def _scene(file: File) -> Scene:
    given = _keys(read_yaml(file), ("table", "goal", "objects"), file.name)
    table, goal, objects = given.get("table"), given.get("goal"), given.get("objects") or {}
    if isinstance(table, dict):
        table = _keys(table, ("height",), f"{file.name}, table").get("height")
    if not isinstance(objects, dict):
        listed = [_keys(entry, OBJECT_KEYS, f"{file.name}, objects") for entry in objects]
        objects = {str(entry.get("name", number)): entry for number, entry in enumerate(listed, 1)}
        if len(objects) < len(listed):
            raise InputError(file.name, "has two objects of one name", "Rename one.")
    return Scene(
        float(_numbers(table, 1, f"{file.name}, table")[0]) if table else None,
        _numbers(goal, 3, f"{file.name}, goal") if goal else None,
        {
            name: _obstacle(entry, f"{file.name}, object '{name}'")
            for name, entry in objects.items()
        },
    )


def _obstacle(content: Any, place: str) -> Obstacle:
    given = _keys(content, OBJECT_KEYS, place)
    return Obstacle(
        _numbers(given.get("position"), 3, f"{place}, position"),
        _numbers(given.get("size", [0, 0, 0]), 3, f"{place}, size"),
        float(_numbers(given.get("radius", 0), 1, f"{place}, radius")[0]),
    )


def _keys(content: Any, allowed: Sequence[str], place: str) -> Mapping[str, Any]:
    if not isinstance(content, dict):
        raise InputError(
            place, "is not made of `key: value` lines", f"Use the keys {truncated_list(allowed)}."
        )
    for key in content.keys() - set(allowed):
        cure = f"{suggest(key, allowed)}The keys are {truncated_list(allowed)}."
        raise InputError(place, f"the key '{key}' is unknown", cure)
    return content


def _numbers(content: Any, size: int, place: str) -> Floats:
    cure = "Give one number, in metres." if size == 1 else "Give it as [x, y, z], in metres."
    with unreadable_as(place, cure):
        return np.asarray_chkfinite(content, dtype=float).reshape(size)
