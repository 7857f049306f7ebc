"""Keep a spreadsheet from taking a name in a CSV file for a formula."""

_FORMULA = ("=", "+", "-", "@")


def _needs_guard(name: str) -> bool:
    bare = name.lstrip("'")
    return bare.startswith(_FORMULA) or bare != bare.strip()


def guarded(name: str) -> str:
    """A name as CSV holds it. An apostrophe in front marks it as text.

    >>> guarded("=A1"), guarded("'=A1"), guarded("fever")
    ("'=A1", "''=A1", 'fever')
    """
    return "'" + name if _needs_guard(name) else name


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell.strip()
