"""What makes one simulated person's EEG differ from another's."""

from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats
from robopref.simulate.brain.head import lead_fields, unit
from robopref.simulate.chance import stream

SOURCES = {  # place and direction, in the axes of `head.lead_fields`
    "visual": ((0, -0.55, 0.1), (0, -0.8, -0.6)),
    "attention": ((0, -0.05, 0.4), (0, 0, 1)),
    "error": ((0, 0.2, 0.5), (0, 0.35, 1)),
    "watching": ((0, -0.4, 0.5), (0, -0.6, 0.8)),
    "eyes": ((0, 0.8, 0.05), (0, 0.55, 1)),
}
ALPHA_PLACES = ((-0.3, -0.55, 0.1), (0.3, -0.55, 0.1), (0, -0.55, 0.25))
PATCHES = 300  # of cortex, each with background activity of its own
CALM_BLINKS, RESTLESS_BLINKS = (0.02, 0.08), (0.55, 0.9)  # a second


@dataclass(frozen=True)
class Person:
    """Patterns are (channels,) with a peak of one. Mixings turn unit noises into channels."""

    strength: float  # of the responses that tell of preferences
    latency: float  # of the error response, in seconds
    alpha_hz: float
    blink_rate: float
    patterns: dict[str, Floats]
    background_mixing: Floats
    alpha_mixing: Floats


def draw_person(seed: int, participant: str, restless: bool) -> Person:
    """A person whose sources lie and point a little differently from anyone else's."""
    rng = stream(seed, "person", participant)
    places, directions = np.array(list(SOURCES.values())).swapaxes(0, 1)
    loose = np.array([name != "eyes" for name in SOURCES])[:, None]
    alpha = np.repeat(ALPHA_PLACES, 3, axis=0)
    cortex = unit(rng.normal(size=(PATCHES, 3)))
    cortex[:, 2] = 1.3 * np.abs(cortex[:, 2]) - 0.3
    fields = lead_fields(
        np.vstack(
            [
                places + loose * rng.uniform(-0.1, 0.1, places.shape),
                alpha + rng.uniform(-0.1, 0.1, alpha.shape),
                unit(cortex) * rng.uniform(0.4, 0.78, (PATCHES, 1)),
            ]
        ),
        np.vstack(
            [
                directions + loose * rng.normal(0, 0.2, places.shape),
                unit(alpha) + rng.normal(0, 0.5, alpha.shape),
                cortex + rng.normal(0, 0.6, cortex.shape),
            ]
        ),
    )
    named, rhythmic, patches = np.split(fields, [len(SOURCES), -PATCHES], axis=1)
    return Person(
        strength=rng.uniform(0.7, 1.3),
        latency=rng.normal(0.4, 0.03),
        alpha_hz=rng.normal(10, 0.6),
        blink_rate=rng.uniform(*(RESTLESS_BLINKS if restless else CALM_BLINKS)),
        patterns=dict(zip(SOURCES, (named / np.abs(named).max(axis=0)).T, strict=True)),
        background_mixing=_mixing(patches),
        alpha_mixing=_mixing(rhythmic) * rng.uniform(0.75, 1.2),
    )


def _mixing(fields: Floats) -> Floats:
    """No more columns than channels, with the covariance that independent sources would give.

    The mean channel has unit variance under the average reference.
    """
    axes, lengths, _ = np.linalg.svd(fields, full_matrices=False)
    return np.asarray(axes * lengths / np.sqrt(fields.var(axis=0).sum()))
