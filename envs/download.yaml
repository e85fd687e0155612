# Fetching and verifying files.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - charset-normalizer=3.5.2
  - openpyxl=3.1.5
  - pooch=1.9.0
