"""A module whose entities are found at once, and read only when they are asked for."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache, cached_property, partial

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader.function import FunctionReader
from dagfuzz.formats.ir_reader.operands import Scope
from dagfuzz.formats.ir_reader.outline import Statement, statements
from dagfuzz.formats.ir_reader.self_contained import SelfContainedReader
from dagfuzz.formats.ir_reader.tokens import NAME, unquoted
from dagfuzz.model.program import Entity, Module, Program

# `%5` is read as `%unnamed.5`, since a number survives neither an edit nor LLVM's own passes.
UNNAMED = "unnamed."

_BLOCK_ADDRESS = re.compile(rf"blockaddress\s*+\(\s*+(@{NAME})")
_LOCAL = frozenset({"private", "internal"})

Edit = Callable[[Statement], str]


class ModuleReader:
    def __init__(self, ir: str) -> None:
        self.ir = ir.removeprefix("\ufeff")
        self.statements = list(statements(self.ir))
        self._named = {each.name: each for each in self.statements if each.name}
        self._shared = [each for each in self.statements if not each.name]
        self.functions = {name: s for name, s in self._named.items() if s.keyword == "define"}
        self.defined = frozenset(self.functions)
        self.has_variables = any(n[0] == "@" and not s.keyword for n, s in self._named.items())
        self._with_block_addresses = set(map(unquoted, _BLOCK_ADDRESS.findall(self.ir)))
        self._scope = Scope(self._named, self_contained=False)
        # Not a method: that cycle would keep a large module until the next full collection.
        self.attributes_of = cache(partial(_attributes_of, self._named, self._scope))

    def program(self, function: Statement) -> Program:
        """A function that needs nothing of its module. InputError says why it cannot be one."""
        scope = Scope(self._named, self_contained=True)
        return SelfContainedReader(function.text, function.line, scope, UNNAMED).program()

    def program_to_run(self, function: Statement) -> Program:
        """A function with all the variables and functions that it reaches.

        If it reaches itself, it is among them under its own name. Variadic ones stay declared.
        """
        scope = Scope(self._named, self_contained=True, to_run=True)
        reader = SelfContainedReader(function.text, function.line, scope, UNNAMED)
        entry, definitions, variables = reader.program(), [], []
        waiting, seen = sorted(entry.symbols()), entry.symbols()
        for name in waiting:
            named: Collection[str] = ()
            if reader.is_variable(name):
                variables.append(reader.variable(name))
                named = variables[-1].references
            elif found := self.functions.get(name):
                inner = SelfContainedReader(found.text, found.line, scope, UNNAMED).program()
                if not inner.variadic:
                    linkage = ("internal",) * (not _LOCAL.isdisjoint(inner.linkage))
                    definitions.append(replace(inner, globals=(), linkage=linkage))
                    named = inner.symbols()
            waiting += sorted(set(named) - seen)
            seen.update(named)
        return replace(
            entry,
            name="dagfuzz.entry" if function.name in seen else entry.name,
            linkage=(),
            globals=tuple(variables),
            definitions=tuple(definitions),
        )

    def reached(self, function: Statement) -> list[Statement]:
        """It and the functions that it may call, through variables too."""

        def entity(name: str) -> Entity | None:
            return self._named[name].entity if name[0] == "@" and name in self._named else None

        return [self.functions[n] for n in reachable([function.name], entity) if n in self.defined]

    def function(self, function: Statement, unnamed: str = UNNAMED) -> Program | None:
        """A function as it is written, unless its signature or its control flow is unreadable."""
        if function.name in self._with_block_addresses:  # others know its blocks by their numbers
            unnamed = ""
        try:
            return FunctionReader(function.text, function.line, self._scope, unnamed).function()
        except InputError:
            return None

    def module(self) -> Module:
        return tuple(
            (each.keyword == "define" and self.function(each)) or each.entity
            for each in self.statements
        )

    def edited(self, edit: Edit) -> str:
        """The whole module, with another text for each function."""
        return "\n".join(edit(s) if s.keyword == "define" else s.text for s in self.statements)

    def cut_out(
        self, functions: Collection[Statement], edit: Edit = Statement.written, stubs: bool = True
    ) -> str:
        """A module of these functions, with all that they need.

        Calls are lowered differently when the callee is only declared, so with `stubs` a function
        that these name keeps an empty body. One that only a variable names is always declared.
        """
        own = {each.name: each.entity._replace(text=edit(each)) for each in functions}
        called = {name for each in own.values() for name in each.references}

        def needed(name: str) -> Entity | None:
            found = self._named.get(name)
            if name in own or found is None:
                return own.get(name)
            if found.keyword != "define" or name in self._with_block_addresses:
                return found.entity
            is_defined = name in self._aliased or (stubs and name in called)
            return found.stub if is_defined else found.declaration

        roots = [*own, *(name for each in self._shared for name in each.entity.references)]
        texts = [(self._named[n].offset, e.text) for n, e in reachable(roots, needed).items()]
        texts += [(each.offset, each.entity.text) for each in self._shared]
        return "".join(f"{text}\n" for _, text in sorted(texts))

    @cached_property
    def _aliased(self) -> set[str]:
        aliases = (each.entity for each in self.statements if each.is_alias)
        return {name for alias in aliases for name in alias.references}


def _attributes_of(named: dict[str, Statement], scope: Scope, symbol: str) -> tuple[str, ...]:
    """Those of a function that is declared or defined, if they can be read."""
    found = named.get(symbol)
    if found is None or not found.keyword:
        return ()
    reader = FunctionReader(found.prototype, found.line, scope)
    try:
        reader.prototype()
        return reader.function_attributes()
    except InputError:
        return ()


def reachable(names: Iterable[str], entity: Callable[[str], Entity | None]) -> dict[str, Entity]:
    """The entities of these names, and all that they refer to."""
    found: dict[str, Entity] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name not in found and (named := entity(name)):
            found[name] = named
            waiting += named.references
    return found
