# Covariance features and classifiers. MNE is here for users' own decoders.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - mne-base=1.13.2
  - numpy=2.5.4
  - pandas=3.0.6
  - pyriemann=0.12
  - scikit-learn=1.9.1
  - scipy=1.18.1
