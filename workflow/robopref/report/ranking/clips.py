"""The winning clips, as many as the page has room for."""

from collections.abc import Iterator
from dataclasses import dataclass

from robopref.core.ids import normalise_id
from robopref.report.ranking.favourites import favourites
from robopref.report.results import Results

MOST_BYTES = 3_000_000


@dataclass
class Clip:
    """An item and the blocks that it wins. `movie` is empty if the page has no room for it."""

    item: str
    blocks: list[str]
    movie: bytes


def winning_clips(results: Results) -> Iterator[Clip]:
    """Each winner that has a movie, once, the largest block's first."""
    movies, room = {normalise_id(item): movie for item, movie in results.movies.items()}, MOST_BYTES
    won: dict[str, list[str]] = {}
    for winner in favourites(results) if movies else ():
        won.setdefault(winner.item, []).append(winner.block)
    for item, blocks in won.items():
        if movie := movies.get(normalise_id(item)):
            movie = movie if len(movie) <= room else b""
            room -= len(movie)
            yield Clip(item, blocks if len(results.leads) > 1 else [], movie)
