"""A JSON dump of records, decoded one record at a time: x86's is several hundred megabytes."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from sys import intern
from typing import TypeVar

import msgspec

from dagfuzz.errors import InputError
from dagfuzz.formats.tablegen.schema import Def, Init, Inits, Value
from dagfuzz.model.tablegen import DagInit, SourceLine

D = TypeVar("D", bound=Def)

_NOT_A_DUMP = "this is not the output of llvm-tblgen --dump-json"


class Dump:
    def __init__(self, data: bytes | memoryview, paths: Mapping[str, str]) -> None:
        self._paths = paths
        self._leaves: dict[tuple[str, str | None], DagInit] = {}
        self.mentioned: set[str] = set()  # the operators of every dag so far
        try:
            self._raw = msgspec.json.decode(_as_utf8(data), type=dict[str, msgspec.Raw])
            self._classes = msgspec.json.decode(self._raw["!instanceof"], type=dict[str, list[str]])
        except (msgspec.ValidationError, KeyError, RecursionError) as error:
            raise InputError(_NOT_A_DUMP) from error
        except (msgspec.DecodeError, UnicodeError) as error:
            if "truncated" in str(error):
                cause = f"the JSON is truncated: it ends after {len(data):,} bytes. Dump it again"
                raise InputError(cause) from error
            raise InputError(f"{_NOT_A_DUMP}: {error}") from error

    def names(self, kind: str) -> list[str]:
        return self._classes.get(kind, [])

    def record(self, name: str, schema: type[D]) -> D:
        try:
            record: D = _decoder(schema).decode(self._raw[name])
        except KeyError as error:
            raise InputError(f"the record {name} is referred to, but missing") from error
        except (msgspec.ValidationError, UnicodeError) as error:
            raise InputError(f"the record {name} cannot be read: {error}") from error
        return record

    def all(self, schema: type[D]) -> Iterator[D]:
        """The records of the TableGen class that has the schema's name."""
        return (self.record(name, schema) for name in self.names(schema.__name__))

    def location(self, record: Def) -> SourceLine:
        if not record.locations:
            raise InputError(
                "its records have no locations: use the llvm-tblgen of LLVM 19 or later"
            )
        first, last = record.locations[0], record.locations[-1]
        return self._location(last, self._location(first) if first != last else None)

    def _location(self, text: str, multiclass: SourceLine | None = None) -> SourceLine:
        file, _, line = text.rpartition(":")
        return SourceLine(self._paths.get(file, file), int(line), multiclass)

    def tree(self, value: Value, name: str | None = None) -> DagInit:
        if not isinstance(value, Init):
            text = "" if value is None else str(value)
        elif value.operator is None:
            text = value.record
        else:
            operator = intern(value.operator.record)
            self.mentioned.add(operator)
            return DagInit(operator, tuple([self.tree(*arg) for arg in value.args]), name or "")
        leaf = self._leaves.get((text, name))
        return leaf or self._leaves.setdefault((text, name), DagInit(text, None, name or ""))

    def operands(self, dag: Init | None) -> tuple[DagInit, ...]:
        return self.tree(dag).operands or ()


def names_of(references: Inits) -> tuple[str, ...]:
    return tuple([intern(reference.record) for reference in references])


@cache
def _decoder(schema: type[D]) -> msgspec.json.Decoder[D]:
    return msgspec.json.Decoder(schema)


def _as_utf8(data: bytes | memoryview) -> bytes | memoryview:
    encoding = json.detect_encoding(bytes(data[:4]))
    return data if encoding == "utf-8" else str(data, encoding).encode()
