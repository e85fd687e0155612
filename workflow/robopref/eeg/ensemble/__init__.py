"""Our decoder: a Bayesian linear discriminant on whitened windows and their induced power, with a
prior from the other participants, stacked with the paper's decoder. See docs/decoding.md.
"""
