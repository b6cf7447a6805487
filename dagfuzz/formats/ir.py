"""Prints Programs as LLVM IR. Only a user's module has a triple or a data layout."""

from collections.abc import Iterable, Sequence

from dagfuzz.model.program import TRAITS, Access, Call, Entity, Global, Op, Program, Value
from dagfuzz.model.types import VOID

PERSONALITY = "@__gxx_personality_v0"
FUNCLET_PERSONALITY = "@__CxxFrameHandler3"
_PLAIN_ACCESS = Access()
_PLAIN_CALL = Call()


def print_program(program: Program) -> str:
    """The text of a module that holds `program` and declares just the symbols it uses."""
    return print_module([program])


def print_module(parts: Sequence[Program | Entity]) -> str:
    """Several functions in one module. Symbols that share a name must be the same symbol."""
    printer = Printer()
    texts = [printer.function(p) if isinstance(p, Program) else printer.entity(p) for p in parts]
    first = next((at for at, part in enumerate(parts) if isinstance(part, Program)), 0)
    texts[first:first] = printer.preamble()
    return "\n".join(texts).removesuffix("\n") + "\n"


def print_op(op: Op) -> str:
    """One operation as it would read in a function, after the line of its address if it has one."""
    printer = Printer()
    printer.op(op)
    return "\n".join(line.strip() for line in printer.lines)


def _words(*words: str) -> str:
    return " ".join(filter(None, words))


def _typed(values: Iterable[Value]) -> str:
    return ", ".join(map(" ".join, values))


def _address_space(pointer: Value) -> str:
    return f"addrspace({pointer.type.address_space})" if pointer.type.address_space else ""


def _variable(variable: Global) -> str:
    definition = _words(*variable.words, variable.type, variable.initializer)
    return f"{variable.symbol} = {definition}{f', align {variable.align}' * bool(variable.align)}\n"


class Printer:
    """Has a method for each `Traits.form`."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.tags = 0  # the last access with an offset goes through `%m{tags}`
        self._attributes: tuple[str, ...] = ()  # of the function
        self._mentioned: dict[str, None] = {}
        self._variables: dict[str, Global] = {}
        self._declarations: dict[str, str] = {}
        self._defined: set[str] = set()

    def entity(self, entity: Entity) -> str:
        self._defined.add(entity.name)
        self._mentioned |= dict.fromkeys(sorted(n for n in entity.references if n[0] == "@"))
        return entity.text

    def function(self, program: Program) -> str:
        self.lines, self.tags, self._attributes = [], 0, program.attributes
        self._variables.update({variable.symbol: variable for variable in program.globals})
        self._defined.add(f"@{program.name}")
        if f"personality ptr {FUNCLET_PERSONALITY}" in program.attributes:
            self._declare_personality(FUNCLET_PERSONALITY)
        for variable in program.globals:
            self._mentioned |= dict.fromkeys(variable.references)
        for block in program.blocks:
            self.lines.append(f"{block.label}:")
            for op in block.ops:
                self.op(op)
        parameters = [_words(v.type, words, v.text) for v, words in program.parameters]
        header = _words(
            "define",
            *program.linkage,
            program.convention,
            program.return_attributes,
            program.return_type,
            f"@{program.name}({', '.join(parameters + ['...'] * program.variadic)})",
            *self._attributes,
        )
        text = "\n".join([header + " {", *self.lines, "}\n"])
        return "\n".join([text, *map(self.function, program.definitions)])

    def preamble(self) -> list[str]:
        """The globals, then the declarations, each as a paragraph if there are any."""
        variables, functions = [], []
        for symbol in self._mentioned:
            if symbol in self._variables:
                variables.append(_variable(self._variables[symbol]))
            elif symbol not in self._defined:
                functions.append(self._declarations.get(symbol, f"declare void {symbol}()") + "\n")
        return ["".join(paragraph) for paragraph in (variables, functions) if paragraph]

    def op(self, op: Op) -> None:
        for _, text in op.operands:
            if text[0] == "@":
                self._mentioned[text] = None
        text = _FORMS.get(op.opcode, Printer.opaque)(self, op)
        if op.metadata:
            text = ", ".join([text, *op.metadata])
        self.lines.append(f"  {op.result.text} = {text}" if op.result else f"  {text}")

    def opaque(self, op: Op) -> str:
        return op.modifier.format(value=[text for _, text in op.operands], label=op.labels)

    def plain(self, op: Op) -> str:
        opcode = f"{op.opcode} {op.modifier}" if op.modifier else op.opcode
        return ", ".join([f"{opcode} {_typed(op.operands)}", *map(str, op.indices)])

    def binary(self, op: Op) -> str:
        (type_, left), (_, right) = op.operands
        opcode = f"{op.opcode} {op.modifier}" if op.modifier else op.opcode
        return f"{opcode} {type_} {left}, {right}"

    def cast(self, op: Op) -> str:
        return f"{self.plain(op)} to {op.type}"

    def _address(self, pointer: Value, access: Access) -> str:
        if not access.offset:
            return " ".join(pointer)
        self.tags += 1
        type_, base = pointer
        self.lines.append(
            f"  %m{self.tags} = getelementptr i8, {type_} {base}, i32 {access.offset}"
        )
        return f"{type_} %m{self.tags}"

    def access(self, op: Op) -> str:
        access = op.access or _PLAIN_ACCESS
        kind = " volatile" if access.volatile else ""
        if op.opcode in ("load", "store"):
            kind = f" atomic{kind}" if access.ordering else kind
            subject = op.result.type if op.result else " ".join(op.operands[0])
            operands = f"{subject}, {self._address(op.operands[-1], access)}"
        else:
            # `weak` comes before `volatile`, and the operation of an `atomicrmw` after it.
            if op.modifier:
                kind = f" weak{kind}" if op.opcode == "cmpxchg" else f"{kind} {op.modifier}"
            operands = f"{self._address(op.operands[0], access)}, {_typed(op.operands[1:])}"
        if access.ordering:
            operands = _words(operands, access.scope, access.ordering)
        return f"{op.opcode}{kind} {operands}{f', align {access.align}' if access.align else ''}"

    def fence(self, op: Op) -> str:
        access = op.access or _PLAIN_ACCESS
        return _words("fence", access.scope, access.ordering)

    def alloca(self, op: Op) -> str:
        parts = (
            _words("alloca", op.modifier, op.element),
            _typed(op.operands),
            f"align {op.access.align}" if op.access else "",
            _address_space(op.result) if op.result else "",
        )
        return ", ".join(filter(None, parts))

    def getelementptr(self, op: Op) -> str:
        return f"{_words(op.opcode, op.modifier, op.element)}, {_typed(op.operands)}"

    def va_arg(self, op: Op) -> str:
        return f"{self.plain(op)}, {op.type}"

    def phi(self, op: Op) -> str:
        pairs = zip(op.operands, op.labels, strict=True)
        incoming = ", ".join(f"[ {value.text}, %{label} ]" for value, label in pairs)
        return _words("phi", op.modifier, op.type, incoming)

    def branch(self, op: Op) -> str:
        targets = [f"label %{label}" for label in op.labels]
        operands = [*map(" ".join, op.operands)]
        if op.opcode == "br":
            return "br " + ", ".join(operands + targets)
        cases = zip(operands[1:], targets[1:], strict=True)
        table = "".join(f"    {value}, {target}\n" for value, target in cases)
        return f"switch {operands[0]}, {targets[0]} [\n{table}  ]"

    def exit(self, op: Op) -> str:
        return _words(op.opcode, _typed(op.operands) or VOID * (op.opcode == "ret"))

    def landingpad(self, op: Op) -> str:
        if not any(each.startswith("personality ") for each in self._attributes):
            self._attributes += (f"personality ptr {PERSONALITY}",)
            self._declare_personality(PERSONALITY)
        return f"landingpad {op.type} {op.modifier}"

    def _declare_personality(self, symbol: str) -> None:
        self._mentioned[symbol] = None
        self._declarations[symbol] = f"declare i32 {symbol}(...)"

    def call(self, op: Op) -> str:
        call, callee = op.call or _PLAIN_CALL, op.operands[-1]
        arguments = op.arguments
        formal = [f"{value.type} {words}" if words else value.type for value, words in arguments]
        actual = [f"{head} {value.text}" for head, value in zip(formal, op.operands, strict=False)]
        types: list[str] = [value.type for value, _ in arguments]
        signature = result = str(op.type)
        if call.fixed_arguments is not None:
            types[call.fixed_arguments :] = formal[call.fixed_arguments :] = ["..."]
            signature = f"{result} ({', '.join(types)})"
            if call.tail == "musttail":
                actual.append("...")
        if callee.text[0] == "@":
            # An intrinsic takes its attributes from LLVM's own table.
            listed = types if op.intrinsic else formal
            head = _words("declare", call.convention, call.result_attributes, result, callee.text)
            declaration = f"{head}({', '.join(listed)})"
            differs = self._declarations.setdefault(callee.text, declaration) != declaration
            if differs and op.intrinsic:  # its name lacks its types, so LLVM declares each form
                self._defined.add(callee.text)
        text = _words(
            call.tail,
            op.opcode,
            op.modifier,
            call.convention,
            call.result_attributes,
            _address_space(callee),
            signature,
            f"{callee.text}({', '.join(actual)})",
            *call.attributes,
        )
        if call.bundles:
            text += f" [ {', '.join(f'{tag}({_typed(values)})' for tag, values in call.bundles)} ]"
        if not op.labels:
            return text
        others = ", ".join(f"label %{label}" for label in op.labels[1:])
        rest = f"unwind {others}" if op.opcode == "invoke" else f"[{others}]"
        return f"{text} to label %{op.labels[0]} {rest}"


_FORMS = {opcode: getattr(Printer, traits.form) for opcode, traits in TRAITS.items()}
