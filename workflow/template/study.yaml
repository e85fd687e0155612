# This study's settings. Remove the # from the lines that you need; the rest have defaults.
# `robopref help settings` explains every key.

# --- EEG with marker codes, and a trial log with one row a comparison ---
# trials:
#   log: logs/{participant}_*.csv
#   markers: {observation: [S 10], statement: [S 20]}
#   columns: {block: task, item_a: video1, item_b: video2, better: claimed, agreed: key_resp.keys}
#   agree_values: [space]
#   no_response: disagree

# --- EEG with only two kinds of marker: it is decoded, and no ranking follows ---
# events:
#   agree: [S 4]
#   disagree: [S 6]

# --- Recordings whose names hold more than the participant's ID ---
# eeg:
#   pattern: Exp_{participant}_{run}

# --- Artifacts are repaired, and nobody is excluded. To exclude as Kolkhorst et al. (2019) did: ---
# artifacts:
#   repair: false
#   max_bad_fraction: 0.3

# --- A survey tool's export in responses/, with one row a person ---
# survey:
#   participant: ResponseId
#   pairs:
#     Q1: {1: herding, 2: line, 3: tie}
#   questionnaire: [Q7_1, Q7_2]

# --- Answers with one row a pair, under headings or codes of their own ---
# responses:
#   columns: {participant: observer, choice: is_A_selected}
#   choice_values: {1: a, 0: b}

# --- Attention checks and their right answers; whoever fails one is excluded ---
# screening:
#   attention: {attn: 3}

# --- What may change the preferences: columns of participants.csv, and of the answers ---
# compare:
#   between: [age]
#   within: [criterion]

# --- Trust ratings: the ends of their scale, and the questions that count in reverse ---
# questionnaire:
#   scale: [0, 100]
#   reverse: [Q7_2]

# --- Which body is the robot, where a ROS log holds several ---
# trajectories:
#   topic: /ee_pose
#   frame: gripper

# --- The part of a video to analyse, in seconds and in pixels ---
# video:
#   clips:
#     herding: {start: 2, end: 14, crop: [420, 0, 1500, 1080]}

# --- For `robopref plan`: what to assume, and the lead and the effect to detect ---
# planner:
#   items: 5
#   accuracy: 0.9
#   confidence: false
#   lead: 0.7
#   effect: 0.3

# --- For `robopref design` and `robopref collect`: the study's size, and what its page says ---
# design: {participants: 20, comparisons: 9, repeats: 0}
# collect:
#   consent: We store your answers under a number, and no name. You may stop at any time.
#   pairs: schedule
