"""The items among which each block's people are to choose, from the stimuli alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from robopref.core.errors import Findings, InputError, count, suggest
from robopref.core.ids import DEFAULT_BLOCK, natural, normalise_id
from robopref.core.motion import Scene, Trajectory
from robopref.study.files import File, by_stem
from robopref.study.inventory import part_of
from robopref.study.motion_logs.choosing import Wanted
from robopref.study.stimuli import StimulusFiles, read_stimuli

PARTS = ("blocks", "features", "trajectories", "scenes", "videos")


@dataclass(frozen=True)
class Candidates:
    """Each block's items, as their files spell them. `videos` goes by the normalised name."""

    blocks: dict[str, list[str]]
    videos: dict[str, File]
    stimuli: StimulusFiles

    def motions(self, block: str, items: Sequence[str]) -> tuple[dict[str, Trajectory], Scene]:
        """The trajectories of those items that have one, and the block's scene."""
        logs = {normalise_id(name): log for name, log in self.stimuli.trajectories.items()}
        rows = self.stimuli.blocks
        named = rows.loc[rows["block"].map(normalise_id) == normalise_id(block), "scene"]
        scene = self.stimuli.scenes.get(normalise_id(max(named, default="")), Scene())
        return {item: logs[key] for item in items if (key := normalise_id(item)) in logs}, scene


def read_candidates(files: list[File], wanted: Wanted) -> Candidates:
    """The candidates of blocks.csv or, where it lists none, every item that is not a target."""
    findings = Findings()
    read = read_stimuli(files, findings, wanted)
    videos = by_stem((file for file in files if part_of(file) == "videos"), findings)
    findings.raise_any()
    described = {"video": list(videos)} | read.described()
    names = [*(name for own in described.values() for name in own), *read.blocks["item"]]
    spelt = {normalise_id(name): name for name in reversed(names)}
    listed: dict[str, dict[str, set[str]]] = {}
    block_names: dict[str, str] = {}
    for row in read.blocks.itertuples():
        block = block_names.setdefault(normalise_id(row.block), row.block)
        listed.setdefault(block, {}).setdefault(row.role, set()).add(normalise_id(row.item))
    unlisted = set()
    if read.candidates().empty:
        unlisted = spelt.keys() - {item for own in listed.values() for item in own["target"]}
    blocks = {
        block: sorted((spelt[item] for item in own.get("candidate", unlisted)), key=natural)
        for block, own in (listed or {DEFAULT_BLOCK: {}}).items()
    }
    for block, items in blocks.items():
        _check(block, items, described)
    return Candidates(blocks, {normalise_id(name): file for name, file in videos.items()}, read)


def _check(block: str, items: list[str], described: Mapping[str, list[str]]) -> None:
    """Refuse now what the analysis would refuse once the answers are in."""
    if len(items) < 2:
        cure = "Put clips into stimuli/videos/, or list its candidates in stimuli/blocks.csv."
        raise InputError(f"Block '{block}'", f"has {count(len(items), 'item')} to compare", cure)
    for kind, names in described.items():
        known = set(map(normalise_id, names))
        missing = [item for item in items if normalise_id(item) not in known]
        if 0 < len(missing) < len(items):
            what = f"'{missing[0]}' has no {kind}, though other items have one"
            cure = f"{suggest(missing[0], names)}Add it, or correct the name."
            raise InputError(f"Block '{block}'", what, cure)
