"""The methods, in words that can go into a paper: only what was run, with the settings used."""

from collections.abc import Iterator, Mapping
from typing import Any

from robopref import __version__
from robopref.core.errors import count
from robopref.core.methods import EEG_PAPER, SWARM_PAPER
from robopref.core.status import included
from robopref.group import verdicts
from robopref.ranking.rankers import RANKERS
from robopref.report import effects
from robopref.report.provenance.eeg import preprocessing
from robopref.report.respondents import screening_methods
from robopref.report.results import Results
from robopref.report.wording import every

Settings = Mapping[str, Any]

SHRINKAGE, PATTERNS = "Ledoit and Wolf, 2004", "Haufe et al., 2014"
HOLM, PROPAGATION = "Holm, 1979", "Minka, 2001"
REFERENCES = {
    **effects.REFERENCES,
    PATTERNS: (
        "Haufe, Meinecke, Görgen, Dähne, Haynes, Blankertz and Bießmann (2014). On the "
        "interpretation of weight vectors of linear models in multivariate neuroimaging. "
        "NeuroImage 87, 96-110."
    ),
    HOLM: (
        "Holm (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics 6, 65-70."
    ),
    EEG_PAPER: (
        "Kolkhorst, Burgard and Tangermann (2019). Learning User Preferences for Trajectories from "
        "Brain Signals. arXiv:1909.01039."
    ),
    SHRINKAGE: (
        "Ledoit and Wolf (2004). A well-conditioned estimator for large-dimensional covariance "
        "matrices. Journal of Multivariate Analysis 88, 365-411."
    ),
    PROPAGATION: (
        "Minka (2001). Expectation propagation for approximate Bayesian inference. Proceedings of "
        "the 17th Conference on Uncertainty in Artificial Intelligence, 362-369."
    ),
    SWARM_PAPER: (
        "Vella, Williams, Chapman and Manzie (2022). Individual and Team Trust Preferences for "
        "Robotic Swarm Behaviors. arXiv:2203.14437."
    ),
}
SPACES = {
    "features": "the items' features",
    "video": "the video embeddings",
    "trajectories": "z-scored trajectory features",
    verdicts.LEARNT: "the answers alone",
}
LAYOUTS = {
    verdicts.PRINCIPAL: "the principal axes of {}",
    verdicts.UNFOLDED: "ideal-point unfolding based on {}",
    verdicts.TUNED: "a layout based on {}, tuned so that the centres predicted as the reward did",
}


def methods(results: Results, settings: Settings, ready_epochs: int) -> list[str]:
    """A paragraph for each stage that ran. `ready_epochs` counts the people who brought those."""
    stages = [
        _general(results, settings),
        screening_methods(results, settings["screening"]),
        preprocessing(results, settings, ready_epochs),
        _decoding(results, settings),
        _ranking(results, settings),
        effects.effect_methods(results),
        _video(results, settings["video"]),
        _group(results, settings),
        _trust(results, settings["questionnaire"]),
    ]
    return [paragraph for sentences in stages if (paragraph := " ".join(sentences))]


def references(paragraphs: list[str]) -> list[str]:
    """The works that the paragraphs cite."""
    return [full for cited, full in REFERENCES.items() if cited in " ".join(paragraphs)]


def _general(results: Results, settings: Settings) -> Iterator[str]:
    people = len(included(results["participants"]))
    whose = f" of {count(people, 'included participant')}" * bool(people)
    simulated = "simulated " * settings["simulated"]
    yield (
        f"The {simulated}data{whose} were analysed with robopref {__version__} "
        f"(random seed {settings['seed']})."
    )


def _decoding(results: Results, settings: Settings) -> Iterator[str]:
    predictions = results["decoding/predictions"]
    if (decoded := predictions[predictions["decoder"] != ""]).empty:
        return
    kinds = set(decoded["feedback"])
    pooled = settings["decoding"]["pool"] and decoded["participant"].nunique() > 1
    yield (
        "Agreement was decoded out of sample, in five chronological folds. Whatever used labels "
        "was fitted inside the training folds."
    )
    if "statement" in kinds:
        yield (
            f"For statements, the reference decoder ({EEG_PAPER}) used three xDAWN filters a "
            f"class, shrunk covariances ({SHRINKAGE}) in the tangent space, and L2 logistic "
            "regression. The ensemble mixed it with a linear discriminant on the waveform and on "
            "induced theta and alpha power. That corrected slow changes of latency without labels, "
            "and weighed each trial by its own noise. Its class difference had a "
            f"Gaussian-process prior{', informed by the other participants' * pooled}, and was "
            f"calibrated on inner folds. Its weights were read as patterns ({PATTERNS})."
        )
    if "observation" in kinds:
        yield (
            f"For observations, the reference decoder ({EEG_PAPER}) used the windows' "
            "covariances, and the ensemble those of the theta, alpha and beta bands."
        )
    if "combined" in kinds:
        yield "Combined feedback joined the two."
    yield from _own_methods(settings["decoders"], "decoder")
    if borrowed := decoded.loc[decoded["trained_on"] == "others", "participant"].nunique():
        yield f"The others' data decoded {count(borrowed, 'participant')} without labels."
    if len(results["decoding/scores"]):
        yield (
            "AUC compared trials within folds, and was tested against chance by a one-sided "
            "Mann-Whitney test with its variance doubled for cross-validation."
        )
    if results["decoding/comparison"]["p_value"].notna().any():
        yield "The decoders were compared by a paired t-test across participants."


def _ranking(results: Results, settings: Settings) -> Iterator[str]:
    if not results.leads:
        return
    yield (
        "A Bradley-Terry model was fitted to everyone's pairwise preferences"
        + (f" in each of {len(results.leads)} blocks." if len(results.leads) > 1 else ".")
    )
    yield (
        "Items were compared with people as the unit: by a sign-flip test where a pair's own "
        "answers sufficed, and otherwise by that model, with errors clustered by person. "
        f"P-values were adjusted within each block ({HOLM})."
    )
    if len(ranks := results["ranking/ranks"]):
        borrowed = settings["ranking"]["borrow"] and ranks["participant"].nunique() > 1
        used = list(ranks["ranker"].unique())
        others = [r.label for r in RANKERS if r.name in used and r.citation == EEG_PAPER]
        yield (
            "Each person's items were ranked by their posterior expected utility in a Bayesian "
            f"model with lapses, whose prior {'also drew' if borrowed else 'did not draw'} on the "
            f"other participants. The reference rankers ({EEG_PAPER}) were {every(others)}."
        )
        yield from _own_methods(settings["rankers"], "ranker")
    if len(results["ranking/rewards"]):
        yield (
            "A reward was learnt across blocks as a Gaussian process of the items' features, with "
            f"a shared part and a part for each person, by expectation propagation ({PROPAGATION})."
        )
    if len(results["ranking/validation"]):
        yield "The rankers were tested on held-out answers, and on held-out items."
    if len(results["ranking/scores"]):
        distance = (
            "the mean Euclidean gap between time-normalised paths, trimmed of stillness"
            if len(results["stimuli/trajectories"])
            else "Euclidean in the items' features"
        )
        yield (
            "Rankings were scored by regret and nDCG against targets that no ranker saw; distance "
            f"was {distance}."
        )


def _own_methods(references: Mapping[str, str], kind: str) -> Iterator[str]:
    if references:
        yield f"Our own {kind}{'s' * (len(references) > 1)} {every(references)} got the same data."


def _video(results: Results, video: Settings) -> Iterator[str]:
    if len(results["video/embeddings"]):
        precision = results["video/summary"]["precision"].iloc[0]
        arithmetic = "8-bit integer" if precision == "int8" else "32-bit floating-point"
        cut = " trimmed or cropped as listed in the settings," * bool(video["clips"])
        yield (
            f"From each video,{cut} {video['frames']} evenly spaced frames of {video['side']} px "
            f"were turned into ImageNet {video['backbone'].upper().replace('VGG', 'VGG-')} "
            f"features in {arithmetic} arithmetic. Each clip's average was damped, and its "
            "duration and the rate at which its picture changed in real time were added. An LSTM "
            f"variational auto-encoder ({SWARM_PAPER}) embedded them in {video['latent']} "
            f"dimensions. It was trained for {video['steps']:,} steps, with an added loss that "
            "preserved the distances between clips."
        )


def _group(results: Results, settings: Settings) -> Iterator[str]:
    if len(results["group/people"]):
        yield (
            "Differences in taste were tested against one shared order with noise of each person's "
            "own. Outliers followed the consensus unusually little, yet not at random. Teams were "
            "k-means clusters of people's answers, kept only if a gap lay between every two."
        )
    if (spaces := results["group/blocks"].query("dimensions > 0")).empty:
        return
    most = int(spaces["dimensions"].max())
    size = "at most " * (spaces["dimensions"].nunique() > 1) + count(most, "dimension")
    made = spaces[["method", "source"]].drop_duplicates().to_numpy()
    sources = " or ".join(LAYOUTS[method].format(SPACES[source]) for method, source in made)
    yield (
        f"Each preference confined an ideal point to a half-space ({SWARM_PAPER}). The "
        f"space had {size}, from {sources}, "
        "and its unit (an item radius) was the items' root-mean-square distance from their centre. "
        "Cohesion was the least α at which the slabs of all pairs met, and the spread of a probit "
        "model with lapses; their intervals came from resampling people."
    )
    if len(results["group/people"]):
        yield (
            "A person's centre was the Chebyshev centre of their polytope, and their "
            "distinctiveness the L1 shift that it needed from a common reference point; "
            "inconsistent answers were relaxed by the least violation."
        )
    if len(results["group/validation"]):
        yield (
            "The space was tested on held-out answers, against the population's ranking and "
            "against shuffled item positions. Whatever the answers chose or shaped was chosen and "
            "fitted afresh without the answers that scored it."
        )
    if len(results["group/proposal"]):
        yield f"The most alike {settings['group']['team_size']} people were found by local search."


def _trust(results: Results, questionnaire: Settings) -> Iterator[str]:
    if results["group/trust"].empty:
        return
    if not questionnaire["scale"]:
        yield "Trust scores were taken as given."
        return
    low, high = questionnaire["scale"]
    reversed_ = (
        f", after reversing {every(questionnaire['reverse'])}" if questionnaire["reverse"] else ""
    )
    yield (
        f"Trust was the mean of the answered questionnaire items (scale {low:g} to {high:g})"
        f"{reversed_}, expressed from 0 to 100."
    )
