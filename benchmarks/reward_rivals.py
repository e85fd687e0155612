"""The reward's rivals. Each is fitted to one person's wins, and scores all the items.

BoTorch is not in the project's environments. Install it beside them:

    pip install --no-deps --target /tmp/rivals botorch==0.18.1 gpytorch linear_operator pyro-ppl \\
        pyro-api opt_einsum multipledispatch pyre_extensions typing_inspect mypy_extensions tqdm
    PYTHONPATH=/tmp/rivals ./run python benchmarks/reward_accuracy.py rivals RESULTS
"""

import warnings

import numpy as np
import torch
from botorch.fit import fit_gpytorch_mll
from botorch.models import PairwiseGP, PairwiseLaplaceMarginalLogLikelihood
from botorch.models.transforms import Normalize
from scipy.special import log_expit, logit, ndtr

from robopref.core.arrays import Floats, Ints

SAMPLES, BURN_IN, THINNING, STEP = 100, 200, 20, 0.05  # APReL's defaults


def pairwise_gp(features: Floats, wins: Ints, pairs: Ints) -> Floats:
    """The log-odds of the `pairs` (n, 2) by BoTorch's PairwiseGP, as in its tutorial."""
    judged, rows = np.unique(wins, return_inverse=True)
    points = torch.tensor(features)
    with warnings.catch_warnings(action="ignore"):
        scaling = Normalize(points.shape[1])
        model = PairwiseGP(points[judged], torch.tensor(rows), input_transform=scaling)
        fit_gpytorch_mll(PairwiseLaplaceMarginalLogLikelihood(model.likelihood, model))
        belief = model.posterior(points).distribution
    gaps = np.eye(len(features))[pairs[:, 0]] - np.eye(len(features))[pairs[:, 1]]
    variance = np.sum(gaps @ belief.covariance_matrix.detach().numpy() * gaps, axis=1)
    chance = ndtr(gaps @ belief.mean.detach().numpy() / np.sqrt(2 + variance))
    return logit(np.clip(chance, 1e-6, 1 - 1e-6))


def linear_by_sampling(features: Floats, wins: Ints, pairs: Ints) -> Floats:
    """The same by the method of APReL's SamplingBasedBelief (Biyik, Talati and Sadigh 2022).

    It draws unit weights under a softmax likelihood by Metropolis-Hastings. This is our own code,
    with one matrix product for the likelihood where APReL loops over the answers.
    """
    rng, gaps = np.random.default_rng(0), features[wins[:, 0]] - features[wins[:, 1]]
    weights, fit, chain = np.zeros(features.shape[1]), -np.inf, []
    for _ in range(BURN_IN + THINNING * SAMPLES):
        proposal = weights + STEP * rng.normal(size=len(weights))
        proposal /= np.linalg.norm(proposal)
        if np.log(rng.random()) < (proposed := log_expit(gaps @ proposal).sum()) - fit:
            weights, fit = proposal, proposed
        chain.append(weights)
    mean = np.mean(chain[BURN_IN::THINNING], axis=0)
    return (features[pairs[:, 0]] - features[pairs[:, 1]]) @ mean / np.linalg.norm(mean)
