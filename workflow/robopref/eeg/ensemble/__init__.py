"""Our decoder: a Bayesian discriminant on whitened windows, pooled across people and stacked with
the paper's. docs/decoding.md tells how the parts fit together.
"""
