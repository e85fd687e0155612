# Twelve people who watch a robot turn its head the right or the wrong way (Ehrlich and Cheng).
# The data set states no licence, so it is only ever downloaded by you. See `robopref help demo`.
eeg:
  pattern: "{participant}_robot"
events:
  agree: [S 4]      # no error
  disagree: [S 6]   # the robot's error
