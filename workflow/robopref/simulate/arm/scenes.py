"""Four tables with things on them. The robot stands at the origin, and the top is at height 0."""

from dataclasses import dataclass
from typing import Any

Point = tuple[float, float, float]

WHITE, GREY, DARK = (0.95, 0.95, 0.93), (0.6, 0.62, 0.66), (0.2, 0.22, 0.26)
RED, YELLOW, GREEN, BLUE = (0.8, 0.2, 0.15), (0.95, 0.78, 0.2), (0.2, 0.55, 0.3), (0.2, 0.4, 0.75)


@dataclass(frozen=True)
class Thing:
    """A box, or a ball as wide as the box, that stands on the table at (x, y)."""

    name: str
    x: float
    y: float
    size: Point
    colour: Point
    ball: bool = False

    @property
    def centre(self) -> Point:
        """Its middle."""
        return self.x, self.y, self.size[2] / 2


@dataclass(frozen=True)
class Tabletop:
    """The things, and two routes from a start to a goal. The first thing stands in both."""

    things: tuple[Thing, ...]
    routes: tuple[tuple[Point, Point], ...]

    def described(self, route: int) -> dict[str, Any]:
        """The content of a scene file."""
        objects = {
            thing.name: {"position": list(thing.centre)}
            | ({"radius": thing.size[0] / 2} if thing.ball else {"size": list(thing.size)})
            for thing in self.things
        }
        return {"table": 0.0, "goal": list(self.routes[route][1]), "objects": objects}


TABLETOPS = {
    "dinner": Tabletop(
        (
            Thing("bottle", 0.6, 0.0, (0.08, 0.08, 0.3), GREEN),
            Thing("plate", 0.78, -0.25, (0.22, 0.22, 0.02), WHITE),
            Thing("melon", 0.8, 0.24, (0.15, 0.15, 0.15), YELLOW, ball=True),
        ),
        (((0.42, -0.45, 0.2), (0.42, 0.45, 0.2)), ((0.5, 0.4, 0.22), (0.35, -0.5, 0.18))),
    ),
    "assembly": Tabletop(
        (
            Thing("housing", 0.58, 0.03, (0.18, 0.14, 0.24), GREY),
            Thing("bin", 0.8, -0.3, (0.18, 0.24, 0.08), BLUE),
            Thing("gearbox", 0.8, 0.3, (0.12, 0.12, 0.14), DARK),
        ),
        (((0.35, -0.5, 0.2), (0.45, 0.42, 0.2)), ((0.25, 0.52, 0.18), (0.5, -0.36, 0.22))),
    ),
    "breakfast": Tabletop(
        (
            Thing("cereal", 0.56, -0.04, (0.18, 0.07, 0.28), RED),
            Thing("milk", 0.78, 0.14, (0.08, 0.08, 0.22), WHITE),
            Thing("orange", 0.76, -0.26, (0.09, 0.09, 0.09), YELLOW, ball=True),
            Thing("tray", 0.45, 0.45, (0.3, 0.22, 0.02), BLUE),
        ),
        (((0.36, -0.46, 0.18), (0.42, 0.42, 0.2)), ((0.3, 0.48, 0.2), (0.42, -0.44, 0.2))),
    ),
    "workshop": Tabletop(
        (
            Thing("monitor", 0.66, 0.0, (0.3, 0.05, 0.3), DARK),
            Thing("toolbox", 0.78, 0.34, (0.16, 0.26, 0.13), RED),
            Thing("helmet", 0.8, -0.3, (0.2, 0.2, 0.2), YELLOW, ball=True),
        ),
        (((0.46, -0.42, 0.2), (0.4, 0.46, 0.2)), ((0.48, 0.36, 0.24), (0.3, -0.54, 0.18))),
    ),
}
