"""Registers, and the set expressions that list them: `(add (sequence "R%u", 0, 7), SP)`."""

import re
from itertools import chain, zip_longest

from dagfuzz.errors import InputError
from dagfuzz.formats.tablegen import schema
from dagfuzz.formats.tablegen.dump import Dump, names_of
from dagfuzz.model.tablegen import DagInit, RegisterClassRecord, RegisterRecord


class RegisterReader:
    def __init__(self, dump: Dump) -> None:
        self._dump = dump
        self.registers = {
            r.name: RegisterRecord(
                r.name,
                dump.location(r),
                names_of(r.SubRegs),
                names_of(r.Aliases),
                bool(r.isConstant),
            )
            for r in dump.all(schema.Register)
        }
        self._classes = {c.name: c for c in dump.all(schema.RegisterClass)}
        self._saved = {c.name: c for c in dump.all(schema.CalleeSavedRegs)}
        self._tuples = {t.name: t for t in dump.all(schema.RegisterTuples)}
        self._members: dict[str, list[str]] = {}

    def classes(self) -> dict[str, RegisterClassRecord]:
        return {
            name: RegisterClassRecord(
                name,
                self._dump.location(c),
                tuple(self._named(name)),
                names_of(c.RegTypes),
                is_allocatable=bool(c.isAllocatable),
                can_be_copied=c.CopyCost >= 0,
            )
            for name, c in self._classes.items()
        }

    def callee_saved(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(self._named(name)) for name in self._saved}

    def _named(self, name: str) -> list[str]:
        if name not in self._members:
            if name in self._classes:
                members = self._evaluate(self._dump.tree(self._classes[name].MemberList))
            elif name in self._saved:
                members = self._evaluate(self._dump.tree(self._saved[name].SaveList))
            elif name in self._tuples:
                members = self._make_tuples(self._tuples[name])
            else:
                members = [name]
            self._members[name] = members
        return self._members[name]

    def _make_tuples(self, tuples: schema.RegisterTuples) -> list[str]:
        """These registers have no records. TableGen names each after its parts."""
        columns = [self._evaluate(self._dump.tree(column)) for column in tuples.SubRegs]
        made = {"_".join(parts): parts for parts in zip(*columns, strict=False)}
        location = self._dump.location(tuples)
        self.registers |= {
            name: RegisterRecord(name, location, parts) for name, parts in made.items()
        }
        return list(made)

    def _evaluate(self, tree: DagInit) -> list[str]:
        if tree.operands is None:
            return self._named(tree.operator)
        if tree.operator == "sequence":
            return list(chain.from_iterable(map(self._named, _sequence(tree))))
        sets = [self._evaluate(operand) for operand in tree.operands]
        match tree.operator, sets:
            case "add", _:
                return list(dict.fromkeys(chain.from_iterable(sets)))
            case "interleave", _:
                return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*sets)))))
            case "sub", [first, *others]:
                removed = set(chain.from_iterable(others))
                return [member for member in first if member not in removed]
            case "and", [first, second]:
                return [member for member in first if member in second]
            case "shl", [members, [count]]:
                return members[int(count) :]
            case "trunc", [members, [count]]:
                return members[: int(count)]
            case "decimate", [members, [count]]:
                return members[:: int(count)]
            case "rotl" | "rotr", [members, [count]]:
                start = int(count) * (1 if tree.operator == "rotl" else -1) % (len(members) or 1)
                return members[start:] + members[:start]
        raise InputError(f"{tree} is not a set of registers")


def _sequence(tree: DagInit) -> list[str]:
    form, *numbers = (operand.operator for operand in tree.operands or ())
    first, last, stride = [*map(int, numbers), 1][:3]
    step = abs(stride) if first <= last else -abs(stride)
    form = re.sub(r"%(\d*)[ui]", r"%\1d", form)
    return [form % number for number in range(first, last + (1 if step > 0 else -1), step)]
