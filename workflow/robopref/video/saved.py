"""A study's video embedding, saved so that it can place new clips without training."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from robopref.core.errors import InputError, unreadable_as
from robopref.core.footage import ClipFeatures
from robopref.io import store
from robopref.io.digest import checksum
from robopref.io.download import cached
from robopref.io.embedders import EMBEDDER_FORMAT
from robopref.study.clips import Clip
from robopref.study.files import File
from robopref.video.autoencoder import Encoder
from robopref.video.tables import code_table
from robopref.video.vgg import Backbone, Extractor, arithmetic
from robopref.video.weights import SOURCES

UNLIKE = 2

Video = str | Path | Mapping[str, Any]


@dataclass(frozen=True)
class Embedder:
    """Places new clips among a study's, as its video/embeddings.tsv would have them.

    Example:
        >>> Embedder.load("results/my-study/video/embedder.npz").embed({"new": "new.mp4"})
    """

    backbone: Backbone
    encoder: Encoder
    weights: str | None = None  # VGG's file, if it is not where the study had it

    @classmethod
    def load(cls, path: str | Path, weights: str | Path | None = None) -> "Embedder":
        """Read a results folder's video/embedder.npz."""
        with unreadable_as(str(path), "Give a results folder's video/embedder.npz."):
            return cls.of(store.load(path), str(path), weights)

    @classmethod
    def of(
        cls, saved: Mapping[str, Any], place: str, weights: str | Path | None = None
    ) -> "Embedder":
        """From that file's content, which another file may carry."""
        if saved["format"] > EMBEDDER_FORMAT:
            raise InputError(place, f"has the newer format {saved['format']}", "Update robopref.")
        encoder = store.rebuild(saved["encoder"], Encoder)
        return cls(Backbone(**saved["backbone"]), encoder, str(weights) if weights else None)

    def embed(self, videos: Mapping[str, Video]) -> pd.DataFrame:
        """The columns item, z1, z2, … and strangeness for each video.

        A video is its file, or a dictionary of `file` and the cut's `start`, `end` or `crop`. With
        a strangeness above `UNLIKE`, it shows another scene than the study's, and its place means
        little.
        """
        clips = [self._describe(video) for video in videos.values()]
        table = code_table(list(videos), self.encoder.encode(clips))
        return table.assign(strangeness=self.encoder.projection.strangeness(clips).astype(float))

    def _describe(self, video: Video) -> ClipFeatures:
        cut = dict(video) if isinstance(video, Mapping) else {"file": video}
        clip = Clip(File(path := str(cut.pop("file")), path), **cut)
        clip.measure()
        footage = clip.footage(self.backbone.frames, self.backbone.side, torch.get_num_threads())
        return self._extractor.describe(footage)

    @cached_property
    def _extractor(self) -> Extractor:
        backbone = self.backbone
        path = self.weights or backbone.weights or cached("VGG weights", *SOURCES[backbone.name])
        cure = "Give the study's own file, as `weights`."
        if self.weights or backbone.weights:  # a download has been verified
            with unreadable_as(str(path), cure):
                if checksum(path) != (backbone.sha256 or SOURCES[backbone.name][1]):
                    raise InputError(str(path), "holds other weights than the study's", cure)
        return Extractor.load(backbone.name, str(path), *arithmetic(backbone.precision))
