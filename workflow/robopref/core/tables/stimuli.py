"""The stimuli."""

from robopref.core.schema import BLOCK, ITEM, number, table, text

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
    progress=number("From 0 at its beginning to 1 at its end"),
    x=number("The position, in metres"),
    y=number("The same"),
    z=number("The same"),
)
TARGETS = table(
    "stimuli/targets",
    "The targets of blocks.csv.",
    block=BLOCK,
    participant=text("Whose target it is; `n/a` if everyone's"),
    item=ITEM,
)

TABLES = (TRAJECTORIES, PATHS, TARGETS)
