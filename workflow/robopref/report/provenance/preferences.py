"""The methods text on rankings, on differences between people, and on ideal points."""

from collections.abc import Iterator, Mapping
from typing import Any

from robopref.core.errors import count
from robopref.core.methods import EEG_PAPER
from robopref.group import verdicts
from robopref.ranking.rankers import RANKERS
from robopref.report.people.design import comparisons_made
from robopref.report.results import Results
from robopref.report.wording import every, people

Settings = Mapping[str, Any]

SPACES = {
    "features": "the items' features",
    "video": "the video embeddings",
    "trajectories": "z-scored trajectory features",
    verdicts.LEARNT: "the answers alone",
}
LAYOUTS = {
    verdicts.PRINCIPAL: "the principal axes of {}",
    verdicts.UNFOLDED: "unfolding (Coombs, 1950) based on {}",
    verdicts.TUNED: "a layout based on {}, tuned so that ideal points predicted like the reward",
}


def ranking(results: Results, settings: Settings) -> Iterator[str]:
    """From the comparisons to the group's scores, each person's ranks and the reward."""
    if not results.leads:
        return
    yield comparisons_made(results)
    yield (
        "A Bradley-Terry model (Bradley and Terry, 1952) was fitted to all "
        f"comparisons{' of each block' * (len(results.leads) > 1)}. Items were compared with "
        "people as the unit of analysis: by a two-sided sign-flip test where a pair's own answers "
        "sufficed, and otherwise by that model, with standard errors clustered by person. "
        "P-values were adjusted over the pairs of a block (Holm, 1979), and a preference was "
        "called clear at p < 0.05."
    )
    if len(ranks := results["ranking/ranks"]):
        ranked = ranks["participant"].nunique()
        drew = "also drew" if settings["ranking"]["borrow"] and ranked > 1 else "did not draw"
        used = set(ranks["ranker"].unique())
        others = every(
            f"“{ranker.label}”" + " (Jain et al., 2013)" * (ranker.name == "perceptron")
            for ranker in RANKERS
            if ranker.name in used and ranker.citation == EEG_PAPER
        )
        yield (
            f"For each person (N = {ranked:,}), items were ranked by their posterior expected "
            f"utility in a Bayesian model that allowed for lapses, and whose prior {drew} on the "
            "other participants. The reference rankers, as in Kolkhorst et al. (2019), were "
            f"{others}."
        )
        if own := settings["rankers"]:
            yield f"We ran our own ranker{'s' * (len(own) > 1)} {every(own)} on the same data."
    if len(results["ranking/rewards"]):
        yield (
            "A reward was learnt across blocks as a Gaussian process of the items' features (Chu "
            "and Ghahramani, 2005), with a shared part and a part for each person, by expectation "
            "propagation (Minka, 2001)."
        )
    if len(results["ranking/validation"]):
        yield "The rankers were tested on held-out answers, and on held-out items."
    if len(scores := results["ranking/scores"]):
        distance = (
            "the mean Euclidean gap between time-normalised paths, without their still ends"
            if len(results["stimuli/trajectories"])
            else "Euclidean in the items' features"
        )
        yield (
            f"The rankings of {people(scores['participant'].nunique())} were scored by regret and "
            "nDCG (Järvelin and Kekäläinen, 2002) against targets that no ranker saw; distance "
            f"was {distance}."
        )


def differences(results: Results, settings: Settings) -> Iterator[str]:
    """What needs no map."""
    if (everyone := results["group/people"]["participant"].nunique()) < 2:
        return
    yield (
        f"Differences in taste (N = {everyone:,}) were tested against a model in which everyone "
        "shared one order of the items and had their own level of noise. A person was called an "
        "outlier if their answers followed the consensus unusually little, and yet were not "
        "random. Teams were k-means clusters (Lloyd, 1982) of people's answers, and were kept "
        "only if a gap lay between every two of them."
    )
    if len(results["group/proposal"]):
        yield f"The most alike {settings['group']['team_size']} people were found by local search."


def ideal_points(results: Results) -> Iterator[str]:
    """The swarm paper's programs, and the test of their space."""
    if (spaces := results["group/blocks"].query("dimensions > 0")).empty:
        return
    most = int(spaces["dimensions"].max())
    size = "at most " * (spaces["dimensions"].nunique() > 1) + count(most, "dimension")
    made = spaces[["method", "source"]].drop_duplicates().to_numpy()
    sources = " or ".join(LAYOUTS[method].format(SPACES[source]) for method, source in made)
    yield (
        "Following Vella et al. (2022), each preference confined a person's ideal point to a "
        f"half-space of a map of the items. The map had {size} and came from {sources}; its unit "
        "was the items' root-mean-square distance from their centre. Cohesion was measured by α, "
        "the least scatter of ideal points at which every pair's vote allowed one common mean, "
        "and by the standard deviation (spread) in a probit model with lapses. Their intervals "
        "came from resampling people (Efron, 1979)."
    )
    if placed := results["group/people"].dropna(subset="distinctiveness")["participant"].nunique():
        yield (
            f"Each person's ideal point (N = {placed:,}) was the Chebyshev centre (Boyd and "
            "Vandenberghe, 2004) of the polytope that their answers defined, and their "
            "distinctiveness was the L1 distance from a common reference point to that polytope. "
            "Inconsistent answers were relaxed by the least violation."
        )
    if len(results["group/validation"]):
        yield (
            "The map was tested on held-out answers, against one ranking for everyone and against "
            "shuffled item positions. Any choice or fit that used answers was repeated without "
            "the answers that scored it."
        )
