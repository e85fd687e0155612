"""What the headings of a trajectory's table mean, as people and ROS tools write them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

SECONDS = {"s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
METRES = {"m": 1, "cm": 1e-2, "mm": 1e-3}
RADIANS = {"rad": 1, "deg": 0.017453292519943295}

# In these patterns, ~ stands for any punctuation, and `body` for whose column it is.
BODY = r"(?:(?P<body>.*?)~)??"
SUFFIX = r"(?:(?:~|(?=\d))(?P<suffix>[^\W_]\w*?))??"
UNIT = rf"(?:~(?P<unit>{'|'.join([*SECONDS, *METRES, *RADIANS])}))?"
PATTERNS = {  # the first that fits a heading says what it is
    "stamp": rf"{BODY}header~stamp(?:~(?P<part>secs?|nanosec|nsecs?))?",
    "time": rf"(?:t|(?:(?:publish|log|elapsed|sim)~)?time|time~?stamp|stamp|seconds){UNIT}",
    "parent": rf"{BODY}header~frame~id|frame~id|parent(?:~frame)?",
    "frame": rf"{BODY}child~frame(?:~id)?|frame|link|body",
    "topic": "topic",
    "robot": r"(?:robot|agent|drone|vehicle|uav|bot|track)(?:~?(?:id|name|no|number))?|id|name",
    "joint name": r"(?:.*~)?name~?\d+",
    "listed joint": r"(?:.*~)?position~?(?P<part>\d+)",
    "joint": rf"(?:q|j|joint)~?(?P<part>\d+)(?:~(?:angle|pos|position))?{UNIT}",
    "named joint": r"(?:.*joint~?states?/(?:position/|(?=.*/position$))|(?=.*joint.*~position$))"
    r"(?P<part>.+?)(?:~position)?|(?P<named>\w+_joint\d*)",
    "quaternion": rf"{BODY}(?:q~?|(?:quat(?:ernion)?|orientation|rotation)~)(?P<part>[wxyz])"
    + SUFFIX,
    "angle": rf"{BODY}(?P<part>roll|pitch|yaw|theta|heading){SUFFIX}{UNIT}",
    "position": rf"{BODY}(?:(?:position|translation|point|pos)~?|(?P<letter>[pt]))?(?P<part>[xyz])"
    rf"(?:~?pos(?:ition)?)?{SUFFIX}{UNIT}",
}
OTHER_QUANTITY = re.compile(
    r"(?:^|[\W_])(?:vel(?:ocity|ocities)?|v|d?dot|speed|twist|linear|angular|acc(?:el(?:eration)?)?"
    r"|jerk|force|torque|effort|covariance|scale|gyro|err(?:or)?|std|rate)(?![a-z])"
)
OF_A_POSE = re.compile(r"(?:position|translation|orientation|rotation)(?:\W[wxyz])?$|header|frame")
WRAPPER = re.compile(r"(?:(?:(?<=.)[./]|^)(?:field|pose|transform)|^pose_)+$")


@dataclass(frozen=True)
class Heading:
    """A heading, taken apart. `part` is an axis, a joint or a part of a stamp."""

    text: str
    body: str
    part: str
    unit: str


@dataclass
class Layout:
    """A table's headings by their kind, which is a key of `PATTERNS`."""

    kinds: dict[str, list[Heading]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_trajectory(self) -> bool:
        """Whether these can be the headings of a trajectory's table."""
        timed = self.kinds["time"] or self.kinds["stamp"]
        moving = self.kinds["position"] or self.joints or self.kinds["listed joint"]
        return bool(timed and moving)

    @property
    def joints(self) -> list[Heading]:
        """The columns that are each one joint's."""
        return self.kinds["joint"] + self.kinds["named joint"]

    def parts(self, kind: str, body: str) -> dict[str, Heading]:
        """A body's headings of one kind, by their part."""
        return {heading.part: heading for heading in self.kinds[kind] if heading.body == body}

    def beside(self, kind: str, text: str) -> dict[str, Heading]:
        """The same for the innermost message that holds the column `text`, such as its header."""
        bodies = [
            heading.body
            for heading in self.kinds[kind]
            if not heading.body or re.match(rf"{re.escape(heading.body)}[./]", text.casefold())
        ]
        return self.parts(kind, max(bodies, key=len)) if bodies else {}


@lru_cache(maxsize=256)
def layout_of(headings: tuple[str, ...]) -> Layout:
    """Sort the headings. Velocities, forces and whatever is unknown are in no kind."""
    layout = Layout()
    for text in headings:
        lower = text.casefold()
        if len(text) > 200 or (OTHER_QUANTITY.search(lower) and not OF_A_POSE.search(lower)):
            continue
        for kind, pattern in PATTERNS.items():
            if found := re.fullmatch(
                rf"[%_#\s]*(?:{pattern})\W*".replace("~", r"(?:[\W_]+)"), lower
            ):
                said = defaultdict(str, found.groupdict(""))
                body = "_".join(filter(None, (bare(said["body"]), said["letter"], said["suffix"])))
                part = said["part"] or said["named"]
                layout.kinds[kind].append(Heading(text, body, part, said["unit"]))
                break
    return layout


def bare(name: str) -> str:
    """A topic or a column's prefix, without the fields that ROS wraps round a position."""
    return WRAPPER.sub("", name.casefold())
