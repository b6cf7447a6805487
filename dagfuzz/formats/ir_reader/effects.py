"""Reads the effects of each function from IR, one instruction to a line, as LLVM prints it.

This is no parser: the compiler has already accepted the text. An instruction in a form that is
not known here is left out, which only means that less is demanded of the compiler.
"""

import re
from collections.abc import Iterable

from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.source import Place, Source, SourceEffect
from dagfuzz.model.trace import Trace
from dagfuzz.model.types import FLOAT_BITS

NAME = r'(?:[-\w$.]++|"[^"\n]*+")'
FUNCTION = re.compile(
    rf"^[ \t]*+define [^@\n]*+@(?P<name>{NAME})(?P<header>\(.*+)\n"
    r"(?P<body>(?:(?![ \t]*+(?:\}|define )).*+\n)*+)[ \t]*+\}",
    re.MULTILINE,
)
LABEL = re.compile(rf"[ \t]*+({NAME}):")
_POINTER = rf"ptr (?:addrspace\(\d++\) )?(?P<pointer>[%@]{NAME})"
_ORDERING = "unordered|monotonic|acquire|release|acq_rel|seq_cst"
# Not a pointer inside a constant, which a bracket or another operand would follow.
_ADDRESS = rf"{_POINTER}(?=, align|, !| [a-z]|\s*+(?:;|$))"
_FORMS = {
    "load": rf"(?:atomic )?(?P<volatile>volatile )?(?P<type>[^;\n]*?), {_ADDRESS}",
    "store": rf"(?:atomic )?(?P<volatile>volatile )?(?P<type><[^<>]*+>|\S++) [^;\n]*, {_ADDRESS}",
    "atomicrmw": rf"(?P<volatile>volatile )?\w++ {_POINTER}, (?P<type><[^<>]*+>|\S++)",
    "cmpxchg": rf"(?:weak )?(?P<volatile>volatile )?{_POINTER}, (?P<type>\S++)",
}
ACCESSES = {opcode: re.compile(form) for opcode, form in _FORMS.items()}
INSTRUCTION = re.compile(
    rf"[ \t]*+(?:(?P<result>%{NAME}) = )?(?:(?:must|no)?tail )?"
    r"(?P<opcode>load|store|atomicrmw|cmpxchg|call|invoke|getelementptr|bitcast|alloca) "
)
_ATOMIC = re.compile(rf" ({_ORDERING})\b")
_BYTE_STEP = re.compile(rf"i8, {_POINTER}, i\d++ (?P<offset>-?\d{{1,9}}+)$")
_SAME_POINTER = re.compile(rf"{_POINTER} to ptr")
_CALLEE = re.compile(rf"(?: |^)(?:(asm) |([%@]{NAME})\()")
_OPEN_PARAMETER = re.compile(rf"[(,] ?ptr (?:noundef )?(%{NAME})(?=[,)])")
_ATTRIBUTES = re.compile(
    rf"^[ \t]*+(?:de(?:clare|fine) [^@\n]*+|attributes )(@{NAME}|#\d++)(.*)", re.M
)
_GROUP = re.compile(r"#\d++")
_SIZED_TYPE = re.compile(r"(?:<(\d{1,9}) x )?(?:i(\d{1,9})|(\w+))>?")
_POINTER_INTRINSIC = re.compile(r"@(llvm\.[\w.]++)\((?:[^\n@]*?, )?ptr ")
# SimplifyCFG, which some back ends run, ends a block at one of these.
_NOWHERE = r"(?:undef|poison|null)"
_UNDEFINED = re.compile(
    rf"store (?!volatile)[^;]*, ptr {_NOWHERE}\b"
    rf"|(?:call|invoke) [^;@]*(?: {_NOWHERE}\(|@llvm\.assume\(i1 (?:false|undef|poison))"
)
_PAD = re.compile(rf"[ \t]*+(?:%{NAME} = )?(?:catch|cleanup)pad ")
_STATIC_ROUNDING = re.compile(r'!"round\.(?!dynamic)')


def attach_sources(traces: Iterable[Trace], ir: str) -> None:
    """Gives each trace the effects of its function in `ir`, the module that was compiled."""
    functions = {found["name"].strip('"'): found for found in FUNCTION.finditer(ir)}
    attributes = _Attributes(ir)
    defined = frozenset(f"@{found['name']}" for found in functions.values())
    for trace in traces:
        if found := functions.get(trace.function):
            trace.source = _Reader(found["header"], attributes).read(found["body"], defined)


class _Attributes:
    """The attributes of a module's functions, if it has one of those that matter here."""

    def __init__(self, ir: str) -> None:
        matter = "willreturn" in ir or "noreturn" in ir
        self.texts: dict[str, str] = dict(_ATTRIBUTES.findall(ir)) if matter else {}

    def of_call(self, text: str, callee: str) -> str:
        if not self.texts:
            return text
        words = f"{text} {self.texts.get(callee, '')}"
        return " ".join([words, *(self.texts.get(group, "") for group in _GROUP.findall(words))])


class _Reader:
    def __init__(self, header: str, attributes: _Attributes) -> None:
        self.attributes = attributes
        self.is_dead = False  # after a call that does not return, or undefined behaviour
        self.in_pad = False  # there, WinEHPrepare ends the block at a call that names no funclet
        self.places: dict[str, Place] = {}
        self.open_roots = set(_OPEN_PARAMETER.findall(header))
        self.allocas: set[str] = set()
        self.from_stack: set[str] = set()  # values loaded from those, which may be uninitialised

    def read(self, body: str, defined: frozenset[str]) -> Source:
        blocks: dict[str, list[SourceEffect]] = {}
        effects: list[SourceEffect] = []
        for line in body.split("\n"):
            if found := INSTRUCTION.match(line):
                if not blocks:
                    blocks[""] = effects
                if effect := self.instruction(found, line):
                    effects.append(effect)
                self.is_dead |= _UNDEFINED.match(line, found.start("opcode")) is not None
            elif label := LABEL.match(line):
                effects = blocks[label[1].strip('"')] = []
                self.is_dead = self.in_pad = False
            elif _PAD.match(line):
                self.in_pad = True
            elif not blocks and line.partition(";")[0].strip():
                blocks[""] = effects
        lenient = '!"fpexcept.maytrap"' in body
        intrinsics = frozenset(_POINTER_INTRINSIC.findall(body))
        return Source(blocks, not _STATIC_ROUNDING.search(body), not lenient, intrinsics, defined)

    def instruction(self, found: re.Match[str], line: str) -> SourceEffect | None:
        opcode, rest = found["opcode"], line[found.end() :]
        if opcode in ACCESSES:
            access = ACCESSES[opcode].match(rest)
            if access and self.place(access["pointer"]).root in self.allocas:
                self.from_stack.add(found["result"])
            return access and self.access(opcode, access, line.strip())
        if opcode in ("call", "invoke"):
            call = _call(rest, line.strip())
            return call and self.qualified(call)
        if opcode == "alloca":
            self.allocas.add(found["result"])
        elif step := (_SAME_POINTER if opcode == "bitcast" else _BYTE_STEP).match(rest):
            root, offset = self.place(step["pointer"])
            self.places[found["result"]] = Place(
                root, offset + (0 if opcode == "bitcast" else int(step["offset"]))
            )
        return None

    def qualified(self, call: SourceEffect) -> SourceEffect:
        attributes = self.attributes.of_call(call.text, call.callee)
        callee = _CALLEE.search(call.text) if self.from_stack and not call.callee else None
        may_be_undefined = bool(callee and callee[2] and callee[2] in self.from_stack)
        self.is_dead |= self.in_pad and '"funclet"' not in call.text
        may_go = self.is_dead or "willreturn" in attributes or may_be_undefined
        self.is_dead |= "noreturn" in attributes
        return call._replace(may_go=True) if may_go else call

    def place(self, pointer: str) -> Place:
        return self.places.get(pointer) or Place(pointer)

    def access(self, opcode: str, found: re.Match[str], text: str) -> SourceEffect:
        pointer, notes = found["pointer"], found.string[found.end() :].partition(";")[0]
        ordering = _ATOMIC.search(notes)
        memory = MemoryOperand(
            loads=opcode != "store",
            stores=opcode != "load",
            size=_size(found["type"]),
            base=_base(pointer),
            volatile=bool(found["volatile"]),
            ordering=ordering[1] if ordering else "",
            invariant="!invariant.load" in notes,
        )
        place = self.place(pointer)
        may_alias = place.root in self.open_roots and "!" not in notes
        return SourceEffect("access", text, memory, place, may_alias, may_go=self.is_dead)


def _size(type_: str) -> int | None:
    """In bytes, where the type alone says."""
    found = _SIZED_TYPE.fullmatch(type_)
    bits = found and (int(found[2]) if found[2] else FLOAT_BITS.get(found[3]))
    return (int(found[1] or 1) * bits + 7) // 8 if found and bits else None


def _base(pointer: str) -> str:
    """The passes before selection renumber unnamed values."""
    if pointer[0] == "@":
        return pointer
    return "" if pointer[1:].isdigit() else f"%ir.{pointer[1:]}"


def _call(rest: str, text: str) -> SourceEffect | None:
    found = _CALLEE.search(rest)
    if found is None:
        return None
    if found[1]:
        return SourceEffect("asm", text) if rest.startswith("sideeffect", found.end()) else None
    if found[2].startswith("@llvm."):
        return None
    return SourceEffect("call", text, callee=found[2] if found[2][0] == "@" else "")
