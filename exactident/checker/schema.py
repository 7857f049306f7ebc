"""Strict access to a certificate's JSON, the two ways to refuse one, and the state of one check."""

import json
import threading
from collections.abc import Iterable, Mapping
from typing import Any

#: Elementary operations that one check may take.
WORK = 2**32
#: Configurations that are listed at once, and rows of a minor.
CONFIGURATIONS, MINOR_SIZE = 2**16, 2048


class Rejected(Exception):
    """The certificate does not prove its claim."""


class TooLarge(Rejected):
    """The certificate is past a limit, so it was not judged."""


class Run(threading.local):
    """What one check accumulates."""

    def __init__(self) -> None:
        self.start()

    def start(self, sharpness: int = 1, work: int = 0) -> None:
        self.work = work
        #: The factor by which intervals are more precise than the certificate asks.
        self.sharpness = sharpness
        #: The proof in words, for ``--explain``.
        self.steps: list[str] = []
        #: The argument of each generator that stands for a value of log, Phi or phi.
        self.arguments: dict[str, Any] = {}
        self.memo: dict[Any, Any] = {}


run = Run()


def say(step: str) -> None:
    run.steps.append(step)


def need(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def limit(amount: int, most: int, what: str) -> None:
    if amount > most:
        raise TooLarge(f"it has more than the limit of {most:,} {what}")


def spend(amount: int) -> None:
    """Count work before it is done."""
    run.work += amount
    limit(run.work, WORK, "operations to check")


def record(value: Any, what: str, required: str, optional: str = "") -> dict[str, Any]:
    """An object with all the `required` keys and no unknown one. Spaces part the keys."""
    found, wanted = table(value, what), set(required.split())
    if missing := wanted - found.keys():
        raise Rejected(f"{what} lacks the key {min(missing)!r}")
    if extra := found.keys() - wanted - set(optional.split()):
        raise Rejected(f"{what} has the unknown key {min(extra)!r:.60}")
    return found


def table(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Rejected(f"{what} is not an object")
    return value


def sequence(value: Any, what: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list) or length not in (None, len(value)):
        raise Rejected(f"{what} is not a list of the right length")
    return value


def integer(value: Any, what: str, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise Rejected(f"{what} is not a whole number in its range")
    return value


def string(value: Any, what: str, among: Iterable[str] | None = None) -> str:
    if not isinstance(value, str) or (among is not None and value not in among):
        raise Rejected(f"{what} is not known: {value!r:.60}")
    return value


def numbered(values: Any, what: str) -> dict[str, int]:
    """Distinct names, each with its position."""
    found = {string(name, what): i for i, name in enumerate(sequence(values, what))}
    need(len(found) == len(values), f"{what} repeats a name")
    need("" not in found, f"{what} has an empty name")
    return found


def chosen(values: Any, known: Mapping[str, int], what: str) -> list[int]:
    """The positions of distinct, known names."""
    return [known[string(name, what, known)] for name in numbered(values, what)]


def agree(claim: Any, proved: dict[str, Any], what: str = "the claim") -> None:
    """The claim must be exactly what the steps gave. JSON text tells true from 1."""
    for key, value in record(claim, what, " ".join(proved)).items():
        stated, found = (json.dumps(v, sort_keys=True) for v in (value, proved[key]))
        need(stated == found, f"{what} has {key} = {stated:.80}, but the steps give {found:.80}")


def listing(names: Iterable[str], most: int = 8) -> str:
    """Names for a sentence."""
    shown = list(names)
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return "{" + ", ".join(shown[:most]) + more + "}"


def normalizations(given: Any) -> str:
    """Words for a record of sums that were divided by. No step rests on it, so it is quoted."""
    entries = [record(e, "a normalization", "place sum") for e in sequence(given, "normalized")]
    texts = [[string(entry[key], key)[:60] for key in ("place", "sum")] for entry in entries]
    shown = listing((f"{place!r} by its sum {mass!r}" for place, mass in texts), 3)
    return f"; said to be normalized, by dividing {shown}" if texts else ""
