"""participants.csv: whom the lab excludes, and the covariates that `compare.between` names."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from robopref.core.errors import Findings, InputError, count, truncated_list
from robopref.core.ids import lookalikes, normalise_id
from robopref.study.factors import describe_factor, factor_cells
from robopref.study.files import File
from robopref.study.participant_ids import ID_HEADINGS, id_heading, identified
from robopref.study.table_files import find_table
from robopref.study.tables import NO, YES, Table, as_code, has_columns, is_blank

EXCLUDE = ("exclude", "excluded", "exclusion")


@dataclass
class Register:
    """What the study's lists of participants say. No other column leaves this module."""

    excluded: dict[str, str] = field(default_factory=dict)  # participant: reason
    covariates: dict[str, dict[str, str]] = field(default_factory=dict)  # factor: participant: cell
    places: dict[str, str] = field(default_factory=dict)  # participant: their row


def read_participants(
    files: Sequence[File], factors: Sequence[str], findings: Findings
) -> Register:
    """A lab's own list may stand beside a BIDS participants.tsv."""
    tables = []
    for file in files:
        with findings.collecting():
            tables.append(find_table(file, _is_header, "the column participant", ["participant"]))
    return register_of(tables, factors, findings)


def register_of(tables: Iterable[Table], factors: Sequence[str], findings: Findings) -> Register:
    """The same from tables."""
    register, named = Register(), []
    for table in tables:
        with findings.collecting():
            if used := [name for name in (*EXCLUDE, *factors) if name in table]:
                table = identified(table, id_heading(table) or "id", findings, used)
                _enter(table, factors, register)
            named.append(table)
            read = truncated_list(map(table.heading, used)) or "no column"
            others = truncated_list(table.other_headings(*ID_HEADINGS, *used))
            unread = f" Not read: {others}." if others else ""
            findings.understood.append(f"{table.name}: read {read}.{unread}")
    for factor in factors:
        with findings.collecting():
            if factor not in register.covariates:
                if not named:
                    what = f"names '{factor}', but there is no usable participants.csv"
                    raise InputError(
                        "compare.between", what, "Add one, with a row for each person."
                    )
                named[0][factor]  # raises, naming the nearest column
            cells = register.covariates.get(factor, {}).values()
            findings.understood.append(describe_factor("compare.between", factor, cells))
    return register


def check_register(register: Register, people: Collection[str], findings: Findings) -> None:
    """Whether the list and the data name the same people. A spreadsheet turns 007 into 7."""
    strangers = {who for who in register.places if who not in people}
    for group in lookalikes([*strangers, *people]) if strangers else ():
        for who in sorted(strangers.intersection(group)):
            if meant := [other for other in group if other in people]:
                what = f"'{who}' has no data, but '{meant[0]}' has"
                findings.add(InputError(register.places[who], what, "Spell the two alike."))
    if absent := sorted(strangers.intersection(register.excluded)):
        findings.notes.append(f"Excluded, but without any data: {truncated_list(absent)}.")
    for factor, known in register.covariates.items():
        if unknown := [w for w in people if w and w not in known and w not in register.excluded]:
            findings.notes.append(
                f"The test of {factor} leaves out {count(len(unknown), 'participant')} with no "
                f"value for it: {truncated_list(unknown)}."
            )


def _is_header(cells: list[str]) -> bool:
    return any(has_columns(cells, name) for name in (*ID_HEADINGS, "id"))


def _enter(table: Table, factors: Sequence[str], register: Register) -> None:
    people = table["participant"]
    register.places |= {who: table.place(row) for row, who in enumerate(people)}
    for heading in (name for name in EXCLUDE if name in table):
        for who, cell in zip(people, table[heading], strict=True):
            if not is_blank(cell) and as_code(cell) not in NO | {"-"}:
                reason = "no reason given" if as_code(cell) in YES | {"x"} else cell
                register.excluded[who] = f"{table.name}: {reason}"
    for factor in (name for name in factors if name in table):
        known = register.covariates.setdefault(factor, {})
        for row, (who, cell) in enumerate(zip(people, factor_cells(table, factor), strict=True)):
            if cell and normalise_id(known.setdefault(who, cell)) != normalise_id(cell):
                what = f"gives '{who}' a second, different '{factor}'"
                raise InputError(table.place(row), what, "Keep one row for each person.")
