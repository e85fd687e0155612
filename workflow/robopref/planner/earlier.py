"""The tables of an earlier study that the planner can learn from, found before any job runs."""

from pathlib import Path

SCORES, POPULATION = "decoding/scores", "group/population"


def earlier_tables(results: str | None) -> dict[str, str]:
    """Name and path of those of the two tables that the results folder has."""
    if not results:
        return {}
    paths = {name: Path(results, f"{name}.tsv").expanduser() for name in (SCORES, POPULATION)}
    return {name: str(path) for name, path in paths.items() if path.is_file()}
