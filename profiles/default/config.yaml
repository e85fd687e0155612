# Snakemake finds this profile by itself, so plain `snakemake --cores N` runs every rule in conda.
__use_yte__: true
__definitions__:
  - import os

software-deployment-method: conda
conda-prefix: ?os.path.join(os.environ.get("ROBOPREF_CACHE") or "~/.cache/robopref", "envs")
rerun-incomplete: true
scheduler: greedy
# The rules' fingerprints already cover which inputs a job has.
rerun-triggers: [mtime, params, code, software-env]
