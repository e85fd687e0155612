# VGG frame features on an NVIDIA GPU. PyPI's torch brings its own CUDA libraries.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - av=19.0.1
  - charset-normalizer=3.5.2
  - numpy=2.5.4
  - pandas=3.0.6
  - pip=26.2.1
  - pip:
      - safetensors==0.8.0
      - torch==2.13.0
