"""report.html: one page that needs no other file and no network."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path
from typing import Any

from robopref.report import style
from robopref.report.drawing import Drawn, draw
from robopref.report.folder import publish
from robopref.report.group.viewer import viewer_data
from robopref.report.outline import Gallery, Section, answers, sections
from robopref.report.provenance.methods import methods, references
from robopref.report.provenance.tables import code_version
from robopref.report.ranking.clips import winning_clips
from robopref.report.ranking.text import other_favourites
from robopref.report.results import Results
from robopref.report.templating import TEMPLATES, base64, template

COLOURS = ("BLUE", "ORANGE", "RED", "SKY", "GREY", "INK")  # those that the script draws in
MOST_GALLERY_BYTES = 4_500_000  # of one gallery's SVG files; the rest are only in the folder


@dataclass(frozen=True)
class Study:
    """What the page says of a study besides its result tables."""

    name: str
    settings: Mapping[str, Any]
    stock: Mapping[str, Any]  # what the check found
    run: Mapping[str, Any]  # its rules and environments


@dataclass(frozen=True)
class Exhibit:
    """A numbered figure: one drawing, or several behind a picker `of` participants or blocks."""

    number: int
    of: str
    drawings: list[Drawn]

    @property
    def embedded(self) -> list[Drawn]:
        """As many as the page has room for."""
        sizes = accumulate(one.path.stat().st_size for one in self.drawings)
        return self.drawings[: max(1, sum(size <= MOST_GALLERY_BYTES for size in sizes))]


def render(
    study: Study, results: Results, staging: Path, record: Path, processes: int = 1
) -> tuple[str, str]:
    """The page, and a list of its figures' captions.

    The figures are drawn into `staging`, by section, and copied into the folder of `record`.
    """
    settings = study.settings
    outline = sections(results, settings, study.stock, study.run)
    opening, viewer = answers(results, settings), viewer_data(results)  # they also read the tables
    exhibits = _exhibits(outline, staging, settings["simulated"], processes)
    drawings = [(e.number, one) for own in exhibits.values() for e in own for one in e.drawings]
    names = publish((one.path for _, one in drawings), record)
    ready = sum("ready epochs" in " ".join(found) for found in study.stock["found"].values())
    paragraphs = methods(results, settings, ready)
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in ("report.js", "viewer.js"))
    page = template("report.html").render(
        study=study.name,
        simulated=settings["simulated"],
        answers=opening,
        favourites=other_favourites(results),
        sections=[(one, exhibits[one.key], list(one.listings)) for one in outline],
        names=names,
        clips=list(winning_clips(results)),
        viewer=viewer,
        colours={name.lower(): getattr(style, name) for name in COLOURS},
        methods=paragraphs,
        references=references(paragraphs),
        settings=json.dumps(settings, indent=2, ensure_ascii=False),
        version=code_version(study.run),
        script=script,
        script_hash=base64(hashlib.sha256(script.encode()).digest()),
    )
    marked = "Simulated data. " * settings["simulated"]
    captions = (
        f"{names[d.path.stem]}.svg (Figure {n})\n{marked}{d.caption}\n" for n, d in drawings
    )
    return page, "\n".join(captions)


def _exhibits(
    outline: Sequence[Section], staging: Path, simulated: bool, processes: int
) -> dict[str, list[Exhibit]]:
    """Draw everything, and return each section's figures, numbered through the page."""
    parts = [
        (section, part if isinstance(part, Gallery) else Gallery("", [part]))
        for section in outline
        for part in section.figures
    ]
    tasks = [(task, staging / section.title) for section, part in parts for task in part.tasks]
    drawn, numbers = iter(draw(tasks, simulated, processes)), count(1)
    exhibits: dict[str, list[Exhibit]] = {section.key: [] for section in outline}
    for section, part in parts:
        own = [one for _ in part.tasks for one in next(drawn)]
        for group in [own] if part.of and own else [[one] for one in own]:
            exhibits[section.key].append(Exhibit(next(numbers), part.of, group))
    return exhibits
