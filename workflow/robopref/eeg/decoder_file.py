"""The name and the version of a saved decoder. Every later release must still open this format."""

from urllib.parse import quote

DECODER_FORMAT = 1


def decoder_file(participant: str) -> str:
    """Where a participant's decoder lies in the results; unusual characters are %-escaped."""
    return f"decoders/{quote(participant, safe='')[:200]}.npz"
