"""Transfer across participants: each person's discriminant takes its prior from the others'."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from robopref.core.methods import HEADLINE_DECODER
from robopref.core.parallel import in_parallel
from robopref.core.status import Outcome
from robopref.eeg import sanity
from robopref.eeg.decoded import Decoded
from robopref.eeg.ensemble.folds import Summaries
from robopref.eeg.ensemble.overlap import same_recordings
from robopref.eeg.ensemble.person import Unpooled
from robopref.eeg.ensemble.pool import NOBODY, Pool, leave_one_out
from robopref.eeg.ensemble.stacking import (
    Statements,
    Transfer,
    from_others,
    from_own_labels,
    transfer,
)
from robopref.eeg.labels import MIN_SOURCE_PARTICIPANTS, learns_from_others
from robopref.eeg.model import Model
from robopref.eeg.probabilities import probabilities


def fit_pooled_decoders(
    people: Sequence[Outcome[Unpooled]],
    summaries_of: Callable[[str], Summaries],
    pooling: bool,
    keep: Callable[[str, Model], None],
    processes: int = 1,
) -> list[Outcome[Decoded]]:
    """Add the ensemble's predictions to everyone's results, and `keep` each final decoder.

    Each process holds one person's summaries at a time. Nobody's own EEG is in their pool, under
    any name, and a recording with several names counts once in the pools of the rest.
    """
    unpooled = {person.participant: person.value for person in people if person.value}
    prints = {
        who: own.fingerprints for who, own in unpooled.items() if own.fingerprints is not None
    }
    groups = same_recordings(prints)
    namesakes = {who: group for group in groups for who in group}
    labelled = {who: own.labelled for who, own in unpooled.items() if own.labelled}
    sources = {  # of each recording, the name with the most trials
        who: labelled[who].contribution
        for group in groups
        if (who := max(filter(labelled.get, group), key=lambda w: prints[w].shape[1], default=""))
    }

    def pools_without(names: Sequence[str]) -> tuple[dict[str, Pool], Pool]:
        """For each of the other sources, the sum of the rest of them; and the sum of them all."""
        kept = {who: pool for who, pool in sources.items() if who not in names}
        *pools, everyone = leave_one_out([*kept.values(), NOBODY])
        return dict(zip(kept, pools, strict=True)), everyone

    def conclude(who: str, decoded: Decoded, stated: Statements | None) -> Decoded:
        own = unpooled[who]
        log_odds = {} if own.observed is None else {"observation": own.observed}
        if stated:
            log_odds["statement"] = stated.log_odds
            decoded = replace(decoded, pattern=stated.pattern, curve=decoded.curve + stated.curve)
        keep(who, replace(own.model, statement=stated.model if stated else None))
        ours = {HEADLINE_DECODER: probabilities(log_odds, decoded.comparisons)}
        return replace(decoded, p_agree=ours | decoded.p_agree)

    pools, everyone = pools_without([])

    def with_labels(who: str) -> tuple[Decoded, Transfer | None]:
        own, summaries = unpooled[who], summaries_of(who)
        others = next(pools[name] for name in namesakes[who] if name in pools)
        stated = from_own_labels(own, labelled[who], summaries, others if pooling else NOBODY)
        if len(sources) < MIN_SOURCE_PARTICIPANTS:
            return conclude(who, own.decoded, stated), None
        carried = transfer(own, summaries, others)
        control = sanity.judge(carried.scores, own.decoded.comparisons, cross_validated=False)
        decoded = replace(
            own.decoded,
            controls=own.decoded.controls | {"others": control},
            trained_on="own and others" if pooling else "own",
        )
        return conclude(who, decoded, stated), carried

    tasks = (partial(with_labels, who) for who in labelled)
    done = dict(zip(labelled, in_parallel(tasks, processes, "participants"), strict=True))

    def without_labels(who: str, own: Unpooled) -> Decoded:
        copies = [name for name in namesakes.get(who, ()) if name in sources]
        if not learns_from_others(own.decoded.comparisons, len(sources) - len(copies), pooling):
            return own.decoded if own.observed is None else conclude(who, own.decoded, None)
        others, transfers = everyone, [carried for name in sources if (carried := done[name][1])]
        if copies:  # not even the calibration may rest on a decoder that has seen their labels
            rest, others = pools_without(copies)
            transfers = [transfer(unpooled[w], summaries_of(w), pool) for w, pool in rest.items()]
        stated = from_others(own, summaries_of(who), others, transfers)
        return conclude(who, replace(own.decoded, trained_on="others"), stated)

    def decode(who: str, own: Unpooled) -> Decoded:
        decoded = done[who][0] if who in done else without_labels(who, own)
        return replace(decoded, same_eeg=[name for name in namesakes.get(who, ()) if name != who])

    return [person.then(partial(decode, person.participant)) for person in people]
