"""Memory operands: `(volatile load (s32) from %ir.p + 4)`, or `Volatile LD4[%p+4]` up to LLVM 6."""

import re

from dagfuzz.formats.syntax.memo import RECURRING, Memo
from dagfuzz.model.dag import MemoryOperand

_ORDERING = "unordered|monotonic|acquire|release|acq_rel|seq_cst"
_NUMBER = r"\d{1,20}+"

_OPERAND = re.compile(
    r'\((?P<flags>(?:(?!load |store )(?:[a-z-]++|"[^"]*+") ){0,12}+)'
    r"(?P<access>load store|load|store) "
    r'(?:syncscope\("[^"]*+"\) )?'
    rf"(?:(?P<ordering>{_ORDERING}) (?:(?:{_ORDERING}) )?)?"
    rf"(?:\((?P<type>[^()]*+)\)|(?P<bytes>{_NUMBER})|unknown-size)"
    r"(?: (?:from|into|on) (?P<base>(?:call-entry |custom )?"
    r'(?:"[^"]*+"|`[^`]*+`|[^\s,()"`])++))?'
    rf"(?: (?P<offset>[+-] {_NUMBER}))?"
)
_OLD_OPERAND = re.compile(
    rf"(?P<volatile>Volatile )?(?P<access>LDST|LD|ST)(?P<bytes>{_NUMBER})"
    r"\[(?P<place>[^\[\]]*+)\](?P<notes>(?:\([^()]*+\))*+)"
)
_OLD_PLACE = re.compile(rf"([^(+]*+)(?:\([^()]*+\))*+(?:\+?(-?{_NUMBER}))?")
_OLD_BASES = {"Stack": "stack", "GOT": "got", "ConstantPool": "constant-pool"}
_TYPE = re.compile(rf"(?:<({_NUMBER}) x )?[sif]({_NUMBER})>?")


def _read(text: str) -> tuple[MemoryOperand, ...]:
    return tuple(map(_operand, _OPERAND.finditer(text))) or tuple(
        map(_old_operand, _OLD_OPERAND.finditer(text))
    )


# Every memory operand in a node's detail, or in what follows `::` in an instruction.
read_memory_operands = Memo(_read, RECURRING).__getitem__


def print_memory_operand(memory: MemoryOperand) -> str:
    words = {
        "volatile": memory.volatile,
        "invariant": memory.invariant,
        "load": memory.loads,
        "store": memory.stores,
        memory.ordering: bool(memory.ordering),
    }
    text = " ".join(word for word, holds in words.items() if holds)
    text += " unknown-size" if memory.size is None else f" (s{memory.size * 8})"
    if memory.base or memory.offset:
        preposition = "into" if not memory.loads else "on" if memory.stores else "from"
        text += f" {preposition} {memory.base or 'unknown-address'}"
    if memory.offset:
        text += f" {'-' if memory.offset < 0 else '+'} {abs(memory.offset)}"
    return f"({text})"


def _operand(found: re.Match[str]) -> MemoryOperand:
    flags = found["flags"].split()
    base = found["base"] or ""
    return MemoryOperand(
        loads="load" in found["access"],
        stores="store" in found["access"],
        size=int(found["bytes"]) if found["bytes"] else _size(found["type"] or ""),
        base="" if base == "unknown-address" else base,
        offset=int(found["offset"].replace(" ", "")) if found["offset"] else 0,
        volatile="volatile" in flags,
        ordering=found["ordering"] or "",
        invariant="invariant" in flags,
    )


def _size(memory_type: str) -> int | None:
    """In bytes. The text does not say how large a pointer or a scalable vector is."""
    found = _TYPE.fullmatch(memory_type)
    return (int(found[1] or 1) * int(found[2]) + 7) // 8 if found else None


def _old_operand(found: re.Match[str]) -> MemoryOperand:
    place = _OLD_PLACE.fullmatch(found["place"])
    ordering = re.search(_ORDERING, found["notes"])
    return MemoryOperand(
        loads="LD" in found["access"],
        stores="ST" in found["access"],
        size=int(found["bytes"]),
        base=_old_base(place[1]) if place else "",
        offset=int(place[2] or 0) if place else 0,
        volatile=bool(found["volatile"]),
        ordering=ordering[0] if ordering else "",
        invariant="(invariant)" in found["notes"],
    )


def _old_base(name: str) -> str:
    if name.startswith("%"):
        return f"%ir.{name[1:]}"
    if slot := re.fullmatch(r"FixedStack(-?)(\d+)", name):
        return f"%{'fixed-' if slot[1] else ''}stack.{slot[2]}"
    return name if name.startswith("@") else _OLD_BASES.get(name, "")
