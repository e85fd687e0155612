"""The linear programs against SciPy's linprog, cases worked by hand, and their known traps."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.stats import norm

from group_cohorts import simulate
from robopref.group import cohesion, graphs
from robopref.group.centres import chebyshev_centres, space_bound
from robopref.group.distinctiveness import distinctiveness
from robopref.group.halfspaces import Polytopes, bisectors
from robopref.group.slabs import alphas, slabs
from robopref.group.space import place_items
from robopref.group.trust import trust_scores
from robopref.ranking.comparisons import Comparisons

SOUND_QUALITY = Path(__file__).resolve().parents[2] / "shared/studies/sound-quality"
FREE = (None, None)


def cohort(*sizes, **options):
    """A space, and the graphs of people who prefer the nearer item."""
    simulated = simulate(*sizes, **options)
    return simulated.space, simulated.graphs


def literal(space, winner, loser):
    """The paper's rows aᵀx ≤ b, not normalised, and each ‖a‖₂."""
    a = space[loser] - space[winner]
    b = (np.sum(space[loser] ** 2, axis=1) - np.sum(space[winner] ** 2, axis=1)) / 2
    return a, b, np.linalg.norm(a, axis=1)


def everyones(space, personal):
    return [literal(space, personal.winner[r], personal.loser[r]) for r in personal.rows()]


def literal_ball(a, b, lengths):
    """The region and the radius, which is infinite if the program has no optimum."""
    q = a.shape[1]
    ball = linprog(np.r_[np.zeros(q), -1], np.c_[a, lengths], b, bounds=FREE)
    radius = -ball.fun if ball.status == 0 else np.inf
    if radius < 1e-7:
        return "inconsistent", 0
    ends = [linprog(way, a, b, bounds=FREE) for way in np.vstack([np.eye(q), -np.eye(q)])]
    return "bounded" if all(end.status == 0 for end in ends) else "unbounded", radius


def literal_violation(a, b, lengths, weights):
    q = a.shape[1]
    bounds = [FREE] * q + [(0, None)] * len(b)
    return linprog(np.r_[np.zeros(q), weights], np.c_[a, -np.diag(lengths)], b, bounds=bounds).fun


def literal_distinctiveness(people):
    """Over x, then each person's z⁺ and z⁻."""
    q, blocks = people[0][0].shape[1], []
    for k, (a, _, _) in enumerate(people):
        blocks.append(np.c_[a, np.kron(np.eye(len(people))[k], np.c_[a, -a])])
    cost = np.r_[np.zeros(q), np.ones(2 * q * len(people))]
    bounds = [FREE] * q + [(0, None)] * (len(cost) - q)
    return linprog(
        cost, np.vstack(blocks), np.concatenate([b for _, b, _ in people]), bounds=bounds
    )


def literal_slabs(space, edges):
    rows, limits = [], []
    sides = literal(space, edges["winner"], edges["loser"])
    for a, b, length, p, n in zip(*sides, edges["p"], edges["n"], strict=True):
        delta = 1.96 / np.sqrt(4 * n)
        if p + delta < 1:
            rows.append([*-a, -length * norm.ppf(p + delta)])
            limits.append(-b)
        if p - delta > 0:
            rows.append([*a, -length * max(0, -norm.ppf(p - delta))])
            limits.append(b)
    q = space.shape[1]
    return linprog(np.eye(q + 1)[q], rows, limits, bounds=[FREE] * q + [(0, None)])


def slab_rows(space, edges):
    normals, offsets, apart = bisectors(space, edges["winner"].values, edges["loser"].values)
    return normals, offsets, edges["p"].values[apart], edges["n"].values[apart]


def check_people(space, personal):
    table, centres = chebyshev_centres(Polytopes.of(personal, space), space_bound(space))
    assert np.isfinite(centres).all()
    assert np.isfinite(table[["radius", "violation"]]).all(axis=None)
    people = zip(table.itertuples(), centres, everyones(space, personal), strict=True)
    for (row, centre, (a, b, lengths)), edges in zip(people, personal.rows(), strict=True):
        if not len(b):
            assert row.region == "unbounded"
            continue
        region, radius = literal_ball(a, b, lengths)
        assert row.region == region
        close = 1e-6 * max(1, np.abs(centre).max() / 5)  # nearly parallel sides meet far out
        if np.isfinite(radius):
            assert row.radius == pytest.approx(radius, abs=close)
        beyond, weights = (a @ centre - b) / lengths, personal.weight[edges]
        if region == "inconsistent":
            assert row.violation == pytest.approx(
                literal_violation(a, b, lengths, weights), abs=1e-6
            )
        else:
            assert row.radius > 0
            assert beyond.max() <= 1e-6 - row.radius
        assert weights @ np.maximum(beyond, 0) == pytest.approx(row.violation, abs=1e-5)
    return table


def total_distinctiveness(space, personal):
    patterns, pattern_of = graphs.distinct(personal)
    return standing_apart(Polytopes.of(patterns, space), np.bincount(pattern_of))[0][pattern_of]


def standing_apart(polytopes, people):
    regions = chebyshev_centres(polytopes, 3)[0]["region"].to_numpy()
    return distinctiveness(polytopes, people, regions == "inconsistent")


def sides(*rows):
    """One polytope from rows of a unit normal, an offset and a weight."""
    rows = np.array(rows, float)
    return Polytopes(1, np.zeros(len(rows), int), rows[:, :-2], rows[:, -2], rows[:, -1])


def graph_of(*answers, items=4):
    who, first, second, p = map(np.array, zip(*answers, strict=True))
    return graphs.personal_graphs(Comparisons(items, first, second, p.astype(float)), who)


@pytest.mark.parametrize("q", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_centres_agree_with_linprog(seed, q):
    table = check_people(
        *cohort(seed, 20, 6, q, flipped=0.06, asked=(15, 9, 5)[seed], soft=seed == 1)
    )
    assert table["region"].nunique() > 1


def test_a_reference_from_a_sample_is_nearly_as_good_and_the_distances_are_exact(monkeypatch):
    space, personal = cohort(0, 400, 7, 2, flipped=0.06, asked=12)
    patterns, pattern_of = graphs.distinct(personal)
    polytopes, people = Polytopes.of(patterns, space), np.bincount(pattern_of)
    whole, _ = standing_apart(polytopes, people)
    monkeypatch.setattr("robopref.group.distinctiveness.MOST_ROWS", len(polytopes.owner) // 2)
    monkeypatch.setattr("robopref.group.centres.ROWS_AT_ONCE", 1000)
    distances, x = standing_apart(polytopes, people)
    assert people @ whole < people @ distances < 1.02 * people @ whole
    solved = 0
    for rows, found in zip(graphs.slices(polytopes.owner, 40), distances, strict=False):
        a, b = polytopes.normals[rows], polytopes.offsets[rows]
        if (nearest := linprog(np.ones(4), np.c_[a, -a], b - a @ x)).status == 0:
            assert found == pytest.approx(nearest.fun, abs=1e-6)
            solved += 1
    assert solved > 10


@pytest.mark.parametrize("seed", range(9))
def test_total_distinctiveness_agrees_with_linprog(seed):
    space, personal = cohort(seed, items=6, q=1 + seed % 3, asked=12)
    expected = literal_distinctiveness(everyones(space, personal)).fun
    assert expected > 0
    assert total_distinctiveness(space, personal).sum() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(9))
def test_alpha_agrees_with_linprog(seed):
    space, personal = cohort(seed, (3, 43, 400)[seed // 3], 6, 1 + seed % 3)
    edges = graphs.population_edges(personal)
    _, alpha, violation = slabs(*slab_rows(space, edges))
    assert alpha == pytest.approx(literal_slabs(space, edges).fun, abs=1e-6)
    assert violation == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(("people", "flipped"), [(5, 0), (40, 0.05), (40, 0.4)])
def test_taking_in_sides_as_needed_gives_the_whole_programs_alpha(people, flipped):
    space, personal = cohort(people, people, 20, flipped=flipped, asked=100)
    votes = graphs.Votes.of(personal)
    normals, offsets, _ = bisectors(space, votes.low, votes.high)
    p, n = votes.tally(np.random.default_rng(0).poisson(1, (5, people)))
    expected = [slabs(normals, offsets, *one)[1] for one in zip(p, n, strict=True)]
    assert alphas(normals, offsets, p, n, np.ones(2)) == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("thickness", [1e-2, 1e-4])
def test_a_layout_that_is_nearly_a_line_agrees_with_linprog(thickness):
    space, personal = cohort(7, 30, 6, flipped=0.1, asked=6)
    check_people(place_items(space * [1, thickness], 2), personal)


@pytest.mark.parametrize("q", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_grid_with_its_parallel_bisectors_agrees_with_linprog(seed, q):
    grid = np.random.default_rng(seed).permutation(np.indices([3] * q).reshape(q, -1).T)[:7]
    _, personal = cohort(seed, 25, 7, flipped=0.2, asked=3 + 2 * seed)
    check_people(space := place_items(grid, q), personal)
    assert np.isfinite(total_distinctiveness(space, personal)).all()


@pytest.mark.skipif(not SOUND_QUALITY.is_dir(), reason="needs ../shared/studies/sound-quality")
def test_real_listeners_agree_with_linprog():
    features = pd.read_csv(SOUND_QUALITY / "stimuli/features.csv", index_col="item")
    answers = pd.read_csv(SOUND_QUALITY / "responses/listening.csv")
    answers["p_a"] = (answers["choice"] == answers["item_a"]).astype(float)
    for _, table in answers.groupby("block"):
        items = sorted({*table["item_a"], *table["item_b"]})
        space = place_items(features.loc[items].to_numpy(), 2)
        who = pd.factorize(table["participant"])[0]
        personal = graphs.personal_graphs(Comparisons.of(table, items), who)
        assert (check_people(space, personal)["region"] == "inconsistent").any()
        assert np.isfinite(total_distinctiveness(space, personal)).all()
        edges = graphs.population_edges(personal)
        _, alpha, violation = slabs(*slab_rows(space, edges))
        if (expected := literal_slabs(space, edges)).status == 0:
            assert (alpha, violation) == pytest.approx((expected.fun, 0), abs=1e-6)
        else:
            assert violation > 0


def test_the_3_4_5_triangle_has_inradius_one():
    table, centres = chebyshev_centres(sides((-1, 0, 0, 1), (0, -1, 0, 1), (0.6, 0.8, 2.4, 1)), 9)
    assert table.iloc[0].tolist() == ["bounded", pytest.approx(1), 0]
    assert centres[0] == pytest.approx([1, 1], abs=1e-6)


def test_a_strip_is_unbounded_with_a_finite_radius():
    table, centres = chebyshev_centres(sides((-1, 0, -1, 1), (1, 0, 2, 1)), 3)
    assert table.iloc[0].tolist() == ["unbounded", pytest.approx(0.5), 0]
    assert centres[0] == pytest.approx([1.5, 0], abs=1e-6)


def test_the_less_confident_of_two_contradictions_gives_way():
    table, centres = chebyshev_centres(sides((1, -1, 0.2), (-1, -2, 0.9)), 3)  # x ≤ -1 and x ≥ 2
    assert table.iloc[0].tolist() == ["inconsistent", 0, pytest.approx(0.2 * 3)]
    assert centres[0] == pytest.approx([2], abs=1e-6)


def test_the_minority_is_distinctive():
    two = Polytopes(2, np.arange(2), np.array([[1.0], [-1]]), np.array([0.0, -2]), np.ones(2))
    distances, reference = standing_apart(two, np.array([3, 1]))  # three x ≤ 0, one x ≥ 2
    assert [*distances, *reference] == pytest.approx([0, 2, 0], abs=1e-6)


def test_two_even_splits_hold_the_mean_between_them():
    rows = np.ones((2, 1)), np.array([-1.0, 1]), np.full(2, 0.5), np.full(2, 100)
    mean, alpha, violation = slabs(*rows)
    assert [*mean, alpha, violation] == pytest.approx([0, 1 / norm.ppf(0.598), 0], abs=1e-6)


def test_trap_a_raw_latent_space_fits_any_answers():
    raw = np.random.default_rng(0).normal(size=(5, 16))
    _, personal = cohort(0, flipped=0.2)
    assert literal_distinctiveness(everyones(raw, personal)).fun == pytest.approx(0, abs=1e-7)
    assert place_items(raw, 10).shape == (5, 3)
    assert total_distinctiveness(place_items(raw, 10), personal).sum() > 1


def test_trap_degenerate_layouts_lose_a_dimension():
    angles = np.array([0, 1, 2, 3.5, 5])
    assert place_items(np.c_[np.cos(angles), np.sin(angles)], 2).shape == (5, 1)
    assert place_items(np.outer(angles, [1, 2, 3]), 2).shape == (5, 1)
    assert place_items(np.array([[0.0, 0], [1, 0], [0, 2], [0, 2]]), 2).shape == (4, 1)
    assert place_items(np.array([[0.0], [1], [1]]), 2).shape == (3, 0)


def test_trap_the_space_ignores_unit_origin_and_rotation():
    rng = np.random.default_rng(1)
    points, turn = rng.normal(size=(7, 4)), np.linalg.qr(rng.normal(size=(4, 4)))[0]
    assert place_items(1e3 * points @ turn + 5, 2) == pytest.approx(
        place_items(points, 2), abs=1e-8
    )


def test_trap_people_without_a_literal_centre_get_one():
    space, personal = cohort(3, deviation=1.5)
    assert any(literal_ball(*rows)[1] == np.inf for rows in everyones(space, personal))
    check_people(space, personal)


def test_trap_an_empty_polytope_does_not_stop_the_others():
    space, personal = cohort(4, flipped=0.1)
    assert literal_distinctiveness(everyones(space, personal)).status == 2
    assert np.isfinite(total_distinctiveness(space, personal)).all()


def test_trap_contradictory_majorities_are_relaxed():
    rows = np.array([[1.0], [-1]]), np.array([0.0, -1]), np.array([1, 0.95]), np.full(2, 100)
    mean, _, violation = slabs(*rows)  # all say x ≤ 0, and 95% say x ≥ 1
    assert [*mean, violation] == pytest.approx([0, 0.9], abs=1e-6)


def test_trap_a_cycle_has_no_violation_and_is_inconsistent():
    cycle = graph_of((0, 0, 1, 1), (0, 1, 2, 1), (0, 2, 0, 1))
    space = np.array([[0.0, 0], [2, 0], [0, 2], [5, 5]])
    table, centres = chebyshev_centres(Polytopes.of(cycle, space), 6)
    assert table.iloc[0].tolist() == ["inconsistent", 0, pytest.approx(0, abs=1e-7)]
    assert centres[0] == pytest.approx([1, 1], abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_trap_the_order_of_rows_does_not_pick_the_optimum(seed):
    space, personal = cohort(seed, people=(2, 4, 20)[seed % 3], flipped=0.1, asked=6)
    order, ones = np.random.default_rng(seed).permutation(personal.number), np.ones(personal.number)
    before, after = Polytopes.of(personal, space), Polytopes.of(personal.select(order), space)
    assert standing_apart(after, ones)[0] == pytest.approx(
        standing_apart(before, ones)[0][order], abs=1e-5
    )
    assert chebyshev_centres(after, 3)[1] == pytest.approx(
        chebyshev_centres(before, 3)[1][order], abs=1e-5
    )


@pytest.mark.parametrize("flipped", [0, 0.05])
def test_trap_alpha_is_a_lower_bound_and_spread_is_not(flipped):
    cohorts = [cohort(seed, 400, flipped=flipped) for seed in range(15)]
    rows = [slab_rows(space, graphs.population_edges(personal)) for space, personal in cohorts]
    assert np.median([cohesion.spread(*row) for row in rows]) == pytest.approx(0.6, rel=0.1)
    if not flipped:
        assert max(slabs(*row)[1] for row in rows) < 0.6


def test_trap_distinctiveness_has_the_items_unit():
    space, personal = cohort(5)
    assert np.mean(np.sum(place_items(0.035 * space, 2) ** 2, axis=1)) == pytest.approx(1)
    assert total_distinctiveness(place_items(0.035 * space, 2), personal) == pytest.approx(
        total_distinctiveness(space, personal), abs=1e-5
    )


def test_repeats_count_by_majority_and_ties_not_at_all():
    repeats = (0, 0, 1, 1), (0, 1, 0, 0), (0, 0, 1, 0)
    graph = graph_of(*repeats, (0, 1, 2, 0.5), (0, 2, 3, 1), (0, 3, 2, 1), (1, 0, 3, 0.2))
    assert [*zip(graph.owner, graph.winner, graph.loser, strict=True)] == [(0, 0, 1), (1, 3, 0)]
    assert graph.weight == pytest.approx([1 / 3, 0.6])


def test_the_population_graph_counts_people():
    votes = (0, 0, 1, 0), (0, 0, 1, 0), (1, 0, 1, 0), (2, 0, 1, 1), (3, 1, 0, 1)
    votes += (0, 2, 3, 1), (1, 2, 3, 0)
    edges = graphs.population_edges(graph_of(*votes))
    assert edges[["winner", "loser", "n", "p"]].values.tolist() == [[1, 0, 4, 0.75], [2, 3, 2, 0.5]]


def test_cycles_agree_with_trying_every_walk():
    _, personal = cohort(6, people=30, flipped=0.3, asked=9)
    walks = [w for size in (3, 4, 5) for w in permutations(range(5), size) if w[0] == min(w)]
    expected = []
    for rows in personal.rows():
        edges = set(zip(personal.winner[rows], personal.loser[rows], strict=True))
        expected.append(sum(set(zip(w, w[1:] + w[:1], strict=True)) <= edges for w in walks))
    assert min(expected) == 0 < max(expected)
    assert graphs.count_cycles(personal).tolist() == expected


def test_trust_reverses_items_and_counts_the_unanswered():
    rows = [("a", 11, 1, 11), ("a", 3, 11, 1), ("a", np.nan, 1, 11), ("b", np.nan, 1, 11)]
    ratings = pd.DataFrame(rows, columns=["participant", "value", "least_trust", "most_trust"])
    scores = trust_scores(ratings).fillna(-1)
    assert scores.values.tolist() == [["a", 90, 2, 1], ["b", -1, 0, 1]]
