"""Which study a run is about: its settings, its files and its results folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from robopref.core.errors import InputError, suggest
from robopref.io.locations import DEMO_STUDY, manual_page
from robopref.simulate.layout import study_settings
from robopref.study.files import File, list_files, only_one, require_target
from robopref.study.inventory import take_inventory
from robopref.study.settings import Settings, checked, default_settings, merged, study_settings_in
from robopref.study.sources import Source, read_sources

DEFAULT_STUDY = "data"


@dataclass(frozen=True)
class Study:
    """A study before any of its data is read. The demo has no folder yet."""

    settings: Settings
    folder: Path | None = None
    local: dict[str, str] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)

    @property
    def name(self) -> str:
        """What the report and the default results folder call the study."""
        return self.folder.name if self.folder else "demo"

    @property
    def results(self) -> Path:
        """The folder that the results go into."""
        return Path(self.settings["results"] or Path("results", self.name)).expanduser()


def locate(overrides: Mapping[str, Any], planning: bool = False) -> Study:
    """Find the study that the command line's settings name, or fall back to the demo.

    While `planning`, it need hold nothing yet.
    """
    defaults = default_settings()
    given = checked(overrides, "--config")
    named = merged(defaults, given)["study"]
    if named == DEMO_STUDY:
        return _demo(defaults, given)
    folder = Path(named or DEFAULT_STUDY).expanduser()
    require_target(folder, str(folder))
    if named and not folder.is_dir():
        nearby = [path.name for path in folder.parent.glob("*/")]
        cure = f"{suggest(folder.name, nearby)}Check its path."
        raise InputError(named, "there is no such study folder", cure)

    folder = folder.resolve()
    local = list_files(folder) if folder.is_dir() else {}
    if not named and not any(Path(name).stem.upper() != "README" for name in local):
        return _demo(defaults, given)
    own = _top_file(local, "study.yaml", "study.yml")
    settings = merged(defaults, study_settings_in(own) if own else {}, given)
    listed = _top_file(local, "sources.csv")
    study = Study(settings, folder, local, read_sources(listed, set(local)) if listed else [])
    if not planning:
        _require_data(study)
    return study


def _demo(defaults: Settings, given: Settings) -> Study:
    return Study(merged(defaults, checked(study_settings(), "the demo"), given))


def _top_file(local: Mapping[str, str], *names: str) -> File | None:
    found = [File(name, path) for name, path in local.items() if name.casefold() in names]
    return next(iter(only_one(found)), None)


def _require_data(study: Study) -> None:
    paths = study.local | {source.name: source.url for source in study.sources}
    inventory = take_inventory(paths, study.settings)
    if not inventory.eeg and not any(inventory.parts.values()):
        stray = f" ({inventory.unused[0].name} is not one)" if inventory.unused else ""
        raise InputError(
            str(study.folder),
            f"holds no files of a study{stray}",
            "Put recordings in eeg/ and answers in responses/, and check eeg.pattern if it is set; "
            f"see {manual_page('study-folder')}.",
        )
