# What the participant's page says. `collect.wording` in study.yaml replaces any of these.
title: Comparing robot behaviours
welcome: >-
  You will watch pairs of short clips of a robot, and judge which of the two is better. There are no
  right or wrong answers. You may stop at any time, and go on later with the same link.
agree_to_take_part: I agree to take part
decline: I do not agree
declined: Nothing has been recorded. You may close this page.
continue: Continue
practice: Practice
instructions: >-
  The two clips play one after the other. Then choose the one that you prefer: click or tap its
  button, or press the left or the right arrow key. The first pair is for practice.
instructions_eeg: >-
  Two clips play one after the other, and then a statement says which was better. Keep still, look at
  the middle of the screen, and judge silently whether you agree. When the buttons appear, press the
  left arrow key if you agree and the right one if you do not. The first pair is for practice.
instructions_loop: >-
  Two clips play one after the other, and then a statement says which was better. Keep still, look at
  the middle of the screen, and judge silently whether you agree. There is nothing to press. The
  first pair is for practice.
block: Part {number} of {total}
ready: Take a moment if you like, and go on when you are ready.
reference: First watch this clip. In the pairs that follow, the better clip is the one more like it.
progress: "{number} of {total}"
question: Which do you prefer?
watch: Please watch both clips.
clip: Clip {number}
choose: I prefer clip {number}
tie: No preference
replay: Watch again
statement: Clip {better} was better than clip {worse}.
agree: I agree
disagree: I disagree
questionnaire: A few last questions
questionnaire_help: You may leave out any question.
lowest: Not at all
highest: Completely
submit: Send my answers
thanks: Thank you
finished: Your answers have been saved. You may close this page.
loading: Loading…
waiting: One moment, please. The experimenter is checking the recording.
offline: The connection is lost. Please keep this page open; it goes on by itself.
unplayable: This browser cannot play the clips. Please open your link in another one.
