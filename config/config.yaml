# The defaults. A study's own study.yaml overrides them, and --config overrides both.
# docs/settings.md explains every key.
study: null
results: null
seed: 0
simulated: false
decoders: {}
rankers: {}

eeg:
  pattern: null
  task: []
  band_hz: [0.5, 40]
  window_s: [0, 1]
  reference: [auto]
  observation_alignment: centre
  exclude_channels: []
  scale: 1
  stream: null
  trigger_mask: null

events:
  agree: []
  disagree: []

trials:
  log: null
  markers:
    observation: []
    observation_end: []
    statement: []
  columns:
    block: block
    item_a: item_a
    item_b: item_b
    better: better
    agreed: agreed
  agree_values: ["1"]
  no_response: null
  skip: 0

artifacts:
  repair: true
  peak_to_peak_uv: 100
  max_bad_fraction: 1

decoding:
  pool: true

ranking:
  borrow: true

responses:
  columns:
    participant: null
    block: null
    item_a: null
    item_b: null
    choice: null
    p_a: null
    winner: null
    loser: null
    item: null
    rank: null
    trial: null
  choice_values: {}
  scale: null

screening:
  attention: {}
  exclude: [attention]

compare:
  between: []
  within: []

survey:
  participant: null
  block: null
  pairs: {}
  ranking: {}
  questionnaire: []

questionnaire:
  scale: null
  reverse: null
  values: {}
  items: null

trajectories:
  topic: null
  frame: null

video:
  backbone: vgg16
  weights: null
  frames: 16
  side: 224
  clips: {}
  precision: auto
  gpu: false
  latent: 16
  steps: 600

group:
  space: null
  dimensions: null
  team_size: null

demo:
  participants: 5
  blocks: 6
  respondents: 43

design:
  participants: 20
  comparisons: 9
  repeats: 0

collect:
  consent: null
  questions: {}
  pairs: schedule
  ties: false
  language: en
  wording: {}
  pause_s: 0.8
  statement_s: 2

planner:
  accuracy: 0.78
  confidence: true
  spread: 0.6
  lead: 0.7
  effect: null
  results: null
  items: 9
  comparisons: [9, 18, 36, 72]
  participants: [5, 10, 20, 40, 80]
  repeats: 50
