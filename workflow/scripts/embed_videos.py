"""Train the LSTM variational auto-encoder, and embed each video as its posterior mean."""

import numpy as np
import pandas as pd

from _job import job
from robopref import store, tsv
from robopref.video.autoencoder import embed

frames, settings = store.load(job.input.features), job.params.settings
items, features = list(frames["features"]), np.stack(list(frames["features"].values()))
embedding = embed(features, **settings["video"], seed=settings["seed"])
table = pd.DataFrame(embedding.means, pd.Index(items, name="item"), dtype=float)
tsv.write(job.output.embeddings, table.rename(columns=lambda axis: f"z{axis + 1}").reset_index())
tsv.write(job.output.training, embedding.training)
tsv.write(job.output.summary, pd.DataFrame([frames["path"] | embedding.quality]))
