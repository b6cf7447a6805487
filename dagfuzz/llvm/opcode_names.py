"""The opcodes of the bundled LLVM's back ends, from the name tables that TableGen gave it."""

from array import array
from functools import cache
from importlib.metadata import files
from itertools import takewhile
from pathlib import Path

from dagfuzz.llvm.targets import BACK_ENDS, back_end_of
from dagfuzz.llvm.worker.symbols import Symbols

_NAMES, _STARTS = "InstrNameData", "InstrNameIndices"


def bundled_opcodes(triple: str) -> list[str]:
    """Those of its back end, less COPY and the others that every back end has."""
    back_end, namespaces = back_end_of(triple), _namespaces()
    label = BACK_ENDS[back_end].label.replace("-", "") if back_end in BACK_ENDS else ""
    named = [each for each in namespaces if back_end_of(each.lower()) == back_end]
    named += [each for each in namespaces if each.lower() == label.lower()]
    if not named:
        return []
    own, other = _opcodes(named[0]), _opcodes(next(n for n in namespaces if n != named[0]))
    return own[sum(takewhile(bool, map(str.__eq__, own, other))) :]


@cache
def _symbols() -> Symbols:
    library = next(each for each in files("llvmlite") or () if each.name == "libllvmlite.so")
    return Symbols(Path(library.locate()))


@cache
def _namespaces() -> list[str]:
    """As TableGen calls the back ends: "X86", "PPC"."""
    symbols = map(bytes.decode, _symbols().names_ending(f"{_NAMES}E".encode()))
    return [
        each.removeprefix("_ZN4llvm").lstrip("0123456789")[: -len(_NAMES) - 1] for each in symbols
    ]


def _opcodes(namespace: str) -> list[str]:
    """Names that end alike share their bytes, so only the table of their starts parts them."""
    names, starts = (
        _symbols().contents_of(f"_ZN4llvm{len(table)}{table}E".encode())
        for table in (namespace + _NAMES, namespace + _STARTS)
    )
    return [names[at : names.index(0, at)].decode() for at in array("I", starts)]
