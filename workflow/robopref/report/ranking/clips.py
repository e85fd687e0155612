"""The leading clips, as many as the page has room for."""

from collections.abc import Iterator
from dataclasses import dataclass

from robopref.core.ids import normalise_id
from robopref.ranking.names import CLEAR, SEPARATE
from robopref.report.results import Results

MOST_BYTES = 3_000_000


@dataclass
class Clip:
    """An item and the blocks that it leads. `movie` is empty if the page has no room for it."""

    item: str
    blocks: list[str]
    movie: bytes
    clear: bool  # whether it is the favourite of them all


def winning_clips(results: Results) -> Iterator[Clip]:
    """Each leader that has a movie, once, the largest block's first."""
    movies, room = {normalise_id(item): movie for item, movie in results.movies.items()}, MOST_BYTES
    won: dict[str, list[str]] = {}
    leaders = results.leading("ranking/favourites")
    for leader in leaders[leaders["verdict"] != SEPARATE].itertuples():
        won.setdefault(leader.item, []).append(leader.block)
    unclear = set(leaders.loc[leaders["verdict"] != CLEAR, "item"])
    for item, blocks in won.items():
        if movie := movies.get(normalise_id(item)):
            movie = movie if len(movie) <= room else b""
            room -= len(movie)
            yield Clip(item, blocks, movie, item not in unclear)
