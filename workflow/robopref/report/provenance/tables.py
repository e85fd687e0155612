"""The inputs, the code and the packages behind a run."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from robopref import __version__
from robopref.io.digest import digest
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results

MOST_INPUTS = 2000


def code_version(run: Mapping[str, Any]) -> str:
    """The release, and a digest of every script, module and environment file that was run."""
    code = digest({rule["rule"]: rule["code"] for rule in run["rules"]})
    return f"robopref {__version__} (code digest {code})"


def provenance_tables(results: Results, run: Mapping[str, Any]) -> Iterator[Listing]:
    """Checksums, each rule's code, and the packages."""
    inputs = listing(
        "Input files and their checksums",
        "inputs.tsv",
        results["inputs"],
        MOST_INPUTS,
        file="File",
        bytes="Bytes|,.0f",
        sha256="SHA-256",
    )
    code = listing(
        "The code of each rule",
        "figures/rules.tsv",
        pd.DataFrame(run["rules"]),
        rule="Rule",
        does="What it does",
        jobs="Jobs|,",
        code="Digest of its script, modules and environment",
    )
    packages = listing(
        "Packages",
        "environments/, which also lists their dependencies",
        _packages(run["environments"]),
        package="Package",
        version="Version",
        build="Build",
        used="Environments",
    )
    yield from folded([*inputs, *code, *packages])


def _packages(environments: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """Those that the environments ask for, as the jobs found them installed."""
    rows = []
    for name, environment in environments.items():
        record = Path(environment["installed"])
        lines = record.read_text(encoding="utf-8").split() if record.exists() else []
        found = {package: rest for package, *rest in (line.split("=") for line in lines)}
        for package, pin in environment["pins"].items():
            rows.append((package, *found.get(package, (pin, "as pinned")), name))
    table = pd.DataFrame(rows, columns=["package", "version", "build", "used"])
    return table.groupby(["package", "version", "build"], as_index=False)["used"].agg(", ".join)
