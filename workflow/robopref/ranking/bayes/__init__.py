"""The `bayes` ranker: a posterior over a person's utilities. It needs only numpy and scipy.

answers       what people said, and how noisily they may have said it
explanations  the ways in which utilities may follow from the items: the prior
sampled       the posterior under explanations that are lists of possible utilities
gaussian      the posterior under explanations that are normal distributions
crowd         one more such explanation, learnt from the other people
sharing       what a person's blocks, or a block's people, have in common
model         all explanations, weighed by the answers
belief        what is reported of a posterior, and which pair to ask next
"""
