# Planning a study: the rankers and the group's estimators on imagined answers, and a figure.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - cvxpy-base=1.9.2
  - matplotlib-base=3.11.2
  - networkx=3.7
  - numpy=2.5.4
  - pandas=3.0.6
  - scipy=1.18.1
