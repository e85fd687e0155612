"""report.html: one page that needs no other file and no network."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from robopref.core.ids import natural
from robopref.io.store import Cached
from robopref.report import style
from robopref.report.exhibits import Exhibit, draw_exhibits, write_labelled
from robopref.report.folder import publish
from robopref.report.group.viewer import viewer_data
from robopref.report.group.words import REGIONS
from robopref.report.introductions import INTRODUCTIONS
from robopref.report.listing import Listing
from robopref.report.opening import as_text, findings
from robopref.report.outline import Section, sections
from robopref.report.provenance.methods import methods
from robopref.report.provenance.references import references
from robopref.report.provenance.tables import code_version
from robopref.report.ranking.clips import winning_clips
from robopref.report.ranking.opening import other_favourites
from robopref.report.results import Results
from robopref.report.templating import TEMPLATES, base64, template
from robopref.study.checked import CheckedStudy

COLOURS = ("BLUE", "ORANGE", "RED", "SKY", "GREY", "INK")  # those that the script draws in
SCRIPTS = ("report.js", "viewer.js")
MOST_PEOPLE = 20_000  # to choose among, besides those who have a figure


@dataclass(frozen=True)
class Study:
    """What the page says of a study besides its result tables."""

    name: str
    settings: Mapping[str, Any]
    checked: CheckedStudy
    run: Mapping[str, Any]  # its rules and environments


@dataclass(frozen=True)
class Filled:
    """A section, with the figures and the tables that it turned out to have."""

    section: Section
    exhibits: list[Exhibit]
    listings: list[Listing]

    @property
    def shown(self) -> bool:
        """An empty one gets a line that says what it lacks."""
        return bool(self.exhibits or self.listings) or self.section.key == "methods"


@dataclass(frozen=True)
class Rendered:
    """The page, its opening as plain text, its figures' captions, and those figures' files."""

    page: str
    summary: str
    captions: str
    figures: list[Path]


def render(
    study: Study,
    results: Results,
    staging: Path,
    record: Path,
    processes: int = 1,
    cached: Cached = lambda _, compute: compute(),
) -> Rendered:
    """The page, and its figures.

    The figures go into the folder of `record`, and into `staging` for `snakemake --report`.
    """
    settings = study.settings
    outline = sections(results, settings, study.checked, study.run)
    opening = findings(results, settings)  # these two read the tables, once for all the forks
    data = _script_data(results, settings["simulated"])
    exhibits = draw_exhibits(outline, settings["simulated"], processes, cached)
    write_labelled(exhibits, staging)
    drawings = [
        (e.number, drawing) for own in exhibits.values() for e in own for drawing in e.drawings
    ]
    names = publish({drawing.name: drawing.files for _, drawing in drawings}, record)
    ready = sum("ready epochs" in " ".join(found) for found in study.checked.found.values())
    paragraphs = methods(results, settings, ready)
    script = "".join((TEMPLATES / name).read_text("utf-8") for name in SCRIPTS) + "start();"
    page = template("report.html").render(
        study=study.name,
        simulated=settings["simulated"],
        findings=opening,
        introductions=INTRODUCTIONS,
        favourites=other_favourites(results),
        sections=[Filled(s, exhibits[s.title], list(s.listings)) for s in outline],
        names=names,
        clips=list(winning_clips(results)),
        data=data,
        methods=paragraphs,
        references=references(paragraphs.values()),
        settings=json.dumps(settings, indent=2, ensure_ascii=False),
        version=code_version(study.run),
        script=script,
        script_hash=base64(hashlib.sha256(script.encode()).digest()),
    )
    marked = "Simulated data. " * settings["simulated"]
    captions = (f"{names[d.name]}.svg (Figure {n})\n{marked}{d.caption}\n" for n, d in drawings)
    files = [record.with_name(names[d.name] + end) for _, d in drawings for end in d.files]
    return Rendered(page, as_text(opening), "\n".join(captions), files)


def _script_data(results: Results, simulated: bool) -> dict[str, Any]:
    """What a reader can choose among, and what the script draws."""
    viewer, everyone = viewer_data(results), results["participants"]["participant"]
    shown = set(results["decoding/quality"]["participant"]).union(
        everyone.head(MOST_PEOPLE), *(block["participant"] for block in viewer)
    )
    return {
        "blocks": list(results.leads),
        "people": sorted(shown, key=natural),
        "headcount": len(everyone),
        "viewer": viewer,
        "regions": REGIONS,
        "colours": {name.lower(): getattr(style, name) for name in COLOURS},
        "simulated": simulated,
    }
