"""The file ranking/reward.npz. Every later release must still open this format."""

from pathlib import Path

from robopref.core.errors import InputError, unreadable_as
from robopref.io import store
from robopref.reward.learn import Rewards

REWARD_FORMAT = 1


def save_reward(path: str | Path, rewards: Rewards) -> None:
    """Write the models, with the format's version."""
    store.save(path, {"format": REWARD_FORMAT, "rewards": rewards})


def load_reward(path: str | Path) -> Rewards:
    """Read what `save_reward` wrote, in this release or an earlier one."""
    with unreadable_as(str(path), "Give the file ranking/reward.npz of a results folder."):
        saved = store.load(Path(path).expanduser())
        version, plain = saved["format"], saved["rewards"]
    if version > REWARD_FORMAT:
        raise InputError(str(path), f"has the newer format {version}", "Update robopref.")
    rewards: Rewards = store.rebuild(plain, Rewards)
    return rewards
