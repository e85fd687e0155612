"""What each section is about, with the terms that it uses. They go by the sections' keys."""

from robopref.report.wording import KOLKHORST, VELLA

INTRODUCTIONS = {
    "quality": (
        "This section says who was left out and why, and what the check of the files noticed."
    ),
    "recordings": (
        "A window is the short stretch of EEG that is cut out for one trial. An artifact is a "
        "swing too large to come from the brain, such as a blink or a loose electrode."
    ),
    "attention": ("This section looks for respondents who may not have answered with care."),
    "decoding": (
        "A decoder reads a short window of EEG, and gives the probability that the person agrees "
        "with a statement such as “the first was better”. It uses the response to the statement "
        "(statement feedback), the EEG while the person watched the two items (observation "
        f"feedback), or both (combined feedback). “xDAWN” is the decoder of {KOLKHORST}, and "
        "“ensemble” is robopref's own, which all other sections use. Decoders are scored by the "
        "AUC: given one agreed and one disagreed trial, the chance of telling which is which. "
        "Guessing gives 0.5, and a perfect decoder gives 1."
    ),
    "preferences": (
        "One item is “clearly preferred” to another if chance is an unlikely explanation of its "
        "lead (p < 0.05), counting each person once and allowing for the number of pairs that are "
        "tested. A 95% interval is the range of true values that the answers are compatible with."
    ),
    "why": (
        "A feature is a number that describes an item, such as its peak speed. The reward is a "
        "score that is learnt from the features and the answers, so a robot can use it to score "
        "behaviours that nobody has judged. A ranker is a method that turns a person's answers "
        "into an order of the items."
    ),
    "effects": (
        "A factor is something that differs between participants, such as their age, or between "
        "one person's trials, such as the instruction. Each factor is tested on its own."
    ),
    "targets": (
        "A target is the item or path that participants were told to look for. The rankers never "
        "see it, so it shows how good their orders are. “Bayes” is robopref's own ranker, and the "
        f"other four are those of {KOLKHORST}. Regret is best at 0. The nDCG says how near the top "
        "1 or the top 3 items come to the best possible ones, and is best at 1."
    ),
    "group": (
        "People can disagree because their tastes differ, or because their answers are noisy, and "
        "this section tells the two apart. A team is a set of people who answer like each other "
        "and unlike the rest."
    ),
    "map": (
        f"This section follows {VELLA}. The items are placed on a map, where similar items lie "
        "together. Each person is taken to have an ideal point on that map, and to prefer "
        "whichever item lies nearer to it. A person's distinctiveness is how far they must be "
        "moved from the point that suits the group best for their answers to hold. The group's "
        "scatter is given as α, which is the least that the votes allow, and as the spread, which "
        "is an estimate of the standard deviation. One map unit is the items' typical distance "
        "from their centre."
    ),
    "video": (
        "A neural network turns each video clip into a short list of numbers, its embedding, such "
        f"that clips which look and move alike get similar numbers. The method builds on {VELLA}."
    ),
    "published": (
        f"These figures and tables are laid out as in {KOLKHORST}, so that they can be set beside "
        "the published ones. Δd is the regret."
    ),
    "truth": (
        "The demo's people are simulated, so their true tastes are known. The analysis never sees "
        "those, and is compared with them here."
    ),
    "planning": (
        "These figures come from further simulated studies, and show how many participants and "
        "comparisons a study needs. To make them for your own design, run “robopref plan”."
    ),
}
