"""Finds the mistakes in a table of nodes that show before any DAG is seen."""

import ast
import inspect
from collections.abc import Collection, Iterator, Mapping

from dagfuzz.errors import unknown_name
from dagfuzz.formats.definitions import Definitions, mistake, name_of
from dagfuzz.semantics.dag.conditions import CODES
from dagfuzz.semantics.dag.operations import BUILDERS
from dagfuzz.semantics.dag.translation.functions import BUILT_IN
from dagfuzz.semantics.dag.translation.libcalls import ONLY_COMPUTES, libcall_named
from dagfuzz.semantics.dag.types import Dialect, value_type


def check_nodes(table: Mapping[str, str], built_in: Mapping[str, str]) -> None:
    """Raises BadValue for the first. A meaning may use what either table defines."""
    own, merged = Definitions(table), Definitions({**built_in, **table})
    parts = {
        tree.arg
        for by_count in merged.nodes.values()
        for definition in by_count.values()
        for tree in ast.walk(definition.body)
        if isinstance(tree, ast.keyword) and tree.arg
    }
    for name, usual in own.libcalls.items():
        if not libcall_named(usual, Dialect()) and not ONLY_COMPUTES.fullmatch(usual):
            advice = f'a node needs its operands, as in "{name}(a, b)"'
            raise mistake(name, f"{usual} is not a libcall that is known, and {advice}")
    definitions = (each for by_count in own.nodes.values() for each in by_count.values())
    for definition in dict.fromkeys(definitions):
        names = {*definition.parameters, "result", "memory"}
        for cause in _mistakes(definition.body, names, merged, parts):
            raise mistake(definition.key, cause)


def _mistakes(
    body: ast.expr, names: set[str], definitions: Definitions, parts: Collection[str]
) -> Iterator[str]:
    pending: list[tuple[ast.AST, set[str]]] = [(body, names)]
    while pending:
        tree, names = pending.pop()
        children = list(ast.iter_child_nodes(tree))
        match tree:
            case ast.Name(id=name) if name not in names and name not in CODES:
                if not value_type(name, 1).bits:
                    yield str(unknown_name("name", name, sorted(names)))
            case ast.Attribute(attr=part) if part not in parts:
                yield f"no record has a part named `{part}`"
            case ast.Call(function, arguments, keywords):
                yield from _misused(name_of(function), len(arguments), definitions)
                children = [*arguments, *keywords]
            case ast.ListComp(element, [ast.comprehension(ast.Name(id=name), source)]):
                pending.append((element, names | {name}))
                children = [source]
        pending += [(child, names) for child in children]


def _misused(name: str, count: int, definitions: Definitions) -> Iterator[str]:
    if definitions.has(name):
        counts: Collection[int] = definitions.nodes[name]
    elif name in BUILT_IN:
        parameters = list(inspect.signature(BUILT_IN[name]).parameters.values())[1:]
        counts = range(sum(p.default is p.empty for p in parameters), len(parameters) + 1)
    elif name in BUILDERS or name in CODES or name == "record":
        return
    else:
        yield str(
            unknown_name("function", name, [*definitions.nodes, *BUILT_IN, *BUILDERS, *CODES])
        )
        return
    if count not in counts:
        yield f"{name} takes {' or '.join(map(str, sorted(counts)))} operands, not {count}"
