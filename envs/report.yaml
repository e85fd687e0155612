# Figures and the report page.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - networkx=3.7
  - numpy=2.5.4
  - pandas=3.0.6
  - pillow=12.3.0
  - scipy=1.18.1
