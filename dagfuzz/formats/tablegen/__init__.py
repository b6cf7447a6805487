"""Reads the output of `llvm-tblgen --dump-json`, of LLVM 19 and later."""

import re
from collections.abc import Iterator, Mapping

from dagfuzz.errors import InputError
from dagfuzz.formats.tablegen import schema
from dagfuzz.formats.tablegen.dump import Dump, names_of
from dagfuzz.formats.tablegen.registers import RegisterReader
from dagfuzz.model.tablegen import (
    CHAIN,
    MAY_LOAD,
    MAY_STORE,
    SIDE_EFFECT,
    ComplexPatternRecord,
    DagInit,
    Fragment,
    InstructionRecord,
    NodeRecord,
    OperandRecord,
    PatternRecord,
    Record,
    Records,
)

_FIELDS = schema.Instruction.__struct_fields__
_FLAGS = _FIELDS[_FIELDS.index("hasSideEffects") :]
_INFERRED = ("hasSideEffects", "mayLoad", "mayStore")


def read_records(data: bytes | memoryview, paths: Mapping[str, str] | None = None) -> Records:
    """A dump gives only the last part of each file's name. `paths` maps those to whole paths."""
    dump = Dump(data, paths or {})
    if not dump.names("Target"):
        raise InputError("it defines no Target: give the back end's top .td file")
    try:
        return _records(dump)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"its records are malformed: {error}") from error


def _records(dump: Dump) -> Records:
    target = dump.record(dump.names("Target")[0], schema.Def)
    instructions = {}
    patterns: list[PatternRecord] = []
    for record in dump.all(schema.Instruction):
        instructions[record.name] = instruction = _instruction(dump, record)
        patterns += _own_pattern(dump, record, instruction)
    for name in sorted(dump.names("Pattern"), key=_numerically):
        patterns += _pattern(dump, dump.record(name, schema.Pattern))
    fragments = {f.name: _fragment(dump, f) for f in dump.all(schema.PatFrags)}
    registers = RegisterReader(dump)
    return Records(
        target=Record(target.name, dump.location(target)),
        nodes={node.name: node for node in (*_nodes(dump), *_intrinsics(dump))},
        fragments=fragments,
        complex_patterns={
            c.name: ComplexPatternRecord(
                c.name, dump.location(c), names_of(c.RootNodes), frozenset(names_of(c.Properties))
            )
            for c in dump.all(schema.ComplexPattern)
        },
        operands={operand.name: operand for operand in _operands(dump)},
        instructions=instructions,
        patterns=tuple(patterns),
        register_classes=registers.classes(),
        callee_saved=registers.callee_saved(),
        registers=registers.registers,
        value_types=frozenset(dump.names("ValueType")),
        has_register_convention=bool(dump.names("CalleeSavedRegs") or dump.names("CCAssignToReg")),
    )


def _numerically(name: str) -> list[str]:
    """TableGen's order of records: anonymous_9 comes before anonymous_10."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _instruction(dump: Dump, record: schema.Instruction) -> InstructionRecord:
    return InstructionRecord(
        record.name,
        dump.location(record),
        outs=dump.operands(record.OutOperandList),
        ins=dump.operands(record.InOperandList),
        uses=names_of(record.Uses),
        defs=names_of(record.Defs),
        flags=frozenset([flag for flag in _FLAGS if getattr(record, flag)]),
        unset=frozenset([flag for flag in _INFERRED if getattr(record, flag) is None]),
        is_generic=record.Namespace == "TargetOpcode",
    )


def _own_pattern(
    dump: Dump, record: schema.Instruction, made: InstructionRecord
) -> Iterator[PatternRecord]:
    if record.Pattern:
        source = dump.tree(record.Pattern[0])
        if source.operator == "set" and source.operands:
            source = source.operands[-1]
        result = DagInit(made.name, made.ins)
        predicates = names_of(record.Predicates)
        yield PatternRecord(
            made.name, made.location, source, result, predicates, record.AddedComplexity
        )


def _pattern(dump: Dump, record: schema.Pattern) -> Iterator[PatternRecord]:
    if record.ResultInstrs:
        source, result = dump.tree(record.PatternToMatch), dump.tree(record.ResultInstrs[0])
        location, predicates = dump.location(record), names_of(record.Predicates)
        yield PatternRecord(
            record.name, location, source, result, predicates, record.AddedComplexity
        )


def _fragment(dump: Dump, record: schema.PatFrags) -> Fragment:
    accesses = {
        "extload": record.IsAnyExtLoad,
        "sextload": record.IsSignExtLoad,
        "zextload": record.IsZeroExtLoad,
        "load": record.IsNonExtLoad,
        "truncstore": record.IsTruncStore,
        "store": record.IsTruncStore == 0,
    }
    code = f"{record.PredicateCode or ''}{record.ImmediateCode or ''}".strip()
    transform = record.OperandTransform
    return Fragment(
        record.name,
        dump.location(record),
        parameters=tuple(operand.name for operand in dump.operands(record.Operands)),
        alternatives=tuple(map(dump.tree, record.Fragments)),
        has_predicate=bool(code),
        access=next((access for access, is_set in accesses.items() if is_set), ""),
        memory_type=record.MemoryVT.record if record.MemoryVT else "",
        has_transform=bool(transform and transform.record != "NOOP_SDNodeXForm"),
        immediate_range=_immediate_range(code),
    )


def _immediate_range(code: str) -> tuple[int, int] | None:
    value = r"Imm|N->getSExtValue\(\)"
    found = re.fullmatch(rf"return is(U?)Int<([1-9]\d?)>\((?:{value})\);", code)
    if not found:
        return None
    count = 1 << int(found[2])
    return (0, count - 1) if found[1] else (-count // 2, count // 2 - 1)


def _operands(dump: Dump) -> Iterator[OperandRecord]:
    for record in dump.all(schema.Operand):
        parts = tuple(part.operator for part in dump.operands(record.MIOperandInfo))
        yield OperandRecord(record.name, dump.location(record), parts)
    for wrapper in dump.all(schema.RegisterOperand):
        yield OperandRecord(wrapper.name, dump.location(wrapper), (wrapper.RegClass.record,))


def _nodes(dump: Dump) -> Iterator[NodeRecord]:
    for node in dump.all(schema.SDNode):
        profile = dump.record(node.TypeProfile.record, schema.SDTypeProfile)
        properties = frozenset(names_of(node.Properties))
        shape = profile.NumResults, profile.NumOperands
        yield NodeRecord(node.name, dump.location(node), node.Opcode, properties, *shape)


def _intrinsics(dump: Dump) -> Iterator[NodeRecord]:
    """Only those that a pattern mentions: every dump has the intrinsics of every target."""
    immediates = {record.name: record.ArgNo for record in dump.all(schema.ImmArg)}
    for name in filter(dump.mentioned.__contains__, dump.names("Intrinsic")):
        record = dump.record(name, schema.Intrinsic)
        stated = names_of(record.IntrProperties)
        yield NodeRecord(
            name,
            dump.location(record),
            opcode=name,
            properties=frozenset({*names_of(record.Properties), *_effects(set(stated))}),
            results=len(record.RetTypes),
            operands=len(record.ParamTypes),
            is_intrinsic=True,
            # ArgNo counts the result as 0.
            immediate_operands=frozenset(immediates[p] - 1 for p in stated if p in immediates),
        )


def _effects(stated: set[str]) -> list[str]:
    loads = not stated & {"IntrNoMem", "IntrWriteMem"}
    stores = not stated & {"IntrNoMem", "IntrReadMem"}
    anywhere = not any(name.endswith("MemOnly") for name in stated)
    other = "IntrHasSideEffects" in stated or (loads and stores and anywhere)
    effects = {MAY_LOAD: loads, MAY_STORE: stores, SIDE_EFFECT: other}
    return [name for name, has in (effects | {CHAIN: any(effects.values())}).items() if has]
