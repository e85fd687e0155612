"""Reading YAML as it was typed."""

from typing import Any

import yaml

from robopref.core.errors import InputError
from robopref.io.locations import manual_page
from robopref.study import limits
from robopref.study.files import File


class _Loader(yaml.BaseLoader):  # type: ignore[misc]
    """Keeps every value as text, so that `007` and `no` survive, and refuses repeated keys."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > limits.YAML_DEPTH or self.check_event(yaml.AliasEvent):
            what = f"aliases, and nesting past {limits.YAML_DEPTH} levels, are not accepted"
            raise yaml.MarkedYAMLError(problem=what, problem_mark=self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                what = f"'{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=what, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(file: File) -> dict[str, Any]:
    """The `key: value` pairs of a YAML file, with text for every value."""
    try:
        content = yaml.load(file.text(limits.YAML_BYTES, may_be_empty=True), _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{file.name}, line {mark.line + 1}" if mark else file.name
        what = getattr(error, "problem", None) or "this is not YAML"
        cure = "Indent with spaces, give each key once, and put quotes round unusual text."
        raise InputError(place, what, cure) from error
    if not isinstance(content or {}, dict):
        cure = f"See {manual_page('study-folder')}."
        raise InputError(file.name, "holds no `key: value` lines", cure)
    return content or {}
