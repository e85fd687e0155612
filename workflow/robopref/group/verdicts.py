"""The words of the held-out test, which the report shares without needing the solvers."""

LEARNT, RANKING, SHUFFLED = "learnt", "ranking", "shuffled"  # predictors, beside a space's source

# How a space is made from its source.
PRINCIPAL = "principal"  # its principal axes, which no answer affects
UNFOLDED = "unfolded"  # ideal-point unfolding of the answers
TUNED = "tuned"  # moved until the centres predict what the reward does

PERSONAL = "personal"  # the centres beat shuffled positions and the population's ranking
SHARED = "shared"  # they beat shuffled positions only
WEAK = "weak"  # they clearly beat the average shuffle, but one or two shuffles do as well
NOTHING = "nothing"  # they do not beat shuffled positions
UNTESTED = "untested"  # nobody has two answers to split, or there are too few items to shuffle
