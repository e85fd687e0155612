"""The `bayes` ranker: a posterior over a person's utilities. It needs only numpy and scipy.

- answers: what people said, and how noisily they may have said it; orders: their rankings
- explanations: the prior, as ways in which utilities may follow from the items
- sampled, gaussian: the posterior under the two forms of explanation; fit: their interface
- model: one block, with all explanations weighed by the answers
- borrowing: what a person's blocks, and a block's people, have in common; with crowd and sharing
- belief: what is reported of a posterior, and which pair to ask next
"""
