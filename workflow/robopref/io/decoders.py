"""Writing a saved decoder. Every later release must still open this format."""

from pathlib import Path

from robopref.io import store

DECODER_FORMAT = 2


def save_decoder(path: str | Path, model: object) -> None:
    """Write a participant's `eeg.model.Model`, with the format's version."""
    store.save(path, {"format": DECODER_FORMAT, "model": model})
