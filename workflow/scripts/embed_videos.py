"""Train the LSTM variational auto-encoder, and embed each video as its posterior mean."""

import numpy as np

from _job import job
from robopref.core.tables import video
from robopref.io import store, tsv
from robopref.video.autoencoder import embed
from robopref.video.tables import embedding_tables

frames, settings = store.load(job.input.features), job.params.settings
items, features = list(frames["features"]), np.stack(list(frames["features"].values()))
embedding = embed(features, **settings["video"], seed=settings["seed"])
tsv.write_tables(job.output, video.EMBEDDING, embedding_tables(items, embedding, frames["path"]))
