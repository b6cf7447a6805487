"""The values of the operands that are printed in place: constants, symbols and frame indices."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader.operands import OperandReader, Scope
from dagfuzz.model.dag import Leaf
from dagfuzz.model.program import Aggregate
from dagfuzz.model.program import Value as IrValue
from dagfuzz.model.trial import NAN
from dagfuzz.model.types import Type
from dagfuzz.semantics.constants import constant
from dagfuzz.semantics.dag.floats import FLOATS
from dagfuzz.semantics.dag.lanes import POISON, Lane, Unknown, Value, splat, undefined
from dagfuzz.semantics.dag.state.addresses import Addresses
from dagfuzz.semantics.dag.state.memory import to_bytes
from dagfuzz.semantics.dag.types import MAX_BITS, Dialect, ValueType
from dagfuzz.semantics.floats import FORMATS, canonical
from dagfuzz.semantics.values import CannotRun

# The bits of each float that may be meant, by its type and its seven printed digits.
Spellings = Mapping[tuple[str, str], set[int]]

_NUMBER = re.compile(r"<(?:APFloat\()?(-?\d{1,4000})\)?>")
_OFFSET = r">(?: \+)?(?: (-?\d{1,19}))?(?: \[TF=\d+\])?"
_GLOBAL = re.compile(rf'<[^@]*(@(?:[-\w$.]+|"[^"]*")){_OFFSET}')
_POOL = re.compile(rf"<(.*){_OFFSET}")
_ROUNDED = Unknown("ConstantFP, which is printed with seven digits")


def spelling(type_: str, bits: int) -> str:
    """As a dump prints a `float` or a `double`."""
    number = canonical(type_, bits)
    if number is None or number == NAN:
        return "nan"
    sign = "-" * FLOATS.is_negative(type_, bits)
    return sign + f"{abs(float(FLOATS.real(type_, bits))):e}".replace("inf", "INF")


@lru_cache(maxsize=1 << 13)
def _plain_value(leaf: Leaf, type_: ValueType, dialect: Dialect) -> Value:
    """None unless it is the same in every block."""
    if leaf.opcode in ("undef", "poison"):
        return splat(type_, POISON) if leaf.opcode == "poison" else undefined(dialect, type_)
    number = leaf.opcode.endswith(("Constant", "ConstantFP")) and _NUMBER.match(leaf.detail)
    return splat(type_, int(number[1]) & (1 << type_.bits) - 1) if number else None


def leaf_value(
    leaf: Leaf, type_: ValueType, dialect: Dialect, addresses: Addresses, floats: Spellings
) -> Value:
    if (plain := _plain_value(leaf, type_, dialect)) is not None:
        return plain
    lane: Lane = None
    if leaf.opcode.endswith("ConstantFP"):
        lane = _float(type_.element, leaf.detail.strip("<>"), floats)
    elif "[TF=" not in leaf.detail:  # a flag may ask for a part of the address, or a GOT entry's
        lane = address_of(leaf, dialect, addresses)
    return splat(type_, Unknown(leaf.opcode) if lane is None else lane)


def address_of(leaf: Leaf, dialect: Dialect, addresses: Addresses) -> int | None:
    opcode, base, offset = leaf.opcode.removeprefix("Target"), None, None
    if opcode == "FrameIndex" and (index := _NUMBER.match(leaf.detail)):
        return addresses.of_frame_index(int(index[1]))
    if "ptr addrspace(" in leaf.detail:  # a target may lay such variables out itself, from zero
        return None
    if opcode == "GlobalAddress" or leaf.opcode == "GlobalTLSAddress":
        if found := _GLOBAL.fullmatch(leaf.detail):
            base, offset = addresses.of_symbol(found[1]), found[2]
    elif opcode == "ExternalSymbol":
        base = addresses.of_symbol(leaf.detail.partition(" [")[0])
    elif opcode == "ConstantPool" and (found := _POOL.fullmatch(leaf.detail)):
        # PowerPC prints a flag in the place of the offset, so an entry with one is unknown.
        data = None if int(found[2] or 0) else _pool_bytes(found[1], dialect)
        base = addresses.of_constant(found[1], data) if data else None
    address = base + int(offset or 0) if base else -1
    return address if 0 <= address < 1 << (16 if addresses.is_narrow else 31) else None


def _float(type_: Type, digits: str, floats: Spellings) -> Lane:
    if digits.lstrip("-") in ("0.000000e+00", "INF"):
        return FLOATS.rounded(type_, float(digits), digits[0] == "-")
    meant = floats.get((type_, digits), ())
    return next(iter(meant)) if len(meant) == 1 and digits != "nan" else _ROUNDED


@lru_cache(maxsize=1024)
def _pool_bytes(text: str, dialect: Dialect) -> Sequence[Lane] | None:
    try:
        value = OperandReader(text, 1, Scope({}, self_contained=True)).typed_value()
        type_ = value.type
        count = type_.length if type_.is_vector or type_.is_array else 0
        element = type_.element
        is_packed = not type_.is_array or element.bits in (8, 16, 32, 64)
        if element.is_vector or not 0 < element.bits * (count or 1) <= MAX_BITS or not is_packed:
            return None
        texts = value.text.members if isinstance(value.text, Aggregate) else [value.text]
        if value.text.startswith('c"'):
            return list(constant(value))
        lanes = tuple(bits_of(IrValue(element, each), dialect) for each in texts)
    except (InputError, CannotRun):
        return None
    lanes *= count // len(lanes) or 1  # a splat
    return to_bytes(dialect, ValueType(element, count), lanes if count else lanes[0])


def bits_of(value: IrValue, dialect: Dialect) -> Lane:
    """Of a scalar constant of IR. A mask of bits is often written as a NaN."""
    if value.is_undefined:
        return undefined(dialect, ValueType(value.type), is_poison=value.text == "poison")
    bits = constant(value)
    if bits == NAN and value.type in ("float", "double") and value.text.startswith("0x"):
        format_ = FORMATS[value.type]
        double = int(value.text, 16)
        fraction = FORMATS["double"].split(double)[1] >> 52 - format_.fraction_bits
        return format_.join(bool(double >> 63), (1 << format_.exponent_bits) - 1, fraction)
    return Unknown("a constant that is not read") if bits in (None, NAN) else bits
