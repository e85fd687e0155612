"""Run every speed benchmark, or those named: ./run python benchmarks [eeg] [video] ..."""

import subprocess
import sys
from pathlib import Path

scripts = {
    p.stem.removesuffix("_speed"): p for p in sorted(Path(__file__).parent.glob("*_speed.py"))
}
if unknown := set(sys.argv[1:]) - set(scripts):
    sys.exit(
        f"There is no benchmark {', '.join(sorted(unknown))}. Choose from {', '.join(scripts)}."
    )
for name in sys.argv[1:] or scripts:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, scripts[name]], check=True)
