"""The ensemble beside xDAWN, ToeplitzLDA and EEGNet, on the same windows and folds.

The rivals are no part of robopref's environments. Install them into one that sees the tests':

    ./run python -m venv --system-site-packages /tmp/rivals
    /tmp/rivals/bin/pip install --no-deps toeplitzlda==0.4.1 blockmatrix==0.3.0 \\
        braindecode==0.8.1 skorch einops tabulate torchinfo docstring_inheritance h5py
    ./run /tmp/rivals/bin/python benchmarks/decoding_rivals.py STUDY...
"""

import sys

import numpy as np
import pandas as pd
import torch
from braindecode.models import EEGNetv4
from toeplitzlda.classification import ToeplitzLDA

from decoding import included
from robopref.core.arrays import Floats
from robopref.core.items import Items
from robopref.eeg.folds import FOLDS, training_trials
from robopref.eeg.labels import label, statement_labels
from robopref.eeg.sanity import judge
from robopref.eeg.windows import Windows

BINS = 20  # of 50 ms, for ToeplitzLDA
BATCH, LEARNING_RATE = 32, 5e-3
MOST_UPDATES, MOST_EPOCHS = 400, 60


def toeplitz_lda(training: Floats, labels: Floats, tested: Floats) -> Floats:
    """Sosulski and Tangermann (2022), on means over equal stretches of the window."""

    def vectors(windows: Floats) -> Floats:
        return np.hstack([part.mean(axis=2) for part in np.array_split(windows, BINS, axis=2)])

    model = ToeplitzLDA(n_channels=training.shape[1])
    model.fit(vectors(training), labels.astype(int))
    # Its own decision_function needs a scikit-learn older than 1.6.
    return np.diff(vectors(tested) @ model.coef_.T + model.intercept_).ravel()


def eegnet(training: Floats, labels: Floats, tested: Floats) -> Floats:
    """EEGNet-8,2 (Lawhern et al. 2018), with class-balanced batches and a one-cycle schedule.

    Its kernel spans half a second, and its dropout is the paper's for one person's data.
    """
    torch.manual_seed(0)
    scale = np.median(training.std(axis=2), axis=0)[:, None]
    x, unseen = (torch.tensor(w / scale).float().clamp(-20, 20) for w in (training, tested))
    y, (_, channels, times) = torch.tensor(labels).long(), training.shape
    net = EEGNetv4(channels, 2, times, kernel_length=times // 2, drop_prob=0.5)
    net = net.to(memory_format=torch.channels_last)  # faster on a CPU
    size = min(BATCH, len(y) // 2)
    updates = min(MOST_UPDATES, MOST_EPOCHS * len(y) // size)
    optimiser = torch.optim.AdamW(net.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=updates)
    chances = 1 / torch.bincount(y)[y]
    for _ in range(updates):
        batch = torch.multinomial(chances, size, replacement=True)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(net(x[batch]), y[batch]).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        return net.eval()(unseen).diff().ravel().numpy()


def aucs(windows: Windows) -> dict[str, float]:
    """Each rival's AUC as scores.tsv measures it; NaN for someone who has too few labels."""
    table, samples = label(windows.comparisons, "", Items()), windows.statement.astype(float)
    folds, found = table["fold"].to_numpy(), {}
    for rival in (toeplitz_lda, eegnet):
        scores = np.zeros(len(table))
        for fold in range(1, FOLDS + 1):
            labels = statement_labels(table, training_trials(folds, (fold,)))
            known = ~np.isnan(labels)
            scores[folds == fold] = rival(samples[known], labels[known], samples[folds == fold])
        found[rival.__name__] = judge(scores, table).value
    return found


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        table = pd.DataFrame({who: aucs(windows) for who, windows in included(folder).items()}).T
        table.loc["mean"] = table.mean()
        print(f"\n{folder}\n{table.round(3).to_string()}", flush=True)
