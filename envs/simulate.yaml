# Writing the simulated demo study.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - av=19.0.1
  - mne-base=1.13.2
  - numpy=2.5.4
  - pandas=3.0.6
  - pybullet=3.25
  - pybv=0.8.1
  - pyyaml=6.0.3
  - scipy=1.18.1
