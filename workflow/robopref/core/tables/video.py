"""Video."""

from robopref.core.schema import ITEM, integer, number, point, table, text

CLIPS = table(
    "video/clips",
    "The part of each video that was used.",
    item=ITEM,
    start=number("In seconds from its first frame"),
    end=number("The same"),
    width=integer("In pixels, after cropping"),
    height=integer("The same"),
)
EMBEDDINGS = table(
    "video/embeddings",
    "Each clip as a point.",
    item=ITEM,
    z=point("Its posterior mean"),
)
MAP = table(
    "video/map",
    "The embedding on its first two principal axes.",
    item=ITEM,
    x1=number("The clip's place on the first axis"),
    x2=number("On the second"),
    share1=number("The first axis's share of the variance"),
    share2=number("The second's"),
)
TRAINING = table(
    "video/training",
    "The auto-encoder's losses, in nats a clip.",
    step=integer("The training step"),
    reconstruction=number("The error of the reproduced sequence"),
    divergence=number("The posterior's divergence from the prior"),
    distortion=number("The error of the distances between clips"),
)
SUMMARY = table(
    "video/summary",
    "How VGG ran, and [whether the embedding holds](video.md#does-it-hold).",
    device=text("`cpu` or `cuda`"),
    precision=text("`int8` or `float32`"),
    separation=number("The clips' spread, in units of one clip's own uncertainty"),
    fidelity=number("One less the relative error of the distances"),
)

EMBEDDING = (EMBEDDINGS, MAP, TRAINING, SUMMARY)
TABLES = (CLIPS, *EMBEDDING)
