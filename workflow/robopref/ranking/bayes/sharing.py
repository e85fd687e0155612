"""Members of a group who may share one choice: a block's people, or a person's blocks.

The group has one option, drawn from a prior. Each member follows it with probability ρ, and
otherwise draws its own. With r a member's likelihood of an option relative to its likelihood alone,
the posterior of ρ and the group's option is the prior times Π (ρ r + 1 - ρ).
"""

import numpy as np

from robopref.core.arrays import Floats

SHARES = np.array([[0.5], [0.9], [0.995]], np.float32)  # the values of ρ, equally likely


def log_sum(logs: Floats) -> Floats:
    """log Σ exp over the last axis; several times faster than scipy's."""
    peak = logs.max(axis=-1)
    return np.asarray(peak + np.log(np.exp(logs - peak[..., None]).sum(axis=-1)))


def normalised(logs: Floats) -> Floats:
    """Probabilities over the last axis."""
    return np.asarray(np.exp(logs - log_sum(logs)[..., None]))


def support(ratio: Floats) -> Floats:
    """(members, shares, options): ρ r + 1 - ρ, from r (members, options)."""
    return SHARES * ratio[:, None] + (1 - SHARES)


def following(log_joint: Floats, ratio: Floats) -> Floats:
    """(members, options): the chance of following each option, given only the other members."""
    joint = np.exp(log_joint - log_joint.max(axis=(-2, -1), keepdims=True))
    rest = joint.astype(ratio.dtype) / support(ratio)
    return np.asarray(SHARES[:, 0] @ rest / rest.sum(axis=(1, 2))[:, None])


def tilted(prior: Floats, followed: Floats) -> Floats:
    """A member's prior over the options: they follow the group, or else draw their own."""
    return followed + (1 - followed.sum(axis=1, keepdims=True)) * prior
