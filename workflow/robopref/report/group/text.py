"""What a reader must know of the spaces, before looking at their figures."""

from collections.abc import Iterator
from typing import Any

from robopref.core.errors import count
from robopref.group import verdicts
from robopref.report.group.space import drawn_blocks, mapped
from robopref.report.group.words import PREDICTORS, span
from robopref.report.results import Results
from robopref.report.wording import quoted, some

MOST_IN_FULL = 4  # blocks whose failed test is spelt out
WARNINGS = {
    verdicts.NOTHING: (
        "the map predicts withheld answers no better than a shuffled one, so draw no conclusions "
        "from its ideal points, distinctiveness, α or spread. The rankings, agreement, outliers "
        "and teams do not depend on it"
    ),
    verdicts.WEAK: (
        "the map is only weakly supported: it predicts withheld answers better than the average "
        "shuffled map, but not better than every one"
    ),
    verdicts.SHARED: (
        "the map fits what people share, but it does not show how they differ: their own ideal "
        "points do not clearly predict better than one ranking for everyone"
    ),
    verdicts.UNTESTED: (
        "the map could not be tested, which takes four items and named people with two answers "
        "each, given as pairs and not as a ranking. What is measured on it may mean nothing"
    ),
}


def caveats(results: Results) -> Iterator[str]:
    """What a reader must know before looking at the figures."""
    population, spaces = mapped(results), results["group/blocks"]
    for verdict, warning in WARNINGS.items():
        if blocks := list(population.loc[population["verdict"] == verdict, "block"]):
            in_full = verdict == verdicts.NOTHING and len(blocks) <= MOST_IN_FULL
            scores = [f" {results.within(b, _scores(results, b))}" for b in blocks if in_full]
            yield _about(results, blocks, warning) + "".join(scores)
    shares = results.leading("group/validation")
    better = shares[(shares["predictor"] == verdicts.LEARNT) & (shares["lead_high"] < 0)]
    if len(better):
        advice = "a map made from the answers alone predicts clearly better"
        yield _about(results, better["block"], advice)
    if undrawn := len(population) - len(drawn_blocks(results)):
        yield f"Only the best-supported maps are drawn; the tables hold {undrawn} more."
    if len(learnt := spaces[spaces["learnt_from"] != ""]):
        fitted = "the map is fitted to these same answers, which the intervals do not allow for"
        yield _about(results, learnt["block"], fitted)
    for note, names in spaces.groupby("note", sort=False)["block"]:
        if note:
            yield _about(results, names, note)


def _about(results: Results, blocks: Any, text: str) -> str:
    """A sentence, which names its blocks if the study has several."""
    return (
        f"In {some(map(quoted, blocks), 4)}, {text}."
        if len(results.leads) > 1
        else f"{text[0].upper()}{text[1:]}."
    )


def _scores(results: Results, block: str) -> str:
    """The held-out score of the space in use, which comes first, against the others."""
    used, *others = results.by_block("group/validation")[block].itertuples()
    rest = ", ".join(f"{row.share:.0%} for {PREDICTORS[row.predictor]}" for row in others)
    interval = f" (95% interval {ends})" if (ends := span(used, "share", ".0%")) else ""
    return (
        f"{PREDICTORS[used.predictor].capitalize()} predicts {used.share:.0%}{interval} of "
        f"{count(int(used.answers), 'withheld answer')}, against {rest}."
    )
