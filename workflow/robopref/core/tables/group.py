"""The group."""

from robopref.core.schema import (
    BLOCK,
    FEEDBACK,
    ITEM,
    PARTICIPANT,
    integer,
    interval,
    number,
    optional,
    point,
    table,
    text,
)

KEYS = {"block": BLOCK, "feedback": FEEDBACK}
PAIR = {"item_a": text("The preferred item"), "item_b": text("The other")}
FAVOURITE = {
    "item": text('The members\' favourite; tied ones are joined by " = "'),
    "wins": number("The share of its comparisons among them that it wins"),
    "trust": number("Their mean trust score"),
}
AGREEMENTS = {
    "gap": "The distance between the person's two centres, each held within `bound`",
    "gap_others": "The mean of that against other people's buttons",
    "same_order": "The share of item pairs that both centres put in the same order",
    "same_order_others": "The mean of that against other people's buttons",
}

BLOCKS = table(
    "group/blocks",
    "Each block's space.",
    block=BLOCK,
    **optional(
        source=text("What made it: `features`, `video`, `trajectories` or `learnt`"),
        method=text(
            "Its `principal` axes, or a layout `unfolded` from the answers or `tuned` to them"
        ),
        learnt_from=text("The feedback that such a layout comes from"),
    ),
    dimensions=integer("The axes kept"),
    **optional(
        variance_kept=number("Principal axes' share of the features' variance"),
        bound=number("The half-width of the box that closes open polytopes"),
    ),
    note=text("Why there are fewer dimensions than asked for, or no space"),
)
SPACE = table(
    "group/space",
    "The items' places.",
    block=BLOCK,
    item=ITEM,
    x=point("The coordinates that every program used"),
)
GRAPH = table(
    "group/graph",
    "The population's preference graph.",
    **KEYS,
    **PAIR,
    n=integer("The people who decided the pair"),
    p=number("The share of them who prefer `item_a`"),
    near_width=number(
        "How many α the mean may lie on item_a's side of the bisector; `n/a` is no limit"
    ),
    far_width=number("The same on the other side"),
)
EDGES = table(
    "group/edges",
    "Each person's preference graph.",
    **KEYS,
    participant=PARTICIPANT,
    **PAIR,
    weight=number("The confidence"),
    miss=number("How far their centre lies beyond the pair's bisector"),
)
PEOPLE = table(
    "group/people",
    "Where each named person stands. The columns from `region` to `distinctiveness` need a space.",
    **KEYS,
    participant=PARTICIPANT,
    agreement=number("The chance that they and another person answer a pair alike"),
    outlier=integer("1 if they stand apart from the others by a taste of their own, else 0"),
    **optional(
        region=text("`bounded`, `unbounded`, or `inconsistent` if no ball fits"),
        radius=number("Of the largest ball in their polytope; 0 for the inconsistent"),
        x=point("That ball's centre or, for the inconsistent, the point of least violation"),
        violation=number(
            "The sum of `weight` × `miss` in edges.tsv. It can be 0 for a cycle of three items, "
            "whose bisectors meet in one point"
        ),
        cycles=integer("The simple cycles in their graph, counted up to 1,000"),
        distinctiveness=number(
            "The 1-norm distance from the reference point to the nearest point that suits them"
        ),
    ),
    team=integer("Their likeliest team, numbered from the largest"),
    trust=number("Their score in trust.tsv"),
    team_probability=number("The probability of that team"),
    **optional(
        place=number(
            "1 for a member of the proposed team, and otherwise 0. People with identical answers "
            "are interchangeable: if the team needs 2 of 5 such people, each gets 0.4"
        )
    ),
)
POPULATION = table(
    "group/population",
    "How cohesive the group is.",
    **KEYS,
    x=point("The slabs' mean"),
    **optional(
        p_differ=number(
            "Against everyone sharing one order, each with their own noise. "
            "`n/a` if nobody gave enough separate answers to tell"
        ),
        p_differ_adjusted=number("By Holm's method, over the blocks with this feedback"),
        **interval("agreement", "The chance that two people answer a pair alike, ties aside"),
        repeatability=number("The chance that one person, asked a pair twice, answers it alike"),
        outliers=integer("The number of outliers"),
        **interval("alpha", "The least α at which the slabs meet"),
        violation=number("How far clear majorities were relaxed"),
        **interval("spread", "The estimated deviation of ideal points along each axis"),
        verdict=text(
            "The result of [the space's test](group.md#does-the-space-explain-the-answers)"
        ),
        p_value=number("Its permutation p-value, which is 0.05 at best"),
        people=integer("The named people"),
        teams=integer("The number of teams"),
        cycles=integer("The cycles in the majority graph"),
        centre_x=point("That graph's Chebyshev centre"),
        centre_gap=number("Its distance from the mean (Table I of Vella et al. 2022)"),
        reference_x=point("The reference point of distinctiveness"),
        shared_x=point("The centre of the region common to the people counted in `sharing`"),
        sharing=integer("The consistent people at zero distinctiveness"),
        bounded=integer("The people with a bounded region"),
        within_alpha=number("Their share within α of the mean (Table II of Vella et al. 2022)"),
        within_2alpha=number("The share within 2α"),
        expected_within_alpha=number("The first share, if α were the deviation of a Gaussian"),
        expected_within_2alpha=number("The second share, likewise"),
        trust_people=integer("The people with a trust score"),
        **interval(
            "trust_rho",
            "Spearman's ρ between trust and distinctiveness, from five people up "
            "(Fisher's interval, with Bonett and Wright's variance)",
        ),
        least_trust=number("The lowest trust among those at zero distinctiveness"),
        most_trust=number("The highest"),
    ),
)
VALIDATION = table(
    "group/validation",
    "The held-out test of the space.",
    **KEYS,
    predictor=text(
        "The space's source, `learnt`, `ranking` or `shuffled`. "
        "`learnt` is learnt anew in each fold, from the row's own feedback"
    ),
    people=integer("Those scored"),
    answers=integer("Their held-out pairs"),
    **interval("share", "The share predicted; an even call scores half"),
    **optional(**interval("lead", "The `share` of the space in use, minus this row's")),
)
TEAMS = table(
    "group/teams",
    "The teams.",
    **KEYS,
    team=integer("Its number"),
    people=integer("Its members"),
    x=point("The median of their centres"),
    **optional(
        deviation=number("Their centres' deviation from that, along each axis"),
        lapse=number("The lapse rate of the teams' model in results of version 0.2.0; `n/a` since"),
    ),
    **FAVOURITE,
)
PROPOSAL = table(
    "group/proposal",
    "The most cohesive team of `group.team_size` people. Its members are in people.tsv.",
    **KEYS,
    people=integer("Its size"),
    x=point("The mean of their centres"),
    likeness=number("The mean correlation between two members' net wins of the items"),
    cohort_likeness=number("The same for everyone"),
    **FAVOURITE,
)
AGREEMENT = table(
    "group/agreement",
    "A person's centre from decoded EEG, against that from their buttons.",
    **KEYS,
    participant=PARTICIPANT,
    **{name: number(meaning) for name, meaning in AGREEMENTS.items()},
)
AGREEMENT_SUMMARY = table(
    "group/agreement_summary",
    "The means of agreement.tsv over all blocks.",
    feedback=FEEDBACK,
    people=integer("The people"),
    **optional(
        **{
            heading: column
            for name in AGREEMENTS
            for heading, column in interval(name, f"The mean of `{name}`").items()
        }
    ),
)
TRUST = table(
    "group/trust",
    "The questionnaires' scores.",
    participant=PARTICIPANT,
    trust=number("The mean rating from 0 to 100, with reversed items turned round"),
    answered=integer("The items that they rated"),
    unanswered=integer("The items that they left out"),
)

ANALYSIS = (
    *(BLOCKS, SPACE, GRAPH, EDGES, PEOPLE, POPULATION),
    *(VALIDATION, TEAMS, PROPOSAL, AGREEMENT, AGREEMENT_SUMMARY),
)
TABLES = (*ANALYSIS, TRUST)
