"""What all results have in common."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NoReturn, Self

from exactident.display import Displayed

Json = dict[str, Any]

CERTIFICATE_FORMAT = "exactident-certificate/1"


def aside(default: Any = None) -> Any:
    """Declare a field of a result that is no key of its JSON object."""
    return field(default=default, repr=False, compare=False, metadata={"aside": True})


def optional() -> Any:
    """Declare a field that is a key of the JSON object only when it is not None."""
    return field(default=None, metadata={"optional": True})


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_json()
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [entry if type(entry) is str else _plain(entry) for entry in value]
    return value


@dataclass(frozen=True, kw_only=True)
class Result(Displayed):
    """An answer. Its attributes are the keys of the command's ``--json`` object."""

    #: Keys that help a reader, but that the certificate does not claim.
    unclaimed: ClassVar[tuple[str, ...]] = ()

    certificate: Json = field(
        default_factory=dict, repr=False, compare=False, metadata={"aside": True}
    )

    def to_json(self) -> Json:
        """The object that ``--json`` prints."""
        return {
            f.name: _plain(getattr(self, f.name))
            for f in fields(self)
            if not f.metadata.get("aside")
            and not (f.metadata.get("optional") and getattr(self, f.name) is None)
        }

    def _certified(self, kind: str, subject: Json, evidence: Json, **question: Any) -> Self:
        """Fill in the certificate. `subject` is ``{"model": ...}`` or ``{"tensor": ...}``."""
        claim = {key: v for key, v in self.to_json().items() if key not in self.unclaimed}
        self.certificate.update(
            format=CERTIFICATE_FORMAT,
            kind=kind,
            **question,
            claim=claim,
            **subject,
            evidence=evidence,
        )
        return self

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a result is neither true nor false; read its .verdict, .valid or .lower and .upper"
        )
