"""Writing a saved video embedder. Every later release must still open this format."""

from pathlib import Path

from robopref.io import store

EMBEDDER_FORMAT = 1


def save_embedder(path: str | Path, backbone: object, encoder: object) -> None:
    """Write a `video.vgg.Backbone` and a `video.autoencoder.Encoder`, with the format's version."""
    store.save(path, {"format": EMBEDDER_FORMAT, "backbone": backbone, "encoder": encoder})
