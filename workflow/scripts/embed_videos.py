"""Train the LSTM variational auto-encoder, and embed each video as its posterior mean."""

from _job import job
from robopref.core.tables import video
from robopref.io import store, tsv
from robopref.io.embedders import save_embedder
from robopref.video.autoencoder import embed
from robopref.video.tables import embedding_tables
from robopref.video.vgg import Described

seen, settings = store.load(job.input.features, Described), job.params.settings
embedding = embed(list(seen.clips.values()), **settings["video"], seed=settings["seed"])
tables = embedding_tables(list(seen.clips), embedding, seen.arithmetic)
tsv.write_tables(job.output, video.EMBEDDING, tables)
save_embedder(job.output.embedder, seen.backbone, embedding.encoder)
