"""From a participant's recordings to their windows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Bools, Floats
from robopref.core.errors import InputError
from robopref.core.notes import FLAT, windows_left_out
from robopref.eeg import cutting
from robopref.eeg.repair.model import is_flat
from robopref.eeg.windows import BASELINE_S, Recipe, Windows, split_baseline
from robopref.study.recordings import quality
from robopref.study.recordings.channels import NEAR_THE_EYES
from robopref.study.recordings.ready_epochs import ReadyEpochs
from robopref.study.recordings.session import Session
from robopref.study.recordings.trials import STATEMENT, Comparison, Trial

Settings = Mapping[str, Any]
SHORTEST_WINDOW_S = 0.2


def cut_windows(recorded: Session | ReadyEpochs, eeg: Settings) -> Windows:
    """Filter and cut one participant's EEG. Flat channels are dropped."""
    if isinstance(recorded, ReadyEpochs):
        return from_epochs(recorded, eeg)
    return _from_session(recorded, eeg)


def from_epochs(epochs: ReadyEpochs, eeg: Settings) -> Windows:
    """Ready epochs keep their rate and are not filtered again; any baseline they have is used."""
    times, samples = epochs.times, epochs.samples[:, : len(epochs.montage.channels)]
    start, stop = statement_window(eeg)
    if times[0] > start + 0.1 or times[-1] < (start + stop) / 2 or epochs.rate < 20:
        what = f"its epochs run from {times[0]:.2f} to {times[-1]:.2f} s at {epochs.rate:g} Hz"
        cure = f"Cut them from {start:g} to {stop:g} s after the statement, or set eeg.window_s."
        raise InputError(epochs.name, what, cure)
    quality.check_finite(
        epochs.name, epochs.samples, epochs.montage.channels + epochs.montage.eyes, "in its epochs"
    )
    quality.check_unit(epochs.name, samples)
    table = _comparison_table(epochs.comparisons).assign(has_statement=True, has_observation=False)
    none = np.zeros((len(table), 2, epochs.samples.shape[1], 0), np.float32)
    before = epochs.samples[..., (times + 1e-6 >= -BASELINE_S) & (times + 1e-6 < 0)]
    recipe = Recipe(eeg["scale"], window_s=(start, stop))
    flat = is_flat(epochs.samples).mean(axis=0) > 0.5
    return _assemble(epochs, table, flat, epochs.samples, times, before, none, recipe)


def statement_window(eeg: Settings) -> tuple[float, float]:
    """`eeg.window_s`, which must leave room for a response."""
    start, stop = eeg["window_s"]
    if stop - start < SHORTEST_WINDOW_S - 1e-9:
        what = f"from {start:g} to {stop:g} s is under {SHORTEST_WINDOW_S:g} s long"
        raise InputError("eeg.window_s", what, "Write [start, stop], such as [0, 1].")
    return start, stop


def usable_comparisons(session: Session, eeg: Settings) -> tuple[pd.DataFrame, list[str]]:
    """The comparisons with the windows that each has, and notes on the windows that are lost."""
    lost: Counter[tuple[str, str, str]] = Counter()
    end = statement_window(eeg)[1]

    def usable(trials: Sequence[Trial]) -> bool:
        whys = [_obstacle(session, trial, eeg["observation_alignment"], end) for trial in trials]
        lost.update(
            (session.runs[t.run].name, t.kind, why)
            for t, why in zip(trials, whys, strict=True)
            if why
        )
        return bool(trials) and not any(whys)

    table = _comparison_table(session.comparisons).assign(
        has_statement=[usable([c.statement] if c.statement else []) for c in session.comparisons],
        has_observation=[usable(c.observations or []) for c in session.comparisons],
    )
    notes = [windows_left_out(run, kind, n, why) for (run, kind, why), n in lost.items()]
    spoilt = any(why in (cutting.ACROSS_A_BREAK, cutting.MARKED_BAD) for *_, why in lost)
    if not spoilt and not (table["has_statement"] | table["has_observation"]).any():
        what = f"has no usable window ({'; '.join(notes) or 'no statement, and no pair of videos'})"
        raise InputError(session.name, what, "Check the events' onsets and durations.")
    return table, notes


def _from_session(session: Session, eeg: Settings) -> Windows:
    table, notes = usable_comparisons(session, eeg)
    channels = session.montage.channels + session.montage.eyes
    window_s = statement_window(eeg)
    times = cutting.window_times(STATEMENT, end := window_s[1])
    cutter = [cutting.Cutter(run, channels, eeg["band_hz"], end) for run in session.runs]
    shape = len(table), len(channels)
    chosen, watched = eeg["observation_alignment"], table.index[table["has_observation"]]
    pairs = {row: session.comparisons[row].observations or () for row in watched}
    alignments = [chosen] + [
        other
        for other in cutting.ALIGNMENTS
        if other != chosen
        and pairs
        and not any(_obstacle(session, t, other, end) for pair in pairs.values() for t in pair)
    ]
    statements = np.zeros((*shape, len(times)), np.float32)
    baselines = np.zeros((*shape, len(cutting.BASELINE_TIMES)), np.float32)
    length = len(cutting.OBSERVATION_TIMES) if pairs else 0
    observations = np.zeros((len(alignments), shape[0], 2, shape[1], length), np.float32)
    by_run: dict[int, list[Bools]] = {}  # the flat channels in each window of each run
    for row, comparison in enumerate(session.comparisons):
        for side, seen in enumerate(pairs.get(row, ())):
            cut = cutter[seen.run].observations
            observations[:, row, side] = cut(seen.onset, seen.duration, alignments)
            by_run.setdefault(seen.run, []).append(is_flat(observations[0, row, side]))
        if (stated := comparison.statement) and table["has_statement"][row]:
            statements[row] = cutter[stated.run].statement(stated.onset)
            baselines[row] = cutter[stated.run].baseline(stated.onset)
            by_run.setdefault(stated.run, []).append(is_flat(statements[row]))

    in_runs = np.reshape([np.mean(run, axis=0) > 0.5 for run in by_run.values()], (-1, shape[1]))
    flat = in_runs[~in_runs[:, : len(session.montage.channels)].all(axis=1)].any(axis=0)
    recipe = Recipe(eeg["scale"], eeg["band_hz"], chosen, window_s)
    windows = _assemble(session, table, flat, statements, times, baselines, observations[0], recipe)
    good = np.isin(channels, windows.channels)
    windows.realigned = {
        name: cut[:, :, good] for name, cut in zip(alignments[1:], observations[1:], strict=True)
    }
    windows.notes = session.account.notes + notes
    return windows


def _assemble(
    source: Session | ReadyEpochs,
    table: pd.DataFrame,
    flat: Bools,
    statements: Floats,
    times: Floats,
    baseline: Floats,
    observation: Floats,
    recipe: Recipe,
) -> Windows:
    """Part the rows of the arrays into EEG and eyes, and leave out the flat ones."""
    names = np.array(source.montage.channels + source.montage.eyes)
    is_eeg = np.arange(len(names)) < len(source.montage.channels)
    flat = flat & ~flat[is_eeg].all()  # with no signal at all, the windows are rejected instead
    good, eyes = is_eeg & ~flat, ~is_eeg & ~flat
    eyes = eyes if eyes.any() else good & np.isin(names, NEAR_THE_EYES)
    statement, lead_in, inside = split_baseline(statements, times, recipe.window_s)
    return Windows(
        table,
        names[good].tolist(),
        float(np.round(1 / (times[1] - times[0]), 6)),
        inside,
        statement[:, good],
        statement[:, eyes],
        lead_in[:, good],
        baseline[:, good].astype(np.float32),
        observation[:, :, good],
        observation[:, :, eyes],
        realigned={},
        recipe=recipe,
        unused=source.montage.unused | dict.fromkeys(names[is_eeg & flat].tolist(), FLAT),
        eyes=names[eyes].tolist(),
        recorded_rate=min(
            r.rate for r in (source.runs if isinstance(source, Session) else [source])
        ),
    )


def _obstacle(session: Session, trial: Trial, alignment: str, end: float) -> str:
    onset = cutting.window_onset(trial, alignment)
    return cutting.obstacle(session.runs[trial.run], trial.kind, onset, end)


def _comparison_table(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    columns = ["block", "comparison", "better", "worse", "agreed"]
    rows = [[getattr(comparison.label, name) for name in columns] for comparison in comparisons]
    levels = pd.DataFrame([comparison.label.conditions for comparison in comparisons], dtype="str")
    return pd.DataFrame(rows, columns=columns).join(levels.fillna(""))
