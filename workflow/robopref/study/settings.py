"""The settings of a run: the defaults, then study.yaml, then the command line."""

import contextlib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cache
from typing import Any

import jsonschema
import yaml

from robopref.core.errors import InputError, suggest, truncated_list
from robopref.io.locations import ROOT, manual_page
from robopref.study.files import File
from robopref.study.yaml_file import read_yaml

Settings = dict[str, Any]
OWN_METHODS = ("decoders", "rankers")
WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@cache
def schema() -> dict[str, Any]:
    """The JSON Schema that lists, describes and constrains every setting."""
    text = (ROOT / "workflow" / "schemas" / "config.schema.yaml").read_text()
    return dict(yaml.safe_load(text))


@cache
def default_settings() -> Settings:
    """Those of config/config.yaml."""
    config = File("config/config.yaml", str(ROOT / "config" / "config.yaml"))
    return checked(read_yaml(config), config.name)


def study_settings_in(file: File) -> Settings:
    """Those of a study.yaml. A study folder may come from anyone, so it never runs code."""
    given = read_yaml(file)
    for key in given.keys() & OWN_METHODS:
        hint = f"Give it on the command line: --config '{key}={{name: /path/methods.py:function}}'."
        raise InputError(file.name, f"sets '{key}', but a study folder never runs code", hint)
    return checked(given, file.name)


def with_defaults(given: Mapping[str, Any]) -> Settings:
    """The settings of a call from Python."""
    try:
        return merged(default_settings(), checked(given, "The call"))
    except ExceptionGroup as group:
        raise InputError.of(map(str, group.exceptions)) from None


def checked(given: Mapping[str, Any], origin: str) -> Settings:
    """Settings with the types that the schema asks for. All their faults are raised together."""
    settings = _typed(given, schema())
    errors = jsonschema.Draft202012Validator(schema()).iter_errors(settings)
    if problems := [problem for error in errors for problem in _explain(error, origin)]:
        raise ExceptionGroup(origin, problems)
    return dict(settings)


def merged(*layers: Mapping[str, Any]) -> Settings:
    """Later layers override earlier ones, key by key. The layers themselves are not shared."""
    settings: Settings = {}
    for layer in layers:
        for key, value in layer.items():
            nested = isinstance(value, dict) and isinstance(settings.get(key), dict)
            settings[key] = merged(settings[key], value) if nested else deepcopy(value)
    return settings


def pick(settings: Settings, *keys: str) -> Settings:
    """Only the named settings; `eeg.pattern` names one inside a section."""
    picked = []
    for key in keys:
        section, _, inner = key.partition(".")
        picked.append({section: {inner: settings[section][inner]} if inner else settings[section]})
    return merged(*picked)


def _typed(value: Any, rule: Mapping[str, Any]) -> Any:
    """Turn typed text into what `rule` expects. What does not fit is left for the validator."""
    kinds = rule.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    value = list(value) if isinstance(value, tuple) else value
    if value in (None, "", "~", "null"):
        return (
            None
            if "null" in kinds
            else {}
            if "object" in kinds
            else []
            if "array" in kinds
            else value
        )
    if "array" in kinds:
        return [
            _typed(entry, rule["items"])
            for entry in (value if isinstance(value, list) else [value])
        ]
    if isinstance(value, Mapping):
        known, others = rule.get("properties", {}), rule.get("additionalProperties") or {}
        return {str(k): _typed(v, known.get(k, others)) for k, v in value.items()}
    if isinstance(value, list):
        return value
    if "boolean" in kinds:
        return WORDS.get(str(value).lower(), value)
    if "integer" in kinds or "number" in kinds:
        with contextlib.suppress(ValueError, OverflowError):
            number = float(str(value))
            return int(number) if number == int(number) else number
    return str(value) if "string" in kinds else value


def _explain(error: jsonschema.ValidationError, origin: str) -> Iterator[InputError]:
    section = "".join(f"{key}." for key in error.path if isinstance(key, str))
    rule: Any = error.schema
    if error.validator != "additionalProperties":
        hint = suggest(str(error.instance), rule["enum"]) if error.validator == "enum" else ""
        cure = hint + rule.get("description", f"See {manual_page('settings')}.")
        yield InputError(f"{origin}, {section[:-1]}", error.message, cure)
        return
    for key in sorted(set(error.instance) - set(rule["properties"])):
        everywhere = [name for name in _all_keys(schema()) if name.endswith(f".{key}")]
        hint = (
            f"Did you mean '{everywhere[0]}'? " if everywhere else suggest(key, rule["properties"])
        )
        cure = f"{hint}The keys here are {truncated_list(rule['properties'], 20)}."
        yield InputError(origin, f"there is no setting '{section}{key}'", cure)


def _all_keys(rule: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, inner in rule.get("properties", {}).items():
        yield prefix + key
        yield from _all_keys(inner, f"{prefix}{key}.")
