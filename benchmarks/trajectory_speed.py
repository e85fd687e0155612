"""The CPU time of describing trajectories: a study's files, and data frames in a planner's loop.

./run python benchmarks/trajectory_speed.py
"""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from robopref.core.errors import Findings
from robopref.study.files import as_files, list_files
from robopref.study.stimuli import read_stimuli
from robopref.trajectories.measure import measure, trajectory_features
from robopref.trajectories.tables import stimulus_tables

SIZES, ITEMS_A_SCENE = (1_000, 20_000), 20
SCENE = "goal: [1, 0, 0.2]\nobjects: {vase: {position: [0.5, 0.1, 0.1], radius: 0.05}}\n"


def reach(rng: np.random.Generator) -> pd.DataFrame:
    """A hundred samples of a bent path."""
    x = np.sin(np.linspace(0, np.pi / 2, 100)) ** 2
    y, z = rng.normal(0, 0.1, (2, 1)) * np.sin(np.pi * x)
    return pd.DataFrame({"t": np.linspace(0, rng.uniform(3, 7), 100), "x": x, "y": y, "z": z})


def write_study(folder: Path, items: int, rng: np.random.Generator) -> None:
    """Blocks that each have a scene of their own."""
    for part in ("trajectories", "scenes"):
        (folder / part).mkdir(parents=True)
    rows = ["block,item,role,scene"]
    for item in range(items):
        reach(rng).round(5).to_csv(folder / f"trajectories/{item}.csv", index=False)
        (folder / f"scenes/{(block := item // ITEMS_A_SCENE)}.yaml").write_text(SCENE)
        rows.append(f"{block},{item},candidate,{block}")
    (folder / "blocks.csv").write_text("\n".join(rows))


def main() -> None:
    """Print the milliseconds for one trajectory."""
    rng = np.random.default_rng(0)
    tables, start = [reach(rng) for _ in range(1000)], time.process_time()
    for table in tables:
        trajectory_features(table)
    print(f"a data frame: {time.process_time() - start:.2f} ms")
    for items in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_study(Path(folder, "stimuli"), items, rng)
            start = time.process_time()
            read = read_stimuli(as_files(list_files(Path(folder))), findings := Findings(), {})
            findings.raise_any()
            stimulus_tables(read, *measure(read))
        each = 1000 * (time.process_time() - start) / items
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{items:,} files, to the tables: {each:.2f} ms each, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
