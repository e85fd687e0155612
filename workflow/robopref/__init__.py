"""Preferences for robot behaviours, from EEG, button presses and survey answers.

The public names are imported on first use, so `import robopref` itself loads nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from robopref.api.decoding import decode as decode
    from robopref.api.effects import compare as compare
    from robopref.api.group import analyse_group as analyse_group
    from robopref.api.ranking import rank as rank
    from robopref.core.errors import InputError as InputError
    from robopref.eeg.saved import Decoder as Decoder
    from robopref.io.results import read_results as read_results
    from robopref.ranking.live import LiveRanker as LiveRanker
    from robopref.reward.saved import Reward as Reward
    from robopref.video.saved import Embedder as Embedder

__version__ = "0.3.0"

_HOMES = {
    "Decoder": "eeg.saved",
    "Embedder": "video.saved",
    "InputError": "core.errors",
    "LiveRanker": "ranking.live",
    "Reward": "reward.saved",
    "analyse_group": "api.group",
    "compare": "api.effects",
    "decode": "api.decoding",
    "rank": "api.ranking",
    "read_results": "io.results",
}
_EXTRAS = {"Decoder": "decoder", "decode": "decoder", "Embedder": "video"}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'robopref' has no attribute '{name}'")
    try:
        return getattr(import_module(f"robopref.{_HOMES[name]}"), name)
    except ModuleNotFoundError as error:
        if extra := _EXTRAS.get(name):
            error.add_note(f"Install robopref with its extra: pip install './robopref[{extra}]'")
        raise


def __dir__() -> list[str]:
    return sorted([*globals(), *_HOMES])
