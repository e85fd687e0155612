# Preference graphs and the linear programs.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - clarabel=0.11.1
  - cvxpy-base=1.9.2
  - highspy=1.15.1
  - networkx=3.7
  - numpy=2.5.4
  - pandas=3.0.6
  - scipy=1.18.1
