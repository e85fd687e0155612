# VGG frame features and the auto-encoder.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - av=19.0.1
  - charset-normalizer=3.5.2
  - numpy=2.5.4
  - pandas=3.0.6
  - pytorch-cpu=2.13.0
  - safetensors=0.8.0
