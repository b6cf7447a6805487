"""Opens a user's file as text, as a browser would: UTF-8, unless a byte-order mark says otherwise.

Every kind of line ending becomes a newline, and a byte that is not text becomes U+FFFD.
"""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

import webencodings

from dagfuzz.errors import InputError

MAX_LINE = 1 << 20  # characters
MAX_FILE = 64 << 20  # characters of a file that is read whole

_CODEC = "dagfuzz_text"


class _Decoder(codecs.IncrementalDecoder):
    def __init__(self, errors: str = "replace") -> None:
        super().__init__(errors)
        self._decoder = webencodings.IncrementalDecoder("utf-8", errors)

    def decode(self, data: bytes, final: bool = False) -> str:  # type: ignore[override]
        return self._decoder.decode(bytes(data), final)


_UTF8 = codecs.lookup("utf-8")
_INFO = codecs.CodecInfo(
    _UTF8.encode,
    _UTF8.decode,
    incrementalencoder=_UTF8.incrementalencoder,
    incrementaldecoder=_Decoder,
)
codecs.register({_CODEC: _INFO}.get)


def open_text(source: Path | BinaryIO, errors: str = "replace") -> TextIO:
    """For reading only. Closing the result closes a binary file that it was given."""
    try:
        file = source.open("rb") if isinstance(source, Path) else source
    except OSError as error:
        raise InputError(error.strerror or str(error), source=str(source)) from error
    return io.TextIOWrapper(file, _CODEC, errors)


def read_file(path: Path, limit: int = MAX_FILE) -> str:
    with open_text(path) as file:
        text = file.read(limit + 1)
    if len(text) > limit:
        raise InputError(f"it is longer than the limit of {limit:,} characters", source=str(path))
    return text


def bounded_lines(file: TextIO) -> Iterator[str]:
    """Each line with its newline. One past the limit is refused without being read to its end."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise InputError(
                f"the line is longer than the limit of {MAX_LINE:,} characters", number
            )
        yield line
