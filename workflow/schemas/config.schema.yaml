$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of a run.
type: object
additionalProperties: false
properties:

  study:
    description: >-
      The study folder. Left out, it is data/, or the simulated demo if data/ holds no study.
      `+demo` asks for the demo.
    type: [string, 'null']
    default: null

  results:
    description: The results folder. Left out, it is results/<name of the study>.
    type: [string, 'null']
    default: null

  seed:
    description: The seed of everything random.
    type: integer
    minimum: 0
    maximum: 4294967295
    default: 0

  simulated:
    description: Whether the data is simulated. The report and every figure then say so.
    type: boolean
    default: false

  decoders:
    description: >-
      Decoders of your own, as {name: /path/file.py:function}. `robopref help own-methods` shows how to write one.
      Only on the command line, never in study.yaml.
    type: object
    propertyNames: {pattern: '^[A-Za-z][A-Za-z0-9_-]*$'}
    additionalProperties: {type: string, pattern: '^.+:\w+$', description: 'Write it as /path/file.py:function.'}
    default: {}

  rankers:
    description: >-
      Rankers of your own, given in the same way. A name begins with a letter, and has only letters, digits, - and _.
    type: object
    propertyNames: {pattern: '^[A-Za-z][A-Za-z0-9_-]*$'}
    additionalProperties: {type: string, pattern: '^.+:\w+$', description: 'Write it as /path/file.py:function.'}
    default: {}

  eeg:
    description: Reading recordings.
    type: object
    additionalProperties: false
    properties:
      pattern:
        description: >-
          How loose files are named, such as Exp_{participant}_{run}. It must hold {participant}
          once.
        pattern: '^(?!.*\{participant\}.*\{participant\}).*\{participant\}'
        type: [string, 'null']
        default: null
      task:
        description: >-
          The BIDS task to analyse, where recordings of several hold trials. A list of tasks is
          analysed as one.
        type: array
        items: {type: string}
        default: []
      band_hz:
        description: >-
          The band-pass filter's edges in Hz, as [low, high]; low from 0.1 to 5, high from 8 to 40.
        type: array
        items: {type: number}
        prefixItems: [{type: number, minimum: 0.1, maximum: 5}, {type: number, minimum: 8, maximum: 40}]
        minItems: 2
        maxItems: 2
        default: [0.5, 40]
      window_s:
        description: >-
          The statement window in seconds from its onset, as [start, stop], between -0.2 and 3. The
          baseline is always the 0.2 s before the onset.
        type: array
        items: {type: number}
        prefixItems: [{type: number, minimum: -0.2, maximum: 2.8}, {type: number, minimum: 0.2, maximum: 3}]
        minItems: 2
        maxItems: 2
        default: [0, 1]
      reference:
        description: >-
          auto keeps the recording's reference, and attenuates any large signal that all channels
          share. It may also be recorded (left as it is), average, or channels such as [M1, M2].
        type: array
        items: {type: string}
        default: [auto]
      observation_alignment:
        description: Where in a video its 2 s window lies.
        type: string
        enum: [start, centre, end]
        default: centre
      exclude_channels:
        description: Channels to leave out for everyone.
        type: array
        items: {type: string}
        default: []
      scale:
        description: A factor on every sample, for recordings whose files state the wrong unit.
        type: number
        exclusiveMinimum: 0
        default: 1
      stream:
        description: The name of the EEG stream, for XDF files that have several.
        type: [string, 'null']
        default: null
      trigger_mask:
        description: >-
          The bits of a trigger channel that carry the codes, such as 15 for the lowest four. Left
          out, the lowest 16.
        type: [integer, 'null']
        minimum: 1
        maximum: 4294967295
        default: null

  events:
    description: For recordings with only two kinds of marker.
    type: object
    additionalProperties: false
    properties:
      agree:
        description: The codes of statements that the person agrees with.
        type: array
        items: {type: string}
        default: []
      disagree:
        description: The codes of statements that the person disagrees with.
        type: array
        items: {type: string}
        default: []

  trials:
    description: For recordings with marker codes and a trial log of one row a comparison.
    type: object
    additionalProperties: false
    properties:
      log:
        description: >-
          Where the logs are, such as logs/{participant}_*.csv. It must hold {participant}.
        pattern: '\{participant\}'
        type: [string, 'null']
        default: null
      markers:
        description: The marker codes.
        type: object
        additionalProperties: false
        properties:
          observation:
            description: The codes at the start of a video.
            type: array
            items: {type: string}
            default: []
          observation_end:
            description: >-
              The codes at the end of a video. Without them, durations come from stimuli/videos.
            type: array
            items: {type: string}
            default: []
          statement:
            description: The codes at a statement's appearance.
            type: array
            items: {type: string}
            default: []
      columns:
        description: The log's column names.
        type: object
        additionalProperties: false
        properties:
          block:
            description: The column of the block, if there is one.
            type: string
            default: block
          item_a:
            description: The column of the item shown first, as a name or a video's path.
            type: string
            default: 'item_a'
          item_b:
            description: The column of the item shown second.
            type: string
            default: 'item_b'
          better:
            description: >-
              The column of the item that the statement calls better, or of its place (1 or 2).
            type: string
            default: better
          agreed:
            description: The column of the button, if there is one.
            type: string
            default: agreed
      agree_values:
        description: The buttons that mean agreement. Any other means disagreement.
        type: array
        items: {type: string}
        default: ['1']
      no_response:
        description: >-
          What no button press means, disagree or missing. Required when the log has blanks.
        type: [string, 'null']
        enum: [disagree, missing, null]
        default: null
      skip:
        description: How many practice comparisons to leave out at the start.
        type: integer
        minimum: 0
        maximum: 10000
        default: 0

  artifacts:
    description: How EEG is repaired, and when a participant is excluded for artifacts.
    type: object
    additionalProperties: false
    properties:
      repair:
        description: >-
          Whether to repair noisy channels, blinks and pops, and to reject the windows that are
          beyond repair.
        type: boolean
        default: true
      peak_to_peak_uv:
        description: A window is bad if any channel swings further than this, in microvolts.
        type: number
        exclusiveMinimum: 0
        default: 100
      max_bad_fraction:
        description: >-
          A participant with a larger share of bad statement windows before the repair is
          excluded, with all their data. 1 excludes nobody, and 0.3 is the rule of Kolkhorst et al. (2019).
        type: number
        minimum: 0
        maximum: 1
        default: 1

  decoding:
    description: Decoding EEG.
    type: object
    additionalProperties: false
    properties:
      pool:
        description: >-
          Whether the ensemble decoder learns from the other participants too. Adding a person then
          changes the others' results.
        type: boolean
        default: true

  ranking:
    description: Ranking items.
    type: object
    additionalProperties: false
    properties:
      borrow:
        description: Whether the bayes ranker learns from the other participants too.
        type: boolean
        default: true

  responses:
    description: For files in responses/ with one row an answer, whose headings or codes are their own.
    type: object
    additionalProperties: false
    properties:
      columns:
        description: The heading that stands for each of the usual ones.
        type: object
        additionalProperties: false
        properties:
          participant:
            description: The person's ID. Left out, `participant`, `PROLIFIC_PID`, `subject` and the like are looked for.
            type: [string, 'null']
            default: null
          block:
            description: The block.
            type: [string, 'null']
            default: null
          item_a:
            description: The item that was shown first, or on the left.
            type: [string, 'null']
            default: null
          item_b:
            description: The other item.
            type: [string, 'null']
            default: null
          choice:
            description: The answer.
            type: [string, 'null']
            default: null
          p_a:
            description: The probability that item_a is preferred.
            type: [string, 'null']
            default: null
          winner:
            description: The preferred item, in a file of winners and losers.
            type: [string, 'null']
            default: null
          loser:
            description: The other item.
            type: [string, 'null']
            default: null
          item:
            description: The item, in a file of rankings.
            type: [string, 'null']
            default: null
          rank:
            description: Its rank; the lowest number is the best.
            type: [string, 'null']
            default: null
          trial:
            description: The number or name of the ranking, if a person gave several.
            type: [string, 'null']
            default: null
      choice_values:
        description: 'What each code in the choice column means: a (item_a), b (item_b) or tie.'
        type: object
        additionalProperties: {type: string, enum: [a, b, tie]}
        default: {}
      scale:
        description: >-
          The ends of a graded choice, as [surely item_a, surely item_b]. The middle is a tie.
        type: [array, 'null']
        items: {type: number}
        minItems: 2
        maxItems: 2
        uniqueItems: true
        default: null

  screening:
    description: Finding respondents who were not paying attention.
    type: object
    additionalProperties: false
    properties:
      attention:
        description: For each column that is an attention check, the right answer.
        type: object
        additionalProperties: {type: string}
        default: {}
      exclude:
        description: >-
          The flags that exclude a person: any of attention, unfinished, one_side and chance. With
          [], everyone is only flagged.
        type: array
        items: {type: string, enum: [attention, unfinished, one_side, chance]}
        default: [attention]

  compare:
    description: The factors that may change the preferences. Each is tested in ranking/effects.tsv.
    type: object
    additionalProperties: false
    properties:
      between:
        description: Columns of participants.csv, with categories or numbers. No other is read.
        type: array
        items: {type: string}
        uniqueItems: true
        default: []
      within:
        description: Columns of the answers, or of the EEG's events or trial logs.
        type: array
        items: {type: string}
        uniqueItems: true
        default: []

  survey:
    description: For a survey tool's export in responses/, with one row a person.
    type: object
    additionalProperties: false
    properties:
      participant:
        description: The column of the respondent's ID. Left out, each row is a person.
        type: [string, 'null']
        default: null
      block:
        description: The block that the pairs belong to. Left out, it is all.
        type: [string, 'null']
        default: null
      pairs:
        description: For each column that compares a pair, the item that each cell value prefers.
        type: object
        additionalProperties: {type: object, additionalProperties: {type: string}, minProperties: 2}
        default: {}
      ranking:
        description: For each column of a rank-order question, the item whose rank it holds.
        type: object
        additionalProperties: {type: string}
        default: {}
      questionnaire:
        description: The columns that are the trust questionnaire.
        type: array
        items: {type: string}
        default: []

  questionnaire:
    description: Scoring questionnaire items.
    type: object
    additionalProperties: false
    properties:
      scale:
        description: >-
          The lowest and highest possible rating, as [min, max]. Required whenever items are scored.
        type: [array, 'null']
        items: {type: number}
        minItems: 2
        maxItems: 2
        default: null
      reverse:
        description: >-
          The columns in which a high rating means low trust; [] if none. Required whenever items
          are scored.
        type: [array, 'null']
        items: {type: string}
        default: null
      values:
        description: The number that each word stands for, where the ratings are words.
        type: object
        additionalProperties: {type: number}
        default: {}
      items:
        description: The columns to score. Left out, all but participant.
        type: [array, 'null']
        items: {type: string}
        default: null

  trajectories:
    description: Which body is the robot, where a log holds several.
    type: object
    additionalProperties: false
    properties:
      topic:
        description: The ROS topic of the robot's pose, or a list with one for each robot.
        type: [string, array, 'null']
        items: {type: string}
        default: null
      frame:
        description: >-
          The robot's tf frame, or the name that its columns or rows bear; or a list with one for
          each robot.
        type: [string, array, 'null']
        items: {type: string}
        default: null

  video:
    description: The video embedding.
    type: object
    additionalProperties: false
    properties:
      backbone:
        description: The network for frame features. Vella et al. (2022) used vgg11.
        type: string
        enum: [vgg16, vgg11]
        default: vgg16
      weights:
        description: >-
          A local .safetensors file with the backbone's weights, in place of the download; a
          relative path starts in the study.
        type: [string, 'null']
        default: null
      frames:
        description: How many frames are sampled from each video, evenly in time.
        type: integer
        minimum: 4
        maximum: 256
        default: 16
      side:
        description: Frames are resized to a square of this many pixels a side.
        type: integer
        minimum: 32
        maximum: 512
        default: 224
      clips:
        description: >-
          For each item, the part of its video to use: start and end in seconds, and crop as
          [left, top, right, bottom] in pixels of the upright picture.
        type: object
        additionalProperties:
          description: A video's cut has start and end in seconds, and crop in pixels.
          type: object
          additionalProperties: false
          properties:
            start: {description: Give seconds from the video's beginning., type: number, minimum: 0}
            end: {description: Give seconds from the video's beginning., type: number, minimum: 0}
            crop:
              description: Give [left, top, right, bottom] in pixels.
              type: array
              items: {type: integer, minimum: 0}
              minItems: 4
              maxItems: 4
        default: {}
      precision:
        description: VGG's arithmetic. With auto, it is 8-bit integers on x86 CPUs with AVX2.
        type: string
        enum: [auto, float32]
        default: auto
      gpu:
        description: Whether VGG runs on an NVIDIA GPU, in the environment envs/video-gpu.yaml.
        type: boolean
        default: false
      latent:
        description: The number of dimensions of the embedding.
        type: integer
        minimum: 2
        maximum: 128
        default: 16
      steps:
        description: The auto-encoder's training steps.
        type: integer
        minimum: 1
        maximum: 100000
        default: 600

  group:
    description: The group analysis.
    type: object
    additionalProperties: false
    properties:
      space:
        description: >-
          What places the items: the principal axes of features, video or trajectories, or a layout
          learnt from the answers. Left out, the space that best predicts held-out answers, which
          may be a projection that is learnt from them.
        type: [string, 'null']
        enum: [features, video, trajectories, learnt, null]
        default: null
      dimensions:
        description: >-
          The most dimensions that the space keeps. It never keeps more than the number of items
          less two. Left out, it is 2 for a space that you name, and is otherwise chosen with it.
        type: [integer, 'null']
        minimum: 1
        maximum: 10
        default: null
      team_size:
        description: The size of the most cohesive team to propose. Left out, none is proposed.
        type: [integer, 'null']
        minimum: 2
        maximum: 10000
        default: null

  demo:
    description: The size of the simulated demo.
    type: object
    additionalProperties: false
    properties:
      participants:
        description: >-
          The number of people with EEG; Kolkhorst et al. (2019) had 14.
          About 3 in 14 of them, and at least one unless there is only one person, blink
          enough to be excluded.
        type: integer
        minimum: 1
        maximum: 1000
        default: 5
      blocks:
        description: The number of blocks of nine comparisons of arm paths, up to the 16 of Kolkhorst et al. (2019).
        type: integer
        minimum: 1
        maximum: 16
        default: 6
      respondents:
        description: The number of people who answer the swarm survey; Vella et al. (2022) had 43.
        type: integer
        minimum: 1
        maximum: 1000000
        default: 43

  design:
    description: The schedule that the `design` target writes, and that `robopref collect` follows.
    type: object
    additionalProperties: false
    properties:
      participants:
        description: How many participants to schedule.
        type: integer
        minimum: 1
        default: 20
      comparisons:
        description: >-
          The comparisons for each participant and block. To link all n items for each person,
          at least n - 1 are needed.
        type: integer
        minimum: 1
        maximum: 1000
        default: 9
      repeats:
        description: >-
          How many of those are asked again at the block's end with their sides exchanged, to
          measure consistency.
        type: integer
        minimum: 0
        default: 0

  collect:
    description: The participants' page of `robopref collect`.
    type: object
    additionalProperties: false
    properties:
      consent:
        description: >-
          Your consent text. Blank lines separate its paragraphs, and a paragraph that begins with `# ` is a
          heading.
        type: [string, "null"]
        default: null
      questions:
        description: >-
          The questionnaire, as `{name: text}`. It is rated on `questionnaire.scale`, and scored
          with `questionnaire.reverse`.
        type: object
        maxProperties: 500
        additionalProperties: {type: string}
        default: {}
      pairs:
        description: Whether pairs follow the schedule, or are chosen from the answers so far.
        type: string
        enum: [schedule, live]
        default: schedule
      ties:
        description: Whether people may answer that they have no preference.
        type: boolean
        default: false
      language:
        description: The page's language, such as `de`, for screen readers.
        type: string
        default: en
      wording:
        description: Your own texts for the participant's page, by key. `robopref help collect` says where the keys are listed.
        type: object
        additionalProperties: {type: string}
        default: {}
      pause_s:
        description: >-
          With EEG, the seconds of fixation before each clip and statement. Each pause is up to a
          quarter longer, at random.
        type: number
        minimum: 0.2
        maximum: 30
        default: 0.8
      statement_s:
        description: With EEG, the seconds for which a statement is shown before the buttons are.
        type: number
        minimum: 1
        maximum: 10
        default: 2

  planner:
    description: The `planner` target, which forecasts what studies of several sizes would find.
    type: object
    additionalProperties: false
    properties:
      accuracy:
        description: >-
          The share of answers that are right, from 0.5 to 1. Kolkhorst et al. (2019) had 0.78 from EEG and
          0.92 from buttons.
        type: number
        minimum: 0.5
        maximum: 1
        default: 0.78
      confidence:
        description: >-
          Whether each answer comes with a probability, as a decoder's does. False for buttons and
          surveys.
        type: boolean
        default: true
      spread:
        description: >-
          The standard deviation of people's ideal points, where the items' root-mean-square
          distance from their centre is 1.
        type: number
        exclusiveMinimum: 0
        maximum: 100
        default: 0.6
      lead:
        description: >-
          The lead to detect, as the share of people who truly prefer one item to another, from 0.5
          to 1.
        type: number
        minimum: 0.5
        maximum: 1
        default: 0.7
      effect:
        description: >-
          An effect to detect, as the change in that share between two groups or conditions. 0.3
          takes it from 0.35 to 0.65.
        type: [number, 'null']
        minimum: 0
        maximum: 1
        default: null
      results:
        description: >-
          An earlier study's results folder. The accuracies and the spread measured there replace
          planner.accuracy and planner.spread.
        type: [string, 'null']
        default: null
      items:
        description: The number of items in a block, from 2 to 100.
        type: integer
        minimum: 2
        maximum: 100
        default: 9
      comparisons:
        description: Up to six numbers of comparisons a person and block to try, each up to 1000.
        type: array
        items: {type: integer, minimum: 1, maximum: 1000}
        minItems: 1
        maxItems: 6
        default: [9, 18, 36, 72]
      participants:
        description: Up to eight numbers of participants to try, each up to 1000.
        type: array
        items: {type: integer, minimum: 1, maximum: 1000}
        minItems: 1
        maxItems: 8
        default: [5, 10, 20, 40, 80]
      repeats:
        description: How many studies are simulated at each size. More give smoother curves.
        type: integer
        minimum: 2
        maximum: 10000
        default: 50
