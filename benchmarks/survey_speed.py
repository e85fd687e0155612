"""A small and a large survey through the workflow, with the time of each job.

./run python benchmarks/survey_speed.py
"""

import tempfile
from pathlib import Path

import pandas as pd

from costs import job_seconds, workflow
from ranking_speed import survey

if __name__ == "__main__":
    for people in (50, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            study = Path(scratch, "study")
            answers, _, stimuli = survey(people, items=7, answers=12, soft=False)
            for part in ("responses", "stimuli"):
                (study / part).mkdir(parents=True)
            columns = ["participant", "item_a", "item_b", "p_a"]
            answers[columns].to_csv(study / "responses" / "answers.csv", index=False)
            features = pd.DataFrame(stimuli.features).T.rename_axis("item")
            features.to_csv(study / "stimuli" / "features.csv")
            workflow(study, "--conda-create-envs-only")
            run = workflow(study)
            size = Path(scratch, "results/study/report.html").stat().st_size / 1e6
            print(
                f"{people:,} respondents: {run}; the page has {size:.1f} MB\n  {job_seconds(study)}"
            )
