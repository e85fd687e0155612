"""The stimuli."""

from robopref.core.schema import BLOCK, ITEM, TableSchema, number, table, text

TRAJECTORIES = table(
    "stimuli/trajectories",
    "How much stillness was trimmed from each trajectory.",
    item=ITEM,
    moving_s=number("The seconds from the motion's beginning to its end"),
    still_before_s=number("The seconds of stillness before it"),
    still_after_s=number("The seconds of stillness after it"),
)
PATHS = table(
    "stimuli/paths",
    "Each trimmed path, at 41 even steps of its duration.",
    item=ITEM,
    robot=text("Which of the item's robots; `n/a` if it has only one"),
    progress=number("From 0 at its beginning to 1 at its end"),
    seconds=number("The time since the log began"),
    x=number("The position, in metres"),
    y=number("The same"),
    z=number("The same"),
    speed=number("In metres a second"),
)
FEATURES = TableSchema(
    "stimuli/features",
    "Each [trajectory's features](trajectories.md#trajectory-features), beside the item's row of "
    "features.csv.",
    {"item": ITEM, "scene": text("The scene that it was measured in; `n/a` without one")},
    others=number("A feature, in metres, seconds and radians; `n/a` if the item lacks it"),
)
TARGETS = table(
    "stimuli/targets",
    "The targets of blocks.csv.",
    block=BLOCK,
    participant=text("Whose target it is; `n/a` if everyone's"),
    item=ITEM,
)

TABLES = (TRAJECTORIES, PATHS, FEATURES, TARGETS)
