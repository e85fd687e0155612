"""The largest input that is accepted. Each limit is far above what a study really holds."""

from robopref.core.errors import InputError

FILES = 200_000
YAML_BYTES = 1_000_000
YAML_DEPTH = 20
TABLE_BYTES = 300_000_000
TABLE_ROWS = 5_000_000
TABLE_COLUMNS = 10_000
TABLE_CELLS = 50_000_000
ITEMS = 20_000
CHANNELS = 512
ROBOTS = 1_000
TRAJECTORY_SECONDS = 3_600
VIDEO_SECONDS = 1_800
VIDEO_PIXELS = 8192 * 8192


def enforce(place: str, amount: float, limit: int, unit: str, cure: str) -> None:
    """Refuse an amount past its limit."""
    if amount > limit:
        raise InputError(place, f"is past the limit of {limit:,} {unit}", cure)
