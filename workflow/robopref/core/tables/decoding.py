"""Decoding."""

from robopref.core.schema import (
    BLOCK,
    DECODER,
    FEEDBACK,
    PARTICIPANT,
    boolean,
    integer,
    interval,
    number,
    optional,
    table,
    text,
)

CHANNEL = text("The channel")
PLACE = {
    "x": number("Its place on a head seen from above, to the right; `n/a` if unknown"),
    "y": number("The same toward the nose. The ears' level has a radius of 1"),
}
TIME = number("Seconds from the statement's onset")
AUC = number("The area under the ROC curve, comparing trials within folds")
TRAINED_ON = text("Whose labels the decoder learnt from: `own`, `own and others` or `others`")
STRETCH = {
    "start": number("The beginning of the stretch, in seconds from the statement's onset"),
    "stop": number("Its end"),
    "uv": number("Disagreed minus agreed, in µV, averaged over the stretch"),
}

QUALITY = table(
    "decoding/quality",
    "Everyone whose recordings could be cut into windows, the excluded too.",
    participant=PARTICIPANT,
    channels=integer("The EEG channels that are used"),
    statements=integer("The statement windows"),
    observations=integer("The observation windows"),
    bad_fraction=number(
        "The share of windows in which some channel exceeds the limit, before any repair"
    ),
    note=text("Channels and events that are not used, and why"),
    **optional(
        bad_fraction_after=number("The same after the repair; a rejected window counts as bad"),
        repaired=integer("Those windows from which a blink, a pop or the like was removed"),
        rejected_statements=integer("The statement windows that were beyond repair"),
        rejected_observations=integer("The observation windows of pairs that were beyond repair"),
        agree_kept=integer("The statement windows labelled as agreement that are decoded"),
        agree_rejected=integer("Those that were rejected"),
        disagree_kept=integer("The statement windows labelled as disagreement that are decoded"),
        disagree_rejected=integer("Those that were rejected"),
        noisy_channels=text("The channels that were repaired throughout"),
        common_signal=boolean("Whether a large signal common to all channels was attenuated"),
        blinks=boolean("Whether a recurring blink pattern was found and removed"),
        eye_channels=text("The channels that the eye control uses"),
        recorded_hz=number("The sampling rate of their files; the lowest, if they differ"),
        decoded_hz=number("The sampling rate of the windows"),
    ),
)
CHANNELS = table(
    "decoding/channels",
    "Each channel of the people in quality.tsv.",
    participant=PARTICIPANT,
    channel=CHANNEL,
    **PLACE,
    bad_fraction=number("The share of windows in which it exceeds the limit"),
    note=text("Why it is not used"),
    **optional(
        bad_fraction_after=number("The share in which it exceeds the limit after the repair"),
        repaired_fraction=number("The share of windows in which it was rebuilt from the others"),
    ),
)
SPECTRA = table(
    "decoding/spectra",
    "The power in the windows that the artifact rule judges, filtered but not repaired, in µV²/Hz.",
    participant=PARTICIPANT,
    hz=number("The frequency"),
    power=number("The median channel"),
    lowest=number("The weakest channel"),
    highest=number("The strongest channel"),
    **optional(
        power_after=number("The median channel after the repair"),
        lowest_after=number("The weakest channel after it"),
        highest_after=number("The strongest channel after it"),
    ),
)
PREDICTIONS = table(
    "decoding/predictions",
    "Each comparison, decoded out of sample. Buttons appear where a target can score them.",
    participant=PARTICIPANT,
    decoder=DECODER,
    feedback=FEEDBACK,
    block=BLOCK,
    comparison=text("The comparison"),
    p_agree=number("The probability that the person agrees with the statement; 0.5 if rejected"),
    truth=number("1 if the statement is right by the target or, without one, by the button"),
    fold=integer("The cross-validation fold; 0 holds the trials without labels"),
    trained_on=TRAINED_ON,
)
SCORES = table(
    "decoding/scores",
    "How well each person is decoded.",
    participant=PARTICIPANT,
    decoder=DECODER,
    feedback=FEEDBACK,
    n=integer("The comparisons that have a truth"),
    accuracy=number("The share that is right; a probability of exactly 0.5 scores half"),
    auc=AUC,
    p_value=number("Against chance, one-sided"),
    auc_low=number("The lower end of the AUC's 95% interval"),
    auc_high=number("The upper end"),
    balanced_accuracy=number("The accuracy with both classes weighed alike"),
    log_loss=number("In nats, with both classes weighed alike"),
)
COMPARISON = table(
    "decoding/comparison",
    "`ensemble` against `xdawn` (Kolkhorst et al. 2019), paired across people.",
    feedback=FEEDBACK,
    people=integer("Those with both AUCs"),
    auc_gain=number("The mean AUC of `ensemble` minus that of `xdawn`"),
    gain_low=number("The lower end of its 95% interval"),
    gain_high=number("The upper end"),
    p_value=number("Of the paired t-test"),
    ece_ensemble=number("The expected calibration error of `ensemble`, over ten bins"),
    ece_xdawn=number("That of `xdawn`"),
)
CHECKS = table(
    "decoding/checks",
    "The control decoders, and any doubt that they raise.",
    participant=PARTICIPANT,
    trained_on=TRAINED_ON,
    auc=number("The AUC of `ensemble` on statements"),
    eyes_auc=number("That of the eye channels alone"),
    baseline_auc=number("That of the time before the statement"),
    others_auc=number("That of the other participants' decoder"),
    note=text("The doubts"),
    **optional(verdict=text("In words, whether the decoder can be taken to read the brain")),
)
PATTERNS = table(
    "decoding/patterns",
    "Where on the scalp `ensemble` finds disagreement.",
    participant=PARTICIPANT,
    channel=CHANNEL,
    **PLACE,
    weight=number("The activation pattern, whose largest entry is +1"),
)
TIME_COURSES = table(
    "decoding/time_courses",
    "The course of that pattern over time.",
    participant=PARTICIPANT,
    time=TIME,
    uv=number("Its size, in µV"),
)
EVOKED = table(
    "decoding/evoked",
    "The mean response to statements at one site, from the start of the baseline.",
    participant=PARTICIPANT,
    channel=CHANNEL,
    time=TIME,
    agree_uv=number("To those that were agreed with, in µV"),
    disagree_uv=number("To the others"),
)
TOPOGRAPHIES = table(
    "decoding/topographies",
    "The difference between those two responses, over the scalp.",
    participant=PARTICIPANT,
    channel=CHANNEL,
    **STRETCH,
)
LEARNING_CURVE = table(
    "decoding/learning_curve",
    "Statement feedback from fewer training trials.",
    participant=PARTICIPANT,
    decoder=DECODER,
    share=number("The share of the training trials"),
    trials=number("Their number"),
    auc=AUC,
)
ALIGNMENT = table(
    "decoding/alignment",
    "Observation feedback by `xdawn`, for each place of the window in the video.",
    participant=PARTICIPANT,
    alignment=text("`start`, `centre` or `end`"),
    n=integer("The comparisons that have a truth"),
    accuracy=number("The share that is right"),
    auc=AUC,
)

MEANS = table(
    "decoding/means",
    "The means of scores.tsv over people. The interval is from resampling people.",
    feedback=FEEDBACK,
    decoder=DECODER,
    people=integer("The people"),
    above_chance=integer(
        "Those who are decoded better than chance, at p < 0.05 after Holm's adjustment for them all"
    ),
    **interval("accuracy", "The mean accuracy"),
    auc=number("The mean AUC"),
    **optional(
        **interval("balanced_accuracy", "The mean accuracy with both classes weighed alike")
    ),
)
MEAN_LEARNING_CURVE = table(
    "decoding/mean_learning_curve",
    "The means of learning_curve.tsv, over the people who have every point of it.",
    decoder=DECODER,
    share=number("The share of the training trials"),
    people=integer("The people"),
    trials=number("The mean number of training trials"),
    auc=number("The mean AUC"),
    auc_se=number("Its standard error across people"),
)
MEAN_ALIGNMENT = table(
    "decoding/mean_alignment",
    "The means of alignment.tsv over people.",
    alignment=ALIGNMENT.columns["alignment"],
    accuracy=number("The mean accuracy"),
    **optional(auc=number("The mean AUC")),
)
CALIBRATION = table(
    "decoding/calibration",
    "Statement feedback in five bins of `p_agree`, with both classes weighed alike. "
    "Bins of under ten trials are left out.",
    decoder=DECODER,
    p_agree=number("The bin's mean probability"),
    agreed=number("The share of its trials that were agreed with"),
)
GRAND_AVERAGE = table(
    "decoding/grand_average",
    "The mean of evoked.tsv over people, at the commonest site. "
    "Intervals are from resampling people.",
    channel=CHANNEL,
    time=TIME,
    **interval("agree_uv", "The response to statements that were agreed with, in µV"),
    **interval("disagree_uv", "The response to the others"),
)
MEAN_TOPOGRAPHIES = table(
    "decoding/mean_topographies",
    "The mean of topographies.tsv over people.",
    channel=CHANNEL,
    **STRETCH,
)

SIGNAL = (QUALITY, CHANNELS, SPECTRA)
DIAGNOSTICS = (CHECKS, PATTERNS, TIME_COURSES, EVOKED, TOPOGRAPHIES, LEARNING_CURVE, ALIGNMENT)
AVERAGES = (
    MEANS,
    MEAN_LEARNING_CURVE,
    MEAN_ALIGNMENT,
    CALIBRATION,
    GRAND_AVERAGE,
    MEAN_TOPOGRAPHIES,
)
TABLES = (*SIGNAL, PREDICTIONS, SCORES, COMPARISON, *DIAGNOSTICS, *AVERAGES)
