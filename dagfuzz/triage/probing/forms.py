"""Small programs for what needs a pattern of its own, and is in no construct's plainest form."""

from collections.abc import Iterator

from dagfuzz.model.program import Access, Block, Call, Op, Parameter, Program, Value
from dagfuzz.model.types import I1, PTR, Type, pointer
from dagfuzz.strategies.repertoire import Repertoire

_INTEGER_CODES = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
_FLOAT_CODES = ("ord", "uno", *(u + c for u in "ou" for c in ("eq", "ne", "lt", "le", "gt", "ge")))
_P, _Q, _CONDITION = Value(PTR, "%p"), Value(PTR, "%q"), Value(I1, "%c")
_RETURN = Op("ret")


def forms(repertoire: Repertoire) -> Iterator[tuple[tuple[str, Type], Program]]:
    """Each by its name and type."""
    word = repertoire.word
    for narrow in repertoire.scalars:
        if narrow.is_integer and narrow.bits in (1, 8, 16, 32) and narrow.bits < word.bits:
            a, wide = Value(narrow, "%a"), Value(word, "%r")
            for extension in ("sext", "zext"):
                ops = _load(a), Op(extension, wide, (a,)), _store(wide), _RETURN
                yield (f"load and {extension}", narrow), _function(ops)
    constant = Value(word, str(0x5A5A_5A5A_5A5A_5A5A % (1 << word.bits - 1)))
    yield ("wide constant", word), _function((_store(constant), _RETURN))
    floats = [each for each in repertoire.scalars if each in ("float", "double")]
    compares = [("icmp", word, _INTEGER_CODES), *(("fcmp", each, _FLOAT_CODES) for each in floats)]
    for opcode, type_, codes in compares:
        a, b = Value(type_, "%a"), Value(type_, "%b")
        for code in codes if repertoire.accepts(opcode, type_) else ():
            compare = _load(a), _load(b, _Q), Op(opcode, _CONDITION, (a, b), code)
            for purpose, program in _uses_of_condition(compare, word):
                yield (f"{opcode} {code}{purpose}", type_), program


def doubling(type_: Type) -> Program:
    a, double = Value(type_, "%a"), Value(type_, "%r")
    return _function((_load(a), Op("add", double, (a, a)), _store(double), _RETURN))


def passing(word: Type, count: int, code_space: int) -> Program:
    """A function that takes so many arguments, and passes them on."""
    values = [Value(word, f"%a{index}") for index in range(count)]
    call = Op("call", None, (*values, Value(pointer(code_space), "@g")), call=Call())
    return Program((Block("entry", (call, _RETURN)),), tuple(map(Parameter, values)))


def _uses_of_condition(compare: tuple[Op, ...], word: Type) -> Iterator[tuple[str, Program]]:
    result, one, seven = Value(word, "%r"), Value(word, "1"), Value(word, "7")
    uses = {
        "": Op("zext", result, (_CONDITION,)),
        " for a select": Op("select", result, (_CONDITION, one, seven)),
    }
    for purpose, use in uses.items():
        yield purpose, _function((*compare, use, _store(result), _RETURN))
    branch = Op("br", None, (_CONDITION,), labels=("then", "end"))
    then = Block("then", (_store(one), Op("br", labels=("end",))))
    yield " for a branch", _function((*compare, branch), then, Block("end", (_RETURN,)))


def _function(entry: tuple[Op, ...], *blocks: Block) -> Program:
    return Program((Block("entry", entry), *blocks), (Parameter(_P), Parameter(_Q)))


def _load(value: Value, address: Value = _P) -> Op:
    return Op("load", value, (address,), access=Access(align=0))


def _store(value: Value) -> Op:
    return Op("store", None, (value, _Q), access=Access(align=0))
