"""The closed loop against the paper's protocol and ranker, with simulated participants.

Each person first sits through a session with buttons, as long as the paper's, which trains their
decoder. Then they judge new blocks twice, with nine comparisons a block: once by the schedule, and
once in the closed loop. Both go through the server, in simulated time.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from ranking_common import ratio
from robopref.core.arrays import Floats
from robopref.eeg.saved import Decoder
from robopref.ranking import metrics
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.rankers import borda_confidence
from simulated_participant import Head, Sitting, calibrated, put_paths

CALIBRATION_BLOCKS = 16


def decoded_offline(sitting: Sitting, decoder: Decoder, clips: bool) -> pd.DataFrame:
    """Each statement with its `p_agree` from the whole recording, and from its `clips` if asked."""
    events = pd.DataFrame(json.loads(text) | {"onset": at} for at, text in sitting.markers)
    stated = events[events["trial_type"] == "statement"]
    seen = events.groupby(["showing", "item"])["onset"].agg(["min", np.ptp])
    videos = [
        [tuple(seen.loc[row.showing, item]) for item in (row.better, row.worse)]
        for row in stated.itertuples()
    ]
    p_agree = decoder.predict(sitting.recording(), stated["onset"], videos if clips else None)
    live = events[events["trial_type"] == "response"].set_index("showing").get("p_agree", {})
    return stated.assign(p_agree=p_agree, live=stated["showing"].map(live))


def papers_regrets(sitting: Sitting, decoder: Decoder) -> dict[str, float]:
    """Of Borda with confidences, on the statements and the clips together."""
    regrets = {}
    for block, rows in decoded_offline(sitting, decoder, clips=True).groupby("block"):
        distances = pd.Series(sitting.distances[block])
        a, b = (distances.index.get_indexer(rows[side]) for side in ("better", "worse"))
        said = Comparisons(len(distances), a, b, rows["p_agree"].to_numpy())
        scores = borda_confidence(said, np.zeros(0))
        regrets[block] = float(metrics.regret(scores[None], distances.to_numpy())[0])
    return regrets


def loops_regrets(sitting: Sitting) -> dict[str, float]:
    """Of the item that the server holds to be the best."""
    progress, regrets = sitting.visit.progress(), {}
    for block, distances in sitting.distances.items():
        _, best = sitting.visit.ranked(progress, block)
        regrets[block] = distances[best] - min(distances.values())
    return regrets


def person(folder: Path, seed: int, blocks: int) -> tuple[pd.DataFrame, Floats]:
    """Both regrets in each block, and the live less the offline probability of each statement."""
    decoder = calibrated(folder / "calibration", seed, CALIBRATION_BLOCKS)
    distances = put_paths(folder / "test", blocks, np.random.default_rng([seed, 1]))
    paper = papers_regrets(Sitting(folder / "test", distances, Head(seed, 1)).finish(), decoder)
    loop = Sitting(folder / "test", distances, Head(seed, 2), decoder).finish()
    stated = decoded_offline(loop, decoder, clips=False)
    regrets = pd.DataFrame({"paper": paper, "loop": loops_regrets(loop)})
    return regrets, (stated["live"] - stated["p_agree"]).to_numpy()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=11)
    parser.add_argument("--blocks", type=int, default=16)
    given = parser.parse_args()
    people = []
    for seed in range(given.people):
        with tempfile.TemporaryDirectory() as folder:
            people.append(person(Path(folder), seed, given.blocks))
        print(f"Person {seed + 1}: {people[-1][0].mean().round(4).to_dict()}", flush=True)
    means = pd.DataFrame([regrets.mean() for regrets, _ in people])
    print(f"Mean regret in m: {means.mean().round(4).to_dict()}")
    print(f"The loop's, as a share of the paper's: {ratio(means['loop'], means['paper'])}")
    gaps = pd.Series(np.abs(np.concatenate([gaps for _, gaps in people])))
    print(f"Of {len(gaps)} statements, {gaps.isna().sum()} were shown again.")
    print(f"Live against offline: {gaps.quantile([0.5, 0.99, 1]).round(4).to_dict()}")
