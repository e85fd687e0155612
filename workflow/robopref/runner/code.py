"""A digest of the code that a script runs: itself, and the library modules that it reaches."""

import re
from functools import cache
from pathlib import Path

from robopref.io.digest import digest
from robopref.io.locations import ROOT

LIBRARY = ROOT / "workflow"
PACKAGE = LIBRARY / "robopref" / "__init__.py"
IMPORT = re.compile(r"^\s*from (robopref[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def code_digest(script: Path) -> str:
    """Changes when the script, a module that it imports, or such a module's templates change."""
    files = sorted(reached_from(script))
    templates = [t for file in files for t in _templates(file.parent)]
    return digest([_text(file) for file in files + sorted(set(templates))])


def reached_from(script: Path) -> set[Path]:
    """The script and every library module that it imports, directly or not."""
    reached, waiting = set(), [script]
    while waiting:
        if (file := waiting.pop()) not in reached:
            reached.add(file)
            waiting += _imports(file)
    return reached


@cache
def _imports(file: Path) -> list[Path]:
    # The library imports itself only by `from robopref… import …`; a test holds it to that.
    modules = []
    for package, names in IMPORT.findall(_text(file)):
        path = LIBRARY.joinpath(*package.split("."))
        modules += [path.with_suffix(".py")]
        modules += [path / f"{name}.py" for name in re.findall(r"\w+", names)]
        packages = [path, *path.parents][: package.count(".") + 1]
        modules += [folder / "__init__.py" for folder in packages]
    # The package's own file imports the public functions only when they are used.
    return [module for module in modules if module.is_file() and file != PACKAGE]


@cache
def _templates(folder: Path) -> list[Path]:
    return list(folder.glob("templates/*"))


@cache
def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")
