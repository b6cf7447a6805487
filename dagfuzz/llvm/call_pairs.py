"""Compiles a caller and a callee for a signature. `model.signature.CallPair` says what they do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from dagfuzz.errors import InputError
from dagfuzz.formats.log import read_log
from dagfuzz.llvm.compiler import Compiler, Output
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Access, Block, Call, Global, Op, Parameter, Program, Value
from dagfuzz.model.settings import SDAG, SELECTORS, Settings
from dagfuzz.model.signature import (
    CallPair,
    Passed,
    Prototype,
    Side,
    Variable,
    is_narrow,
    least_size,
    signatures_of,
)
from dagfuzz.model.trace import Trace
from dagfuzz.model.types import I8, I32, PTR, VOID, Type, array

MAX_PIECES = 256  # selection is quadratic in the number of volatile accesses
MAX_BYVAL_BYTES = 4096
_PAIRS_REMEMBERED = 200
_ALIGN = 64
_STORAGE = array(1 << 16, I8)  # too large for a small-data section


class CallPairs:
    """Compiles pairs, and remembers the latest: shrinking asks for the same ones over and over."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._compiled: dict[tuple[Prototype, Settings], list[CallPair]] = {}
        self._defines_variadic: dict[str, bool] = {}  # by triple

    def attach(self, traces: Iterable[Trace], settings: Settings) -> None:
        """Gives each function that compiled the pairs for its signatures."""
        wanted = {
            trace: list(filter(_can_be_paired, signatures_of(trace.program)))
            for trace in traces
            if trace.program and trace.machine and not trace.diagnostics
        }
        if len(self._compiled) > _PAIRS_REMEMBERED:
            self._compiled.clear()
        signatures = dict.fromkeys(chain.from_iterable(wanted.values()))
        self._compile(
            [each for each in signatures if (each, settings) not in self._compiled], settings
        )
        for trace, own in wanted.items():
            trace.call_pairs = [pair for each in own for pair in self._compiled[each, settings]]

    def _compile(self, signatures: list[Prototype], settings: Settings) -> None:
        """Each side from another selector meets the opposite side from SelectionDAG."""
        pairs = self._pairs(signatures, settings)
        if not settings.special_selector:
            self._compiled |= {(pair.signature, settings): [pair] for pair in pairs}
            return
        usual_pairs = self._pairs(signatures, replace(settings, selector=SDAG))
        for pair, usual in zip(pairs, usual_pairs, strict=True):
            own, usual = _made_by(pair, settings.selector), _made_by(usual, SDAG)
            crossed = [own._replace(callee=usual.callee), own._replace(caller=usual.caller)]
            self._compiled[pair.signature, settings] = crossed

    def _pairs(self, signatures: list[Prototype], settings: Settings) -> list[CallPair]:
        definable = [each for each in signatures if self._can_define(each, settings)]
        builders = [*map(_Caller, signatures), *map(_Callee, definable)]
        programs = [builder.program() for builder in builders]
        outputs = self._compiler.outputs(programs, replace(settings, traced=False), Detail.FRAMES)
        sides = list(map(_read_side, builders, outputs))
        callees = dict(zip(definable, sides[len(signatures) :], strict=True))
        return [
            CallPair(signature, caller, callees.get(signature))
            for signature, caller in zip(signatures, sides, strict=False)
        ]

    def _can_define(self, signature: Prototype, settings: Settings) -> bool:
        """Many back ends can call a variadic function and not define one. A crash is expensive."""
        if signature.fixed_arguments is None:
            return True
        if settings.triple not in self._defines_variadic:
            trial = _Callee(Prototype((Passed(I32),), fixed_arguments=1)).program()
            output = self._compiler.compile(trial, settings, Detail.FRAMES)
            self._defines_variadic[settings.triple] = bool(read_log(output.log))
        return self._defines_variadic[settings.triple]


def both_sides(signature: Prototype, suffix: str) -> list[Program]:
    """A caller and a callee, for a module that they share with others."""
    sides = {"caller": _Caller(signature).program(), "callee": _Callee(signature).program()}
    return [
        side.renamed(f"{name}_{suffix}", {each: f"{each}_{suffix}" for each in side.symbols()})
        for name, side in sides.items()
    ]


def _made_by(pair: CallPair, selector: str) -> CallPair:
    caller, callee = (side and side._replace(selector=SELECTORS[selector]) for side in pair[1:])
    return CallPair(pair.signature, caller, callee)


def _read_side(builder: "_SideBuilder", output: Output | InputError) -> Side | None:
    """A side that does not compile is no finding: the program itself asked for neither."""
    if isinstance(output, InputError) or not isinstance(output.ir, Program):
        return None
    traces = read_log(output.log)
    if not traces or not traces[0].machine or any(d.kind == "error" for d in output.diagnostics):
        return None
    symbols = (each.symbol for each in output.ir.globals)  # as its batch renamed them
    callee = next((op.callee for op in output.ir.ops() if op.call), "")
    variables = dict(zip(symbols, builder.variables, strict=True))
    return Side(traces[0].machine, variables, callee, traces[0].framed)


def _can_be_paired(signature: Prototype) -> bool:
    """Whether every value can come from a global."""
    return sum(_pieces(each.type) for each in signature.values) <= MAX_PIECES and not any(
        words.special
        or (words.byval and (type_ != PTR or least_size(words.byval) > MAX_BYVAL_BYTES))
        for type_, words in signature.values
    )


def _pieces(type_: Type) -> int:
    if type_.is_structure:
        return sum(map(_pieces, type_.fields))
    if type_.is_array or type_.is_vector:
        return type_.length * _pieces(type_.element)
    return 1 + type_.bits // 64 if type_.bits or type_.is_pointer else MAX_PIECES + 1


class _SideBuilder(ABC):
    def __init__(self, signature: Prototype) -> None:
        self.variables: dict[Variable, str] = {}
        self._signature = signature
        self._ops: list[Op] = []

    @abstractmethod
    def program(self) -> Program: ...

    def _send(self, number: int, passed: Passed) -> Value:
        variable = self._variable(Variable(number))
        if passed.attributes.byval:
            return variable
        if is_narrow(passed.type):
            return self._emit("trunc", passed.type, self._load(I32, variable))
        return self._load(passed.type, variable)

    def _receive(self, number: int, passed: Passed, value: Value) -> None:
        variable = self._variable(Variable(number))
        if pointee := passed.attributes.byval:
            if size := least_size(pointee):
                last = Access(size - 1, volatile=True)
                self._store(self._emit("load", I8, value, access=last), variable)
                self._emit("store", VOID, Value(I8, "0"), value, access=Access(volatile=True))
            return
        self._store(value, variable)
        for extension in ("sext", "zext") if is_narrow(passed.type) else ():
            extended = self._emit(extension, I32, value)
            self._store(extended, self._variable(Variable(number, extension)))

    def _variable(self, variable: Variable) -> Value:
        symbol = f"@{variable.extension or 'value'}{variable.value}"
        self.variables[variable] = symbol
        return Value(PTR, symbol)

    def _load(self, type_: Type, variable: Value) -> Value:
        return self._emit("load", type_, variable, access=Access(0, _ALIGN, volatile=True))

    def _store(self, value: Value, variable: Value) -> None:
        self._emit("store", VOID, value, variable, access=Access(0, _ALIGN, volatile=True))

    def _emit(
        self,
        opcode: str,
        type_: Type,
        *operands: Value,
        access: Access | None = None,
        call: Call | None = None,
    ) -> Value:
        result = Value(type_, f"%v{len(self._ops)}")
        self._ops.append(Op(opcode, None if type_ == VOID else result, operands, "", access, call))
        return result

    def _finish(self, *returned: Value) -> Program:
        self._emit("ret", VOID, *returned)
        words = ("external", "dso_local", "global")
        return Program(
            (Block("entry", tuple(self._ops)),),
            globals=tuple(
                Global(symbol, words, _STORAGE, "", _ALIGN) for symbol in self.variables.values()
            ),
            attributes=("nounwind", *self._signature.subtarget),
        )


class _Caller(_SideBuilder):
    def program(self) -> Program:
        arguments, result, convention, fixed, _ = self._signature
        values = [self._send(number, each) for number, each in enumerate(arguments)]
        words = tuple(each.attributes for each in arguments)
        call = Call(words, result.attributes, convention, fixed_arguments=fixed)
        returned = self._emit("call", result.type, *values, Value(PTR, "@callee"), call=call)
        if result.type != VOID:
            self._receive(len(arguments), result, returned)
        return self._finish()


class _Callee(_SideBuilder):
    def program(self) -> Program:
        arguments, result, convention, fixed, _ = self._signature
        parameters = []
        for number, each in enumerate(arguments[:fixed]):
            value = Value(each.type, f"%argument{number}")
            parameters.append(Parameter(value, each.attributes))
            self._receive(number, each, value)
        returned = [] if result.type == VOID else [self._send(len(arguments), result)]
        return replace(
            self._finish(*returned),
            parameters=tuple(parameters),
            return_type=result.type,
            return_attributes=result.attributes,
            convention=convention,
            variadic=fixed is not None,
        )
