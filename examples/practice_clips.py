"""Write five clips of a simulated swarm into a study, to practise with.

python examples/practice_clips.py STUDY
"""

import sys
from pathlib import Path

import numpy as np

from robopref.io.film import write_video
from robopref.simulate.layout import BEHAVIOURS
from robopref.simulate.swarm.camera import picture
from robopref.simulate.swarm.controllers import drive

folder = Path(sys.argv[1], "stimuli", "videos")
folder.mkdir(parents=True, exist_ok=True)
for behaviour in BEHAVIOURS:
    places, headings = drive(np.random.default_rng(0), behaviour)
    write_video(folder / f"{behaviour}.mp4", map(picture, places, headings))
print(f"Wrote {len(BEHAVIOURS)} simulated clips into {folder}.")
