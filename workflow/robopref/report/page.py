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
from robopref.report.folder import SUFFIXES, publish
from robopref.report.group.viewer import viewer_data
from robopref.report.outline import Gallery, Section, answers, sections
from robopref.report.provenance.methods import methods, references
from robopref.report.provenance.tables import code_version
from robopref.report.ranking.clips import winning_clips
from robopref.report.ranking.opening import other_favourites
from robopref.report.results import Results
from robopref.report.templating import TEMPLATES, base64, template
from robopref.study.checked import CheckedStudy

COLOURS = ("BLUE", "ORANGE", "RED", "SKY", "GREY", "INK")  # those that the script draws in
MOST_GALLERY_BYTES = 4_500_000  # of one gallery's SVG files; the rest are only in the folder


@dataclass(frozen=True)
class Study:
    """What the page says of a study besides its result tables."""

    name: str
    settings: Mapping[str, Any]
    checked: CheckedStudy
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
        sizes = accumulate(drawing.path.stat().st_size for drawing in self.drawings)
        return self.drawings[: max(1, sum(size <= MOST_GALLERY_BYTES for size in sizes))]


@dataclass(frozen=True)
class Rendered:
    """The page, the list of its figures' captions, and those figures' files."""

    page: str
    captions: str
    figures: list[Path]


def render(
    study: Study, results: Results, staging: Path, record: Path, processes: int = 1
) -> Rendered:
    """The page, and its figures.

    The figures are drawn into `staging`, by section, and copied into the folder of `record`.
    """
    settings = study.settings
    outline = sections(results, settings, study.checked, study.run)
    opening, viewer = answers(results, settings), viewer_data(results)  # they also read the tables
    exhibits = _exhibits(outline, staging, settings["simulated"], processes)
    drawings = [
        (e.number, drawing) for own in exhibits.values() for e in own for drawing in e.drawings
    ]
    names = publish((drawing.path for _, drawing in drawings), record)
    ready = sum("ready epochs" in " ".join(found) for found in study.checked.found.values())
    paragraphs = methods(results, settings, ready)
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in ("report.js", "viewer.js"))
    page = template("report.html").render(
        study=study.name,
        simulated=settings["simulated"],
        answers=opening,
        favourites=other_favourites(results),
        sections=[(section, exhibits[section.key], list(section.listings)) for section in outline],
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
    files = [record.with_name(name + end) for name in names.values() for end in SUFFIXES]
    return Rendered(page, "\n".join(captions), files)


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
        own = [drawing for _ in part.tasks for drawing in next(drawn)]
        for group in [own] if part.of and own else [[drawing] for drawing in own]:
            exhibits[section.key].append(Exhibit(next(numbers), part.of, group))
    return exhibits
