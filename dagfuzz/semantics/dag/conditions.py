"""The generic nodes that compare and select."""

import operator
from functools import partial

from dagfuzz.model.trial import NAN
from dagfuzz.model.types import I1, integer
from dagfuzz.semantics.dag.floats import FLOATS, on_floats
from dagfuzz.semantics.dag.lanes import (
    Lane,
    Unknown,
    Value,
    choose,
    each_lane,
    everywhere,
    on_bits,
    to_poison,
)
from dagfuzz.semantics.dag.types import BOOLEAN, Builder, Dialect, Kernel, Shape, ValueType, require
from dagfuzz.semantics.values import Unspecified, signed

_NO_BOOLEAN = Unknown("a condition that is no boolean")
_RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
_FLOAT_PREDICATES = {"o": "ord", "uo": "uno", "true2": "true", "false2": "false"}
CODES = frozenset(
    f"set{code}"
    for code in (
        *(prefix + relation for prefix in ("", "o", "u") for relation in _RELATIONS),
        *_FLOAT_PREDICATES,
        *("true", "false"),
    )
)


def _compare_lane(shape: Shape, bits: int) -> Kernel:
    """Gives a boolean of so many bits."""
    source, code = shape.operands[0], shape.words[0].removeprefix("set")
    require(shape.words[0] in CODES and source == shape.operands[1])
    true, width, element = shape.dialect.true(source, bits), source.bits, source.element
    if element.is_float:
        ignores_nan = code in _RELATIONS
        predicate = f"o{code}" if ignores_nan else _FLOAT_PREDICATES.get(code, code)

        def on_numbers(a: int, b: int) -> int:
            if ignores_nan and NAN in (a, b):
                raise Unspecified
            return true * FLOATS.compare(element, predicate, a, b)

        return on_floats(shape, on_numbers, (element, element), integer(bits))
    require(code.removeprefix("u") in _RELATIONS)
    holds, same_sign = getattr(operator, code[-2:]), "samesign" in shape.detail
    flip = 0 if code[0] == "u" else 1 << width - 1  # which orders signed numbers as unsigned ones

    def on_integers(a: int, b: int) -> int | None:
        return None if same_sign and (a ^ b) >> width - 1 else true * holds(a ^ flip, b ^ flip)

    return on_bits(on_integers, bits, to_poison if same_sign else everywhere)


def _setcc(shape: Shape) -> Kernel:
    return each_lane(shape, _compare_lane(shape, shape.result.bits))


def _setcc_with_borrow(shape: Shape) -> Kernel:
    source, code = shape.operands[0], shape.words[0].removeprefix("set")
    require(code[-2:] in ("lt", "ge"))
    read = int if code[0] == "u" else partial(signed, bits=source.bits)
    holds, true = getattr(operator, code[-2:]), shape.dialect.true(source, shape.result.bits)
    lane = on_bits(lambda a, b, c: true * holds(read(a) - (c & 1), read(b)), shape.result.bits)
    return each_lane(shape, lane)


def truth_of(type_: ValueType, dialect: Dialect) -> Kernel:
    """Some targets test a number that is no boolean, and know what their instruction does."""
    ones = (1 << type_.bits) - 1
    booleans = (0, ones) if type_.lanes and "vector" in dialect.all_ones else (0, 1, ones)
    return lambda lane: _NO_BOOLEAN if type(lane) is int and lane not in booleans else lane


def _select(shape: Shape) -> Kernel:
    condition, *arms = shape.operands
    require(arms == [shape.result] * 2 and condition.bits)
    if any(word in shape.detail for word in ("nnan", "ninf", "nsz")):
        require(not shape.result.element.is_float)
    if condition.bits > 1:
        narrow = _select(shape._replace(operands=(condition.of(I1), *arms)))
        truth = each_lane(
            shape._replace(results=(condition,), operands=(condition,)),
            truth_of(condition, shape.dialect),
        )
        return lambda chosen, a, b: narrow(truth(chosen), a, b)
    if condition.lanes or not shape.result.lanes:
        return each_lane(shape, choose)

    def whole(chosen: Lane, a: Value, b: Value) -> Value:
        if type(chosen) is int:
            return a if chosen & 1 else b
        return tuple(map(partial(choose, chosen), a, b))

    return whole


def _select_cc(shape: Shape) -> Kernel:
    require(not shape.operands[0].lanes)
    compare = _compare_lane(shape, 1)
    select = _select(shape._replace(operands=(BOOLEAN, *shape.operands[2:])))
    return lambda a, b, if_true, if_false: select(compare(a, b), if_true, if_false)


BUILDERS: dict[str, Builder] = {
    **dict.fromkeys(("setcc", "fsetcc", "fsetccs"), _setcc),
    "setcccarry": _setcc_with_borrow,
    "select": _select,
    "vselect": _select,
    "select_cc": _select_cc,
}
