"""Studies with a known reward. People choose by a logistic rule, which is not the reward's own."""

import numpy as np
import pandas as pd
from scipy.special import expit


def features_of(rng, items, names=("speed", "jerk", "clearance", "colour"), prefix="s"):
    table = pd.DataFrame(rng.normal(size=(items, len(names))), columns=list(names))
    return table.set_axis(pd.Index([f"{prefix}{k}" for k in range(items)], name="item"))


def answers_of(rng, utilities, each, block="all"):
    """`utilities` is a data frame (items, people), and everyone judges `each` random pairs."""
    items, people = utilities.shape
    who = np.repeat(np.arange(people), each)
    first = rng.integers(items, size=len(who))
    second = (first + rng.integers(1, items, len(who))) % items
    values = utilities.to_numpy()
    wins = rng.random(len(who)) < expit(values[first, who] - values[second, who])
    a, b = utilities.index[first], utilities.index[second]
    rows = {"participant": utilities.columns[who], "block": block, "item_a": a, "item_b": b}
    return pd.DataFrame(rows).assign(choice=np.where(wins, a, b))


def alike(utility, people):
    return pd.DataFrame({f"p{k}": utility for k in range(people)})


def drive(seconds=3.0, wait=0.0, bend=0.0):
    """A metre's drive that sets out and arrives smoothly, after standing still."""
    t = np.arange(0, wait + seconds + 0.01, 0.05)
    done = (1 - np.cos(np.pi * np.clip((t - wait) / seconds, 0, 1))) / 2
    return pd.DataFrame({"t": t, "x": done, "y": bend * np.sin(np.pi * done), "z": 0.0})
