"""Excel workbooks, read as one grid of text per sheet."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, repeat
from typing import Any, TypeVar

from exactident import limits
from exactident.errors import InputError, LimitError, located, quote, unknown
from exactident.formats.grid import Grid, collect

T = TypeVar("T")

#: Excel's own limit.
_ROWS = 2**20


def is_workbook(head: bytes) -> bool:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or an encrypted Excel file; save it as .xlsx or as CSV")
    return head.startswith(b"PK\x03\x04")


def from_workbook(
    data: bytes, read: Callable[[Grid], T], sheet: str | int | None, what: str, flag: str
) -> T:
    """Read the chosen sheet, or else the only one that `read` accepts.

    `what` says what the sheet should hold, and `flag` is the option that chooses one.
    """
    book = _Workbook(data)
    names = [book.chosen(sheet, flag)] if sheet is not None else book.visible()
    found: dict[str, T] = {}
    faults: dict[str, InputError] = {}
    for name in names:
        try:
            with located(f"sheet {quote(name)}"):
                if (grid := book.grid(name)).rows or len(names) == 1:
                    found[name] = read(grid)
        except LimitError as error:
            raise LimitError(f"{error}; {flag} chooses one sheet") from None
        except InputError as error:
            faults[name] = error
    if len(found) == 1:
        return found.popitem()[1]
    if found:
        sheets = ", ".join(map(quote, list(found)[:8]))
        raise InputError(f"the sheets {sheets} could each be {what}; choose one with {flag}")
    if len(faults) == 1:
        raise faults.popitem()[1]
    causes = "".join(f" In {error}." for error in list(faults.values())[:3])
    raise InputError(f"no sheet is {what}; choose one with {flag} to see why.{causes}".rstrip("."))


@contextmanager
def _guarded() -> Iterator[None]:
    """A damaged workbook can make zipfile and openpyxl raise almost anything."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"this is not a readable .xlsx workbook ({quote(str(error), 100)}); "
            "save it again as .xlsx or as CSV"
        ) from None


class _Workbook:
    def __init__(self, data: bytes) -> None:
        import openpyxl

        self.budget = limits.Budget(limits.TABLE_CELLS, "or more cells in a workbook")
        with _guarded():
            has_formulas = _inspect(data)
            self.values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            self.formulas = has_formulas and openpyxl.load_workbook(io.BytesIO(data), True)
            self.states = {sheet.title: sheet.sheet_state for sheet in self.values.worksheets}

    def visible(self) -> list[str]:
        limits.require(len(self.states), limits.SHEETS, "sheets", "choose one with --sheet")
        return [name for name, state in self.states.items() if state == "visible"]

    def chosen(self, sheet: str | int, flag: str) -> str:
        """The name of a sheet, from its name or its number."""
        known = {str(i): name for i, name in enumerate(self.states, 1)}
        known |= {name.casefold(): name for name in self.states} | {n: n for n in self.states}
        for form in (str(sheet), str(sheet).casefold()):
            if form in known:
                return known[form]
        with located(flag):
            raise unknown("sheet", sheet, self.states)

    def grid(self, name: str) -> Grid:
        with _guarded():
            return collect(self._rows(name), f"sheet {quote(name)}")

    def _rows(self, name: str) -> Iterator[tuple[int, list[str]]]:
        written = _cells(self.formulas[name]) if self.formulas else repeat(())
        number = 0
        for number, (values, formulas) in enumerate(zip(_cells(self.values[name]), written), 1):
            if not values:
                continue
            self.budget.spend(len(values))
            cells = list(map(cell_text, values))
            for c, formula in enumerate(formulas):
                # A formula that was never computed must not pass for an empty cell.
                if values[c] is None and isinstance(formula, str) and '""' not in formula:
                    cells[c] = formula
            yield number, cells
        limits.require(number, _ROWS, "or more rows in a sheet")
        self.budget.spend(number)


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    yield from islice(sheet.iter_rows(values_only=True), _ROWS + 1)


def _inspect(data: bytes) -> bool:
    """Refuse a workbook that would swell when it is read. Returns whether it holds formulas."""
    import zipfile

    has_formulas = False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.require(
            size, limits.WORKBOOK_BYTES, "bytes in an unpacked workbook", "save the sheet as CSV"
        )
        for member in archive.infolist():
            with archive.open(member) as file:
                part = file.read(member.file_size)
            if b"<!ENTITY" in part.replace(b"\0", b""):  # in UTF-8 or in UTF-16
                raise InputError("the workbook defines XML entities; save it again as .xlsx")
            has_formulas |= re.search(rb"<f[ >]", part) is not None
    return has_formulas


def cell_text(value: object) -> str:
    """The text of a cell. A float is written as its shortest decimal, and 3.0 as 3."""
    text = "" if value is None else str(value)
    return text if isinstance(value, str) else text.removesuffix(".0")
