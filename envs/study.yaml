# Reading a study: recordings, tables, trajectories and video headers.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - av=19.0.1
  - charset-normalizer=3.5.2
  - mne-base=1.13.2
  - numpy=2.5.4
  - openpyxl=3.1.5
  - pandas=3.0.6
  - pillow=12.3.0
  - pymatreader=1.3.2
  - pyyaml=6.0.3
  - scipy=1.18.1
  - pip=26.2.1
  - pip:
      - pyxdf==1.17.5
      - rosbags==0.11.9
