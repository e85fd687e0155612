"""The study's files."""

from robopref.core.schema import integer, table, text

INPUTS = table(
    "inputs",
    "Every file of the study that is read, except study.yaml.",
    file=text("Its name in the study folder"),
    bytes=integer("Its size"),
    sha256=text("Its checksum"),
)

TABLES = (INPUTS,)
