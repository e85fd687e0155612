"""What decoders and rankers have in common: a name in the tables, a label and a citation."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from robopref.core.errors import InputError

HEADLINE_DECODER, PAPER_DECODER, HEADLINE_RANKER = "ensemble", "xdawn", "bayes"
FEEDBACK_ORDER = ("combined", "statement", "answer", "button", "observation")  # fullest first
EEG_PAPER, SWARM_PAPER, OURS = "Kolkhorst et al., 2019", "Vella et al., 2022", "robopref"


@dataclass(frozen=True)
class Method:
    """An entry in the list of decoders or of rankers. A user's own has no citation."""

    name: str
    label: str
    citation: str


class Labels(dict[str, str]):
    """Methods' labels by name. One that is not listed, as a user's own, goes by its name."""

    def __init__(self, methods: Iterable[Method]) -> None:
        super().__init__((method.name, method.label) for method in methods)

    def __missing__(self, name: str) -> str:
        return name

    def ordered(self, names: Iterable[str]) -> list[str]:
        """The distinct names: the listed ones in their order, then the others."""
        given = set(names) - {""}
        return [name for name in self if name in given] + sorted(given - set(self))


def refuse_taken(kind: str, names: Iterable[str], built_in: Iterable[Method]) -> None:
    """Raise if a user's method would take the place of one of ours."""
    for name in {method.name for method in built_in}.intersection(names):
        raise InputError(kind, f"'{name}' is one of robopref's own", "Give yours another name.")


@contextmanager
def users_code(location: str) -> Iterator[None]:
    """Blame a user's method, not robopref, for what it raises. The cause keeps its traceback."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        message = f"raised {type(error).__name__} ({str(error).rstrip('.')})"
        raise UsersCodeError(location, message, "Mend it, and run again.") from error


class UsersCodeError(InputError):
    """A user's own decoder or ranker failed. That stops the run: it is nobody's data at fault."""
