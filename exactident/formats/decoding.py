"""Turn a file's bytes into text, in the encodings that spreadsheets and R write."""

import codecs

from exactident.errors import InputError

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF8, "utf-8-sig", "UTF-8"),
    (codecs.BOM_UTF16_LE, "utf-16", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "UTF-16"),
)
_SAMPLE_BYTES = 4096


def decode(data: bytes) -> tuple[str, str]:
    r"""Return the text of ``data``, without a byte-order mark, and its encoding's name.

    >>> decode(b"\xef\xbb\xbfitem")
    ('item', 'UTF-8')
    >>> decode("item".encode("utf-16-le"))
    ('item', 'UTF-16')
    >>> decode(b"Gr\xf6\xdfe")
    ('Größe', 'Windows-1252')
    """
    for codec, name in _candidates(data):
        try:
            text = data.decode(codec)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text, name
    raise InputError(
        "this is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8 text"
    )


def _candidates(data: bytes) -> list[tuple[str, str]]:
    """Return the codecs to try in turn, each with the name that users know it by."""
    for mark, codec, name in _MARKS:
        if data.startswith(mark):
            return [(codec, name)]
    # Unmarked UTF-16 shows itself by a zero in every other byte of its ASCII letters.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if 4 * abs(even - odd) > len(sample):
        return [("utf-16-be" if even > odd else "utf-16-le", "UTF-16")]
    return [("utf-8", "UTF-8"), ("cp1252", "Windows-1252")]
