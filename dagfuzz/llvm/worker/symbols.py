"""The symbol table of the wheel's library, which keeps the names that it does not export."""

import ctypes
import mmap
import re
import struct
from array import array
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from pathlib import Path

_EXPORTED = "LLVMPY_SetCommandLine"  # tells where the library was loaded
_SECTION = struct.Struct("<4xI16xQQI20x")  # type, offset, size, link
_PLACEMENT = struct.Struct("<16xQQ32x")  # of a section: address, offset
_SYMBOL = struct.Struct("<I4xQQ")  # name, address, size
_NAME = struct.Struct("<I")
_SYMBOL_TABLE = 2
_C_NAME = re.compile(rb"\0(LLVM\w+)(?=\0)")


class Symbols:
    """Raises LookupError where the library has no such table."""

    def __init__(self, library: Path) -> None:
        with library.open("rb") as file:
            self._image = image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if image[:6] != b"\x7fELF\x02\x01":
            raise LookupError("not a 64-bit little-endian ELF file")
        start, count = struct.unpack_from("<Q12xH", image, 0x28)
        self._library, self._sections = library, image[start : start + count * _SECTION.size]
        sections = list(_SECTION.iter_unpack(self._sections))
        tables = [section for section in sections if section[0] == _SYMBOL_TABLE]
        if not tables:
            raise LookupError("the library is stripped")
        _, self._table, size, link = tables[0]
        self._table_end = self._table + size
        _, self._names, size, _ = sections[link]
        self._names_end = self._names + size

    @cached_property
    def _base(self) -> int:
        loaded = ctypes.cast(ctypes.CDLL(str(self._library))[_EXPORTED], ctypes.c_void_p).value or 0
        return loaded - self._start_of(self._entry_of(_EXPORTED.encode()))

    def address_of(self, name: bytes) -> int:
        return self._base + self._start_of(self._entry_of(name))

    def contents_of(self, name: bytes) -> bytes:
        """Of a constant, as the file has it. The library is not loaded for this."""
        section, start, size = struct.unpack_from("<6xHQQ", self._image, self._entry_of(name))
        address, offset = _PLACEMENT.unpack_from(self._sections, section * _PLACEMENT.size)
        return self._image[start - address + offset : start - address + offset + size]

    def names_ending(self, ending: bytes) -> Iterator[bytes]:
        end = self._names
        while (end := self._image.find(ending + b"\0", end + 1, self._names_end)) > 0:
            yield self._image[self._image.rfind(b"\0", 0, end) + 1 : end] + ending

    @property
    def is_indexed(self) -> bool:
        """Whether `name_at` is quick, as it is from its second call on."""
        return "_by_address" in vars(self)

    def name_at(self, address: int) -> bytes | None:
        offset = address - self._base
        entry = self._by_address[bisect(self._by_address, offset, key=self._start_of) - 1]
        name, start, size = _SYMBOL.unpack_from(self._image, entry)
        if not start <= offset < start + size:
            return None
        return self._image[self._names + name : self._image.find(b"\0", self._names + name)]

    def _entry_of(self, name: bytes) -> int:
        """Searches the table's bytes, which is far quicker than decoding its 300,000 entries."""
        spelt_at = self._c_api.get(name) if name.startswith(b"LLVM") else None
        spelt_at = spelt_at or self._image.find(b"\0%b\0" % name, self._names, self._names_end)
        needle, at = _NAME.pack(max(spelt_at + 1 - self._names, 0)), -1
        while spelt_at >= 0 and (at := self._name_column.find(needle, at + 1)) >= 0:
            if at % _NAME.size == 0:
                return int(self._table + at // _NAME.size * _SYMBOL.size)
        raise LookupError(f"no symbol {name.decode()}")

    @cached_property
    def _c_api(self) -> dict[bytes, int]:
        """Where each of its names is spelt. One pass finds all that a worker asks for."""
        found = _C_NAME.finditer(self._image, self._names, self._names_end)
        return {each[1]: each.start() for each in found}

    @cached_property
    def _name_column(self) -> bytes:
        words = memoryview(self._image)[self._table : self._table_end].cast("I")
        return words[:: _SYMBOL.size // _NAME.size].tobytes()

    def _start_of(self, entry: int) -> int:
        return int(_SYMBOL.unpack_from(self._image, entry)[1])

    @cached_property
    def _by_address(self) -> "array[int]":
        """An array, since each forked compiler would inherit a list's many objects."""
        words = memoryview(self._image)[self._table : self._table_end].cast("Q")
        starts, sizes = words[1::3].tolist(), words[2::3]
        order = sorted(compress(range(len(starts)), sizes), key=starts.__getitem__)
        return array("L", (self._table + _SYMBOL.size * number for number in order))
