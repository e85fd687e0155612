"""Learning from a person's other blocks and, if allowed, from the other people."""

from collections.abc import Sequence

import numpy as np

from robopref.core.arrays import Floats
from robopref.ranking.bayes.answers import in_order
from robopref.ranking.bayes.crowd import fit_crowd
from robopref.ranking.bayes.explanations import Name
from robopref.ranking.bayes.model import Block, Model
from robopref.ranking.bayes.sampled import ConsensusFit, consensus
from robopref.ranking.bayes.sharing import SHARES, following, log_sum, normalised, support, tilted

# How a block's people may be related, as places in one vector. Sharing has a place for each ρ.
INDEPENDENT, CROWD = 0, 1
SAME_WAY, SAME_TASTE = np.arange(2, 2 + 2 * len(SHARES)).reshape(2, -1)
RELATIONS = np.array([1, 1, *[1 / len(SHARES)] * 2 * len(SHARES)]) / 4  # their prior


def fit_blocks(blocks: Sequence[Block], copies: Floats, borrow: bool, seed: int) -> list[Model]:
    """Fit the blocks of one kind of feedback. Person k stands for `copies[k]` alike."""
    models = [Model(block, seed) for block in blocks]
    if borrow:
        groups = [
            _Group(model, copies[model.block.people], personal_prior)
            for model, personal_prior in zip(
                models, _personal_priors(models, len(copies)), strict=True
            )
            if copies[model.block.people].sum() > 1
        ]
        for group, relations in zip(groups, _relations(groups), strict=True):
            group.borrow(relations)
    for model, personal_prior in zip(models, _personal_priors(models, len(copies)), strict=True):
        model.prior = personal_prior
    return models


class _Group:
    """A block's people. They may be independent, form a crowd, judge in the same way (share a
    hypothesis), or have the same taste (share a particle).

    Each relation is judged by how well it predicts everyone's answers together. Judged by each
    person's prediction from the rest, a few who agree by chance would vouch for one another.
    """

    def __init__(self, model: Model, copies: Floats, personal_prior: Floats) -> None:
        self.model, self.alone = model, log_sum(model.evidence + np.log(model.prior))
        normal = model.block.prior.normal
        self.crowd = fit_crowd(model.batches, copies, self.alone, normal, model.seed)
        self.way = np.log(model.prior[0]) + np.tensordot(copies, np.log(support(model.ratio())), 1)
        self.log_factors = np.zeros(len(RELATIONS))  # Bayes factors against independence
        self.log_factors[CROWD] = self.crowd.log_bayes_factor
        self.log_factors[SAME_WAY] = log_sum(self.way)
        if bank := model.bank:
            usual = (copies @ personal_prior)[: len(bank.sizes)]
            self.taste = consensus(bank, model.batches, copies, self.alone, usual)
            self.log_factors[SAME_TASTE] = log_sum(self.taste)

    def borrow(self, relations: Floats) -> None:
        """Give each person the prior that the others' answers imply, from that of the relations."""
        model, log_prior = self.model, np.log(relations)
        way = following(self.way + log_prior[SAME_WAY, None], model.ratio())
        priors = [model.prior, tilted(model.prior, way)]
        model.add([(Name("others", detail="roughly"), 0)], self.crowd.fits)
        shares = [np.full(len(self.alone), self.crowd.share)]
        if bank := model.bank:
            taste = self.taste + log_prior[SAME_TASTE, None]
            fits = [ConsensusFit(bank, batch, taste, self.alone) for batch in model.batches]
            model.add([(Name("others"), 0)], fits)
            shares.append(in_order(model.batches, [fit.share for fit in fits]))
        priors = [np.pad(prior, ((0, 0), (0, len(shares)))) for prior in priors]
        for column, share in enumerate(shares, start=-len(shares)):
            priors.append(priors[0] * (1 - share[:, None]))
            priors[-1][:, column] = share

        places = ([INDEPENDENT], SAME_WAY, [CROWD], SAME_TASTE)[: len(priors)]
        by_all = np.array([log_sum((log_prior + self.log_factors)[place]) for place in places])
        likelihood = normalised(model.evidence)
        own_say = np.log([(prior * likelihood).sum(axis=1) + 1e-300 for prior in priors]).T
        model.prior = np.einsum("pr,rph->ph", normalised(by_all - own_say), priors) + 1e-12


def _relations(groups: Sequence[_Group]) -> Floats:
    """Each block's prior over the relations, tilted toward those found in the other blocks."""
    log_factors = np.reshape([group.log_factors for group in groups], (-1, len(RELATIONS)))
    ratio = normalised(log_factors + np.log(RELATIONS)) / RELATIONS
    log_joint = np.log(RELATIONS) + np.log(support(ratio)).sum(axis=0)
    return tilted(RELATIONS, following(log_joint, ratio))


def _personal_priors(models: Sequence[Model], people: int) -> list[Floats]:
    """Each block's prior, tilted toward the hypotheses that explain the person's other blocks."""
    if len(models) == 1:
        return [models[0].prior]
    known = dict.fromkeys(hypothesis for model in models for hypothesis in model.hypotheses)
    column = {hypothesis: place for place, hypothesis in enumerate(known)}
    columns = [[column[hypothesis] for hypothesis in model.hypotheses] for model in models]
    cells = [
        np.ix_(m.block.people, range(len(SHARES)), c) for m, c in zip(models, columns, strict=True)
    ]
    total = np.zeros((people, len(SHARES), len(column)))
    for model, own in zip(models, cells, strict=True):
        total[own] += np.log(support(model.ratio()))
    return [
        tilted(model.prior, following(np.log(model.prior)[:, None] + total[own], model.ratio()))
        for model, own in zip(models, cells, strict=True)
    ]
