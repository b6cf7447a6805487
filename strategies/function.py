"""The function under construction: its blocks, names and symbols. It makes no choices."""

from dagfuzz.model.program import (
    NO_ATTRIBUTES,
    Access,
    Attributes,
    Block,
    Call,
    Global,
    Op,
    Parameter,
    Program,
    Value,
)
from dagfuzz.model.types import I8, PTR, VOID, Type, array

REGION_BYTES = 1024  # behind each pointer parameter and each global
REGION_ALIGN = 64
REGION = array(REGION_BYTES, I8)
NOTHING = Value(VOID, "")  # the result of what has none

_new = tuple.__new__  # half the cost of a named tuple's own constructor


class Function:
    def __init__(self) -> None:
        self.feature = ""  # of the step that is running
        self.label = "entry"
        self.ops: list[Op] = []
        self.parameters: list[Parameter] = []
        self.return_attributes = NO_ATTRIBUTES
        self.convention = ""
        self.variadic = False
        self.attributes: dict[str, str] = {}  # by topic, so that two never contradict each other
        self._blocks = {self.label: self.ops}
        self._frame: list[Op] = []
        self._globals: dict[object, Global] = {}
        self._callees: dict[object, str] = {}
        self._values = 0
        self._labels = 0

    @property
    def has_frame(self) -> bool:
        return bool(self._frame)

    def local(self, type_: Type) -> Value:
        self._values += 1
        return _new(Value, (type_, f"%v{self._values}"))

    def emit(
        self,
        opcode: str,
        type_: Type,
        *operands: Value,
        modifier: str = "",
        access: Access | None = None,
        call: Call | None = None,
        labels: tuple[str, ...] = (),
        element: Type = VOID,
        indices: tuple[int, ...] = (),
    ) -> Value:
        """Appends an operation and returns its result, which is of no use if `type_` is void."""
        result = None if type_ == VOID else self.local(type_)
        feature = self.feature
        op = opcode, result, operands, modifier, access, call, labels, element, indices, feature, ()
        self.ops.append(_new(Op, op))
        return result or NOTHING

    def reserve(self, element: Type, align: int, pointer: Type, modifier: str = "") -> Value:
        """An `alloca` at the top of the entry block."""
        result = self.emit(
            "alloca", pointer, modifier=modifier, access=Access(align=align), element=element
        )
        self._frame.append(self.ops.pop())
        return result

    def add_parameter(
        self, type_: Type, attributes: Attributes = NO_ATTRIBUTES, stem: str = "a"
    ) -> Value:
        value = _new(Value, (type_, f"%{stem}{len(self.parameters)}"))
        self.parameters.append(_new(Parameter, (value, attributes)))
        return value

    def global_variable(self, words: tuple[str, ...], initializer: str = "") -> Value:
        """The same definition gives the same variable."""
        new = Global(f"@g{len(self._globals)}", words, REGION, initializer, REGION_ALIGN)
        return Value(PTR, self._globals.setdefault(words, new).symbol)

    def function_symbol(self, signature: object) -> str:
        """The same signature gives the same function."""
        return self._callees.setdefault(signature, f"@h{len(self._callees)}")

    def new_label(self) -> str:
        self._labels += 1
        return f"b{self._labels}"

    def start(self, label: str) -> None:
        self.label = label
        self.ops = self._blocks[label] = []

    def jump(self, label: str) -> None:
        self.emit("br", VOID, labels=(label,))

    def program(self, return_type: Type) -> Program:
        self._blocks["entry"][:0] = self._frame
        return Program(
            blocks=tuple(Block(label, tuple(ops)) for label, ops in self._blocks.items()),
            parameters=tuple(self.parameters),
            return_type=return_type,
            return_attributes=self.return_attributes,
            globals=tuple(self._globals.values()),
            convention=self.convention,
            variadic=self.variadic,
            attributes=tuple(self.attributes[topic] for topic in sorted(self.attributes)),
        )
