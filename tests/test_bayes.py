"""The `bayes` ranker: its inference against brute force, and what it promises to its users."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.special import expit
from scipy.stats import rankdata

from robopref.core.items import Items
from robopref.core.methods import HEADLINE_DECODER
from robopref.core.preferences import COLUMNS, Preferences
from robopref.ranking.bayes import sharing
from robopref.ranking.bayes.answers import NOISES, encode
from robopref.ranking.bayes.belief import believe
from robopref.ranking.bayes.explanations import Features, Sampled, explain
from robopref.ranking.bayes.fit import DRAWS, Posterior
from robopref.ranking.bayes.model import Block, Model
from robopref.ranking.tables import rank_people

ITEMS = list("abcdefgh")
PAIRS = np.array(list(combinations(range(len(ITEMS)), 2)))


def answering(rng, utilities, number, block="x", flipped=0.0, soft=False):
    """Preferences of people with these utilities (people, items), about different random pairs."""
    rows = []
    for who, own in enumerate(utilities):
        a, b = rng.permutation(PAIRS)[:number].T
        sign = np.sign(own[a] - own[b]) * np.where(rng.random(number) < flipped, -1, 1)
        p = expit(1.68 * rng.normal(0.84 * sign)) if soft else (1 + sign) / 2
        rows += [
            (str(who), block, "", "answer", ITEMS[i], ITEMS[j], q)
            for i, j, q in zip(a, b, p, strict=True)
        ]
    return pd.DataFrame(rows, columns=COLUMNS)


def by_hand(*answers, decoder="", feedback="answer"):
    return pd.DataFrame([("0", "x", decoder, feedback, *one) for one in answers], columns=COLUMNS)


def featured(values, names=("speed", "height", "noise")):
    return Items(features=pd.DataFrame(values, ITEMS, names[: values.shape[1]]).to_dict("index"))


def arcs(shapes):
    """Paths that swing out and up by `shapes` (paths, 2)."""
    time = np.linspace(0, 1, 30)[:, None]
    return [np.hstack([time, np.sin(np.pi * time) * shape]) for shape in shapes]


def ranked(preferences, stimuli=None, **settings):
    candidates = dict.fromkeys(preferences["block"].unique(), ITEMS)
    return rank_people(Preferences(preferences, candidates), stimuli or Items(), **settings)


def grid(tables, column="score", ranker="bayes", block="x"):
    """(people, items)."""
    rows = tables["ranks"].query("ranker == @ranker and block == @block")
    return rows[column].to_numpy(float).reshape(-1, len(ITEMS))


def regret(scores, utilities):
    top = scores == scores.max(axis=1, keepdims=True)
    return np.mean(utilities.max(axis=1) - (top * utilities).sum(axis=1) / top.sum(axis=1))


def from_the_prior(rng, prior, number):
    """Utilities (number, items), and the scale and lapse (number, 1) of each."""
    explanations = [*prior.sampled, *prior.normal]
    weights = np.array([one.weight for one in explanations])
    parts = [
        rng.choice(one.utilities, size)
        if isinstance(one, Sampled)
        else rng.multivariate_normal(one.mean, one.covariance, size)
        for one, size in zip(
            explanations, rng.multinomial(number, weights / weights.sum()), strict=True
        )
    ]
    return np.vstack(parts), *rng.choice(NOISES, number).T[..., None]


def beliefs(prior, answers):
    model = Model(Block(prior, np.arange(len(answers)), answers), seed=0)
    return model, [(b.rows, p, believe(p, b.reliability())) for b, p in model.posteriors()]


@pytest.mark.parametrize("seed", range(4))
def test_the_posterior_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(5, 2))
    prior = explain(5, None, {"features": Features("xy", points)} if seed else {}, seed)
    a, b = np.array([0, 1, 2, 0, 3, 0]), np.array([1, 2, 3, 2, 1, 1])  # item 4 is never shown
    p = np.array([1, 0, *rng.random(4)])
    model, [(_, posterior, belief)] = beliefs(prior, [encode(a, b, p)])

    utilities, scale, lapse = from_the_prior(rng, prior, 200_000)
    wins = lapse + (1 - 2 * lapse) * expit((utilities[:, a] - utilities[:, b]) / scale)
    likelihood = (wins * p + (1 - wins) * (1 - p)).prod(axis=1)
    weights = likelihood / likelihood.sum()
    evidence = (np.exp(model.evidence) * model.prior).sum() / 2 ** len(p)
    assert evidence == pytest.approx(likelihood.mean(), rel=0.2)  # the sites are approximate
    assert_allclose(posterior.mean[0], weights @ utilities, atol=0.05)
    assert_allclose(belief.p_best[0], np.bincount(utilities.argmax(axis=1), weights), atol=0.06)


def test_sharing_equals_enumeration():
    rng = np.random.default_rng(0)
    prior, likelihood = rng.dirichlet(np.ones(3)), rng.random((4, 3))
    expected = np.zeros(3)  # the first member's option, given the answers of the other three
    for share, common, *own in product(sharing.SHARES[:, 0], *[range(3)] * 5):
        chances = (1 - share) * prior[own] + share * (np.array(own) == common)
        expected[own[0]] += prior[common] * chances.prod() * likelihood[[1, 2, 3], own[1:]].prod()
    ratio = likelihood / (likelihood @ prior)[:, None]
    log_joint = np.log(prior) + np.log(sharing.support(ratio)).sum(axis=0)
    ours = sharing.tilted(prior, sharing.following(log_joint, ratio))[0]
    assert_allclose(ours, expected / expected.sum(), rtol=1e-5)


def test_chances_and_intervals_are_calibrated():
    rng = np.random.default_rng(0)
    prior = explain(8, arcs(rng.normal(size=(8, 2))), {}, 0)
    utilities, scale, lapse = from_the_prior(rng, prior, 1500)
    answers = []
    for own, own_scale, own_lapse in zip(utilities, scale, lapse, strict=True):
        a, b = rng.permutation(PAIRS)[:9].T
        wins = own_lapse + (1 - 2 * own_lapse) * expit((own[a] - own[b]) / own_scale)
        answers.append(encode(a, b, 1.0 * (rng.random(9) < wins)))
    rows, _, parts = zip(*beliefs(prior, answers)[1], strict=True)
    _, p_best, low, high, claimed, *_ = map(np.concatenate, zip(*parts, strict=True))
    true = rankdata(-utilities[np.concatenate(rows)], axis=1)
    for least, most in ((0, 0.1), (0.1, 0.3), (0.3, 0.5), (0.5, 1)):
        these = (least <= p_best) & (p_best < most)
        margin = 3 * np.sqrt(p_best[these].mean() / these.sum())
        assert (true[these] == 1).mean() == pytest.approx(p_best[these].mean(), abs=margin)
    assert claimed.min() >= 0.9 - 1e-9
    assert ((low <= true) & (true <= high)).mean() == pytest.approx(claimed.mean(), abs=0.015)
    assert (high - low).mean() < 5.5


def test_the_gain_is_the_information_about_the_best_item():
    draws = np.tile(np.float32([[1, 0, -1], [0, 1, -1]]), (1, DRAWS // 2, 1))
    noise = np.tile(np.float32([1e-3, 0]), (1, DRAWS, 1))
    belief = believe(Posterior(draws.mean(axis=1), draws, noise), np.array([0.8]))
    assert (belief.first[0, 0], belief.second[0, 0]) == (0, 1)
    one_wrong_in_ten = 1 + 0.9 * np.log2(0.9) + 0.1 * np.log2(0.1)
    assert_allclose(belief.gain[0], [one_wrong_in_ten, 0, 0], atol=1e-5)


def test_confidence_repeats_ties_and_slips_all_count():
    def lead(*answers, **kind):
        return -np.diff(grid(ranked(by_hand(*answers, **kind)))[0, :2])[0]

    win, loss, tie = ("a", "b", 1.0), ("b", "a", 1.0), ("a", "b", 0.5)
    assert 0 < lead(("a", "b", 0.6)) < lead(("b", "a", 0.1)) < lead(win) < lead(win, win)
    assert 0 < lead(win, tie) < lead(win)
    assert lead(win, loss) == 0
    assert lead(*[win] * 8, loss) > 1
    assert lead(win, tie, decoder="xdawn") == pytest.approx(lead(win))
    assert lead(tie, decoder="xdawn") == 0


@pytest.mark.parametrize("share", [0.5, 0.7, 0.9])
def test_scores_are_log_odds_even_after_many_repeats(share):
    repeats = by_hand(*[("a", "b", float(k < 200 * share)) for k in range(200)])
    scores = rank_people(Preferences.of(repeats), Items())["ranks"].query("ranker == 'bayes'")
    assert expit(scores["score"] @ np.array([1, -1])) == pytest.approx(share, abs=0.04)


def test_a_path_that_was_never_shown_can_come_first():
    paths = dict(zip(ITEMS, arcs([(k, 0) for k in range(8)]), strict=True))
    nearer_d = [(*pair, 1.0) for pair in ("cb", "ba", "ef", "fg", "gh", "cf", "eb", "bg", "fa")]
    tables = ranked(by_hand(*nearer_d), Items(paths=paths))
    assert grid(tables).argmax() == grid(tables, "p_best").argmax() == ITEMS.index("d")
    assert tables["explanations"]["p_ideal"].item() > 0.8


def test_the_target_changes_the_regret_and_nothing_else():
    rng = np.random.default_rng(0)
    paths = dict(zip([*ITEMS, "t", "u"], arcs(rng.normal(size=(10, 2))), strict=True))
    preferences = answering(rng, rng.normal(size=(3, 8)), 9, soft=True)
    one, other = (ranked(preferences, Items({"x": {"": t}}, paths=paths)) for t in "tu")
    blind = ranked(preferences, Items(paths={item: paths[item] for item in ITEMS}))
    for name in ("ranks", "next_pairs", "explanations"):
        assert_frame_equal(one[name], other[name], check_exact=True)
        assert_frame_equal(one[name], blind[name], check_exact=True)
    assert not one["scores"].equals(other["scores"])


def test_names_and_order_of_people_change_nothing():
    rng = np.random.default_rng(0)
    utilities = rng.normal(size=8) + rng.normal(size=(12, 8))
    preferences = pd.concat([answering(rng, utilities, 6, block, soft=True) for block in "xy"])
    twin = preferences[preferences["participant"] == "0"].assign(participant="12")
    preferences, stimuli = pd.concat([preferences, twin]), featured(rng.normal(size=(8, 2)))
    names = {str(who): str(12 - who) for who in range(13)}
    shuffled = preferences.sample(frac=1, random_state=0).replace({"participant": names})
    before, after = ranked(preferences, stimuli), ranked(shuffled, stimuli)
    for column in ("score", "p_best", "rank_low"):
        assert (grid(before, column) == grid(after, column)[::-1]).all()
    assert (grid(before) != grid(ranked(preferences, stimuli, seed=1))).any()


def test_without_borrowing_nobody_else_matters_and_no_feedback_learns_from_another():
    rng = np.random.default_rng(0)
    preferences = answering(rng, np.tile(rng.normal(size=8), (6, 1)), 7, soft=True)
    stimuli, first = featured(rng.normal(size=(8, 2))), preferences.head(7)
    alone = grid(ranked(first, stimuli))[0]
    assert_allclose(grid(ranked(preferences, stimuli, borrow=False))[0], alone, atol=1e-4)
    assert np.abs(grid(ranked(preferences, stimuli))[0] - alone).max() > 0.1
    both = pd.concat([first, preferences.assign(feedback="button")])
    assert (grid(ranked(both, stimuli))[0] == alone).all()


@pytest.mark.parametrize("features", [False, True])
def test_borrowing_helps_those_who_agree_and_spares_one_who_differs(features):
    rng = np.random.default_rng(1)
    common = np.linspace(1.5, -1.5, 8)
    utilities = np.vstack([np.tile(common, (30, 1)), -common])
    crowd, rebel = answering(rng, utilities[:30], 6, flipped=0.1), answering(rng, [-common], 16)
    preferences = pd.concat([crowd, rebel.assign(participant="30")])
    stimuli = featured(np.column_stack([common, rng.normal(size=8)])) if features else None
    alone, together = (ranked(preferences, stimuli, borrow=borrow) for borrow in (False, True))
    assert regret(grid(together), utilities) < 0.4 * regret(grid(alone), utilities)
    assert np.corrcoef(grid(together)[-1], -common)[0, 1] > 0.85
    like_the_others = together["explanations"]["p_others"]
    assert like_the_others.iloc[-1] < 0.01 < 0.5 < like_the_others.median()


def test_two_camps_are_not_merged():
    rng = np.random.default_rng(0)
    utilities = np.outer([1, -1] * 100, np.linspace(1.5, -1.5, 8))
    preferences = answering(rng, utilities, 6, flipped=0.05)
    alone, together = (grid(ranked(preferences, borrow=borrow)) for borrow in (False, True))
    assert regret(together, utilities) < 0.6 * regret(alone, utilities)


def test_anonymous_answers_inform_those_who_are_named():
    rng = np.random.default_rng(0)
    anonymous = answering(rng, np.tile(np.arange(8), (10, 1)), 20).assign(participant="")
    tables = ranked(pd.concat([anonymous, by_hand(("b", "a", 1.0))]))
    assert set(tables["ranks"]["participant"]) == {"0"}
    assert grid(tables).argmax() == 7


@pytest.mark.parametrize("borrow", [False, True])
def test_useless_features_and_unrelated_people_do_no_harm(borrow):
    rng = np.random.default_rng(0)
    utilities = rng.normal(size=(400, 8))
    preferences = answering(rng, utilities, 9, soft=True)
    tables = ranked(preferences, featured(rng.normal(size=(8, 3))), borrow=borrow)
    borda = regret(grid(tables, ranker="borda_confidence"), utilities)
    assert regret(grid(tables), utilities) < 1.05 * borda


def test_what_each_person_cares_about_is_named_whatever_the_paths_say():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(8, 3))
    wanted = [-values[:, 0], values[:, 1], -np.abs(values[:, 0] - np.median(values[:, 0]))]
    paths = dict(zip(ITEMS, arcs(rng.normal(size=(8, 2))), strict=True))
    stimuli = replace(featured(values * [1, 1000, 0.01]), paths=paths)
    cares = ranked(answering(rng, wanted, 28), stimuli)["cares"].drop_duplicates("participant")
    found = list(zip(cares["feature"], cares["prefers"], strict=True))
    assert found == [("speed", "less"), ("height", "more"), ("speed", "middling")]


def test_clearance_is_learnt_over_the_whole_path():
    gaps = np.random.default_rng(0).random((8, 3))
    names = [f"least distance to vase, {third} third" for third in ("first", "middle", "last")]
    stimuli = Items(motion={"": pd.DataFrame(gaps, ITEMS, names).to_dict("index")})
    preferences = answering(np.random.default_rng(0), [gaps.min(axis=1)], 28)
    top = ranked(preferences, stimuli)["cares"].iloc[0]
    assert (top["feature"], top["prefers"]) == ("least distance to vase", "more")


def test_a_habit_carries_over_to_a_block_with_one_answer():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(8, 3))
    earlier = [answering(rng, [values[:, 1]], 12, block) for block in "yz"]
    now, stimuli = answering(rng, [values[:, 1]], 1), featured(values)
    best = values[:, 1].argmax()
    assert grid(ranked(now, stimuli), "p_best")[0, best] < 0.4
    assert grid(ranked(pd.concat([now, *earlier]), stimuli, borrow=False), "p_best")[0, best] > 0.6


def test_video_embeddings_rank_items_that_were_never_shown():
    line = {item: {"z1": float(k), "z2": 0.0} for k, item in enumerate(ITEMS)}
    rising = by_hand(*[(*pair, 1.0) for pair in ("ba", "cb", "dc", "ed")])
    assert grid(ranked(rising))[0, 5] == grid(ranked(rising))[0, 7]
    tables = ranked(rising, Items(embeddings=line))
    assert grid(tables)[0, 5] > grid(tables)[0, 3]
    assert tables["cares"].empty


def test_next_pairs_settle_the_open_question_for_the_default_decoder():
    known = [(top, rest, 1.0) for top in "cf" for rest in "abdegh"] * 2
    decoders = [
        by_hand(*known, decoder=d, feedback="combined") for d in (HEADLINE_DECODER, "other")
    ]
    pairs = ranked(pd.concat(decoders))["next_pairs"]
    assert pairs["decoder"].tolist() == [HEADLINE_DECODER] * 3
    assert pairs.iloc[0][["item_a", "item_b"]].tolist() == ["c", "f"]
    assert pairs["gain"].is_monotonic_decreasing


def test_identical_items_share_the_chance_of_being_best():
    paths = dict(zip(ITEMS, arcs([(0, 0)] * 8), strict=True))
    tables = ranked(by_hand(("a", "b", 1.0)), replace(featured(np.ones((8, 2))), paths=paths))
    assert grid(tables, "rank")[0].tolist() == [1, 8, *[2] * 6]
    assert grid(tables, "p_best").sum() == pytest.approx(1)


def test_many_items_with_few_answers_each():
    rng = np.random.default_rng(0)
    names, worth = [f"i{k}" for k in range(200)], rng.normal(size=200)
    pairs = [(who, *rng.choice(200, 2, replace=False)) for who in range(30) for _ in range(1 + who)]
    rows = [
        (str(w), "x", "", "answer", names[a], names[b], 1.0 * (worth[a] > worth[b]))
        for w, a, b in pairs
    ]
    ranks = rank_people(Preferences(pd.DataFrame(rows, columns=COLUMNS), {"x": names}), Items())[
        "ranks"
    ]
    one_answer = ranks.query("ranker == 'bayes' and participant == '0'")
    assert np.corrcoef(one_answer["score"], worth)[0, 1] > 0.7
