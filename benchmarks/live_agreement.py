"""How far a probability from the stream lies from the one that the whole recording gives.

Each person of a real study trains a decoder. Their statements are then replayed to the closed loop,
which may look so many seconds past the end of a statement's window.
"""

import argparse
from collections import defaultdict

import numpy as np

from robopref.cohort.recordings import screened_windows
from robopref.collect.buffer import Buffer
from robopref.collect.loop import Loop
from robopref.core.items import Items
from robopref.eeg.pipeline import decode_cohort
from robopref.eeg.saved import Decoder
from robopref.runner.locate import locate
from robopref.study.files import staged
from robopref.study.inventory import take_inventory
from robopref.study.recordings.session import open_session

AHEAD_S, STATEMENTS, LEAD_S = (0.2, 1, 2, None), 60, 10


def gaps(folder: str) -> dict[float | None, list[float]]:
    """For each look ahead, the absolute differences. None is the loop's own."""
    study, found = locate({"study": folder}), defaultdict(list)
    for who, files in take_inventory(study.local, study.settings).eeg.items():
        windows = screened_windows(who, files, study.settings).windows
        decoder = Decoder(decode_cohort([windows], Items(), False).models[who])
        with staged(files) as links:
            session = open_session(links, study.settings)
            raw, rate = session.runs[0].raw.load_data(verbose="error"), session.runs[0].rate
        stated = (comparison.statement for comparison in session.comparisons)
        onsets = [s.onset for s in stated if s.run == 0 and LEAD_S < s.onset < raw.times[-1] - 5]
        onsets = np.round(np.array(onsets[:STATEMENTS]) * rate) / rate
        offline = decoder.predict(raw, onsets, origin="first_sample")
        for onset, expected in zip(onsets, offline, strict=True):
            buffer = Buffer(raw.ch_names, rate)
            buffer.add(*raw[:, round((onset - LEAD_S) * rate) : round((onset + 5) * rate)])
            for ahead in AHEAD_S:
                loop = Loop(decoder, buffer, lambda: np.inf)
                loop.needed_s = loop.needed_s if ahead is None else 1 + ahead
                found[ahead].append(abs((loop.decode(onset) or 0.5) - expected))
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+", metavar="STUDY")
    for folder in parser.parse_args().studies:
        for ahead, own in gaps(folder).items():
            print(
                f"{folder}, {len(own)} statements, {f'{ahead} s' if ahead else 'the loop'}: "
                f"median {np.median(own):.1g}, largest {max(own):.2g}"
            )
