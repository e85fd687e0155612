# Fetching and verifying files.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - pooch=1.9.0
