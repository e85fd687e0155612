# `--workflow-profile slurm` puts this in the place of profiles/default. See docs/clusters.md.
__use_yte__: true
__definitions__:
  - import os

software-deployment-method: conda
conda-prefix: ?os.path.join(os.environ.get("ROBOPREF_CACHE") or "~/.cache/robopref", "envs")
rerun-incomplete: true
scheduler: greedy
rerun-triggers: [mtime, params, code, software-env]

executor: slurm
jobs: 50
latency-wait: 60

# Most jobs take seconds, so each chain is sent as one.
groups:
  cut_windows: participant
  repair_artifacts: participant
  extract_features: participant
  classify: participant
  preview_videos: videos
  vgg_features: videos
  embed_videos: videos
  pool_decoders: cohort
  collect_preferences: cohort
  rank_items: cohort
  score_trust: cohort
  analyse_group: cohort
  compare_with_truth: cohort
  write_report: cohort
