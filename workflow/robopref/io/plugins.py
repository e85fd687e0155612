"""A user's own decoders and rankers, named as `path/to/file.py:function`."""

import ast
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from robopref.core.errors import InputError, suggest, unreadable_as
from robopref.core.methods import users_code


def load_functions(references: Mapping[str, str]) -> dict[str, Callable[..., Any]]:
    """Run each file, and return its function. It may import the modules that lie beside it."""
    functions = {}
    for name, reference in references.items():
        path, function = split(reference)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        with users_code(str(path)):
            defined = vars(_run(path))
        if not callable(defined.get(function)):
            hint = f"{suggest(function, defined)}Name one after the colon."
            raise InputError(str(path), f"has no function '{function}'", hint)
        functions[name] = defined[function]
    return functions


def source_of(reference: str) -> dict[str, str]:
    """The text of the file, and of the modules beside it that it imports, by their paths."""
    file = split(reference)[0]
    texts, waiting = dict[str, str](), [file]
    while waiting:
        if str(path := waiting.pop()) not in texts:
            with unreadable_as(str(path), "Give a Python file, as in /path/methods.py:function."):
                tree = ast.parse(text := path.read_text(encoding="utf-8"))
            texts[str(path)] = text
            waiting += _local_imports(tree, file.parent)
    return texts


def split(reference: str) -> tuple[Path, str]:
    """The file, and the function's name."""
    path, _, function = reference.rpartition(":")
    return Path(path).expanduser().absolute(), function


def _local_imports(tree: ast.AST, folder: Path) -> list[Path]:
    """A package counts with all its modules."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    tops = sorted({name.partition(".")[0] for name in names})
    return [
        path for top in tops for form in (".py", "/**/*.py") for path in folder.glob(top + form)
    ]


def _run(path: Path) -> ModuleType:
    module = ModuleType(f"robopref_plugin_{path.stem}")
    sys.modules[module.__name__] = module
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # never from stale bytecode
    return module
