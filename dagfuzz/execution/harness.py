"""The callers and callees that are made up, as IR.

They are compiled like any other code, so each convention is checked from both sides and none is
written down here. They only move values between the convention and a mailbox in memory, where the
host reads and writes them.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import gcd

from dagfuzz.execution.emulated_cpus import Machine
from dagfuzz.model.trial import Datum
from dagfuzz.model.types import I32, I64, VOID, Type
from dagfuzz.semantics.layout import DataLayout, align_up, carrier
from dagfuzz.semantics.signatures import PassedType, Signature
from dagfuzz.semantics.values import CannotRun, ones, signed

# The mailbox starts with the number of the callee that is running. The slots of a signature follow:
# its result, then its arguments.
_SLOT_ALIGN = 16

EVENT = "dagfuzz.event"  # every callee calls it, and the host acts while it runs
DONE = "dagfuzz.done"  # where a caller returns to

PRELUDE = "\n".join(
    [
        *(f"declare void @{name}() nounwind" for name in (EVENT, DONE)),
        "declare void @llvm.va_start.p0(ptr)",
        "",
    ]
)


@lru_cache(maxsize=256)
def offsets(signature: Signature, layout: DataLayout) -> list[int]:
    """Where in the mailbox the result and each argument is, and then where they end."""
    slots = (signature.result, *signature.arguments)
    sizes = (
        0 if s.type == VOID else align_up(layout.size(carrier(s.type)), _SLOT_ALIGN) for s in slots
    )
    found = list(accumulate(sizes, initial=_SLOT_ALIGN))
    if found[-1] > layout.mailbox_size:
        raise CannotRun(f"more than {layout.mailbox_size >> 10} KB of arguments")
    return found


def _extension(slot: PassedType) -> str:
    """A receiver widens what its sender promised to have widened, and so comes to rely on it."""
    if slot.type.is_integer and slot.type.bits < 64:
        flags = slot.attributes.flags
        return "sext" if "signext" in flags else "zext" * ("zeroext" in flags)
    return ""


def received(slot: PassedType, layout: DataLayout, data: bytes) -> Datum:
    """The value that a receiver put in the mailbox. A badly widened one is shown whole."""
    if not (extension := _extension(slot)):
        return layout.datum(slot.type, layout.decode(slot.type, data))
    wide = layout.decode(I64, data)
    narrow = wide & ones(slot.type.bits)
    widened = signed(narrow, slot.type.bits) & ones(64) if extension == "sext" else narrow
    return Datum(slot.type, (narrow,)) if wide == widened else Datum(I64, (wide or 1 << 64,))


def _place(offset: int, layout: DataLayout) -> str:
    address = layout.mailbox_address + offset
    return f"ptr inttoptr (i32 {address} to ptr), align {gcd(offset, _SLOT_ALIGN)}"


def _post(slot: PassedType, name: str, offset: int, layout: DataLayout) -> Iterator[str]:
    if extension := _extension(slot):
        yield f"{name}.wide = {extension} {slot.type} {name} to i64"
        yield f"store i64 {name}.wide, {_place(offset, layout)}"
    else:
        yield from _store(slot.type, name, offset, layout)


def _is_scalable_tuple(type_: Type) -> bool:
    return any(field.is_scalable for field in type_.fields)


def _store(type_: Type, name: str, offset: int, layout: DataLayout) -> Iterator[str]:
    if _is_scalable_tuple(type_):
        for index, (at, _) in enumerate(layout.offsets(carrier(type_))):
            yield f"{name}.{index} = extractvalue {type_} {name}, {index}"
            yield from _store(type_.fields[index], f"{name}.{index}", offset + at, layout)
    elif carrier(type_) != type_:
        yield f"{name}.bytes = zext {type_} {name} to {carrier(type_)}"
        yield f"store {carrier(type_)} {name}.bytes, {_place(offset, layout)}"
    else:
        yield f"store {type_} {name}, {_place(offset, layout)}"


def _load(type_: Type, name: str, offset: int, layout: DataLayout) -> Iterator[str]:
    if _is_scalable_tuple(type_):
        whole = "poison"
        for index, (at, _) in enumerate(layout.offsets(carrier(type_))):
            field, part = type_.fields[index], f"{name}.{index}"
            yield from _load(field, part, offset + at, layout)
            filled = name if index == len(type_.fields) - 1 else f"{part}.in"
            yield f"{filled} = insertvalue {type_} {whole}, {field} {part}, {index}"
            whole = filled
    elif carrier(type_) != type_:
        yield f"{name}.bytes = load {carrier(type_)}, {_place(offset, layout)}"
        yield f"{name} = trunc {carrier(type_)} {name}.bytes to {type_}"
    else:
        yield f"{name} = load {type_}, {_place(offset, layout)}"


def _listed(slots: Sequence[PassedType]) -> list[str]:
    return [f"{slot.type} {slot.attributes} %a{number}" for number, slot in enumerate(slots)]


def _function(head: str, attributes: Sequence[str], lines: Sequence[str]) -> str:
    processor = " ".join(word for word in attributes if word.startswith(('"target-', "vscale_")))
    return "\n  ".join([f"define {head} nounwind {processor} {{", *lines]) + "\n}\n"


def caller(
    name: str, callee: str, signature: Signature, layout: DataLayout, attributes: Sequence[str]
) -> str:
    """A function that calls `callee` with the arguments in the mailbox, and posts its result."""
    convention, result, arguments, fixed = signature
    at = offsets(signature, layout)
    lines: list[str] = []
    for index, slot in enumerate(arguments):
        lines += _load(slot.type, f"%a{index}", at[index + 1], layout)
    prototype: str = result.type
    if fixed is not None:
        prototype += f" ({', '.join([*(slot.type for slot in arguments[:fixed]), '...'])})"
    call = f"call {convention} {result.attributes} {prototype} @{callee}"
    call += f"({', '.join(_listed(arguments))})"
    lines += (
        [call] if result.type == VOID else [f"%r = {call}", *_post(result, "%r", at[0], layout)]
    )
    declaration = f"declare {convention} void @{callee}()\n"
    return declaration + _function(f"void @{name}()", attributes, [*lines, "ret void"])


def callee(
    name: str, number: int, signature: Signature, machine: Machine, attributes: Sequence[str]
) -> str:
    """A function that posts its arguments, lets the host act, and returns what the host left."""
    convention, result, arguments, fixed = signature
    layout = machine.platform.layout
    at = offsets(signature, layout)
    named = len(arguments) if fixed is None or machine.variadics == "named" else fixed
    is_vector = (slot.type.is_vector for slot in arguments[fixed:])
    if fixed is not None and not machine.names_variadic_vectors and any(is_vector):
        named = fixed
    lines = []
    if named < len(arguments):
        lines += ["%list = alloca [4 x i64]", "call void @llvm.va_start.p0(ptr %list)"]
        lines += [
            _read_variadic(n, arguments[n].type, machine) for n in range(named, len(arguments))
        ]
    for index, slot in enumerate(arguments):
        lines += _post(slot, f"%a{index}", at[index + 1], layout)
    lines += [f"store {I32} {number}, {_place(0, layout)}", f"notail call void @{EVENT}()"]
    if result.type == VOID:
        lines.append("ret void")
    else:
        lines += [*_load(result.type, "%r", at[0], layout), f"ret {result.type} %r"]
    parameters = ", ".join(_listed(arguments[:named]) + ["..."] * (fixed is not None))
    head = f"{convention} {result.attributes} {result.type} @{name}({parameters})"
    return _function(head, attributes, lines)


def _read_variadic(index: int, type_: Type, machine: Machine) -> str:
    readable = machine.platform.va_arg_types
    if type_ == I32 and I32 not in readable and I64 in readable:  # it fills the end of its slot
        return f"%w{index} = va_arg ptr %list, i64\n  %a{index} = trunc i64 %w{index} to i32"
    if type_ not in readable:
        raise CannotRun(f"a variadic {type_}, which front ends read for themselves on this target")
    return f"%a{index} = va_arg ptr %list, {type_}"
