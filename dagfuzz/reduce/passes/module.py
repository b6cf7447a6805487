"""Passes over a user's whole module: its functions, its entities and its metadata."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache

from dagfuzz.formats.ir_reader.module import reachable
from dagfuzz.formats.ir_reader.tokens import references
from dagfuzz.model.program import Entity, Module, Op, Program
from dagfuzz.reduce.passes.editing import replaced, without
from dagfuzz.reduce.reduction import Pass, all_then_runs

ModuleEdits = Iterator[Iterator[Module]]

_references_in = lru_cache(maxsize=4096)(references)


def in_each_function(propose: Pass[Program]) -> Pass[Module]:
    def lifted(module: Module) -> ModuleEdits:
        for index, part in enumerate(module):
            for alternatives in propose(part) if isinstance(part, Program) else ():
                yield _replacing(module, index, iter(alternatives))

    return lifted


def drop_functions(module: Module) -> ModuleEdits:
    """The printer declares those that are still named."""
    functions = [index for index, part in enumerate(module) if _is_function(part)]
    for run in all_then_runs(len(functions)):
        if len(run) < len(functions):
            yield _without(module, functions[run.start : run.stop])


def drop_entities(module: Module) -> ModuleEdits:
    """Declarations, the triple, the module's flags and the like. The rest go when unused."""
    indices = [
        index
        for index, part in enumerate(module)
        if isinstance(part, Entity) and (part.keyword == "declare" or not part.name)
    ]
    yield _without(module, ())
    for run in all_then_runs(len(indices)):
        yield _without(module, indices[run.start : run.stop])


def strip_metadata(module: Module) -> ModuleEdits:
    def stripped(program: Program, prefix: str) -> Program:
        def strip(op: Op) -> Op | None:
            kept = tuple(each for each in op.metadata if not each.startswith(prefix))
            return None if op.is_debug else op._replace(metadata=kept)

        attributes = tuple(each for each in program.attributes if not each.startswith(prefix))
        return replace(program.map_ops(strip), attributes=attributes)

    yield (
        swept(tuple(stripped(p, prefix) if isinstance(p, Program) else p for p in module))
        for prefix in ("!", "!dbg ")
    )


def swept(module: Module) -> Module:
    """Without the declarations, types, globals and metadata that no function needs."""
    entities = {part.name: part for part in module if isinstance(part, Entity) and part.name}
    if not entities:
        return module
    roots = filter(_is_root, module)
    names = (_references(p) if isinstance(p, Program) else p.references for p in roots)
    needed = reachable(set().union(*names), entities.get)
    return tuple(part for part in module if _is_root(part) or part.name in needed)


def _references(program: Program) -> set[str]:
    """What a function names of its module, in its operands or in the text that it keeps."""
    pieces = {program.return_type, program.return_attributes, *program.attributes}
    pieces.update(piece for value, words in program.parameters for piece in (value.type, words))
    for op in program.ops():
        pieces.update((op.type, op.element, op.modifier, *op.metadata))
        pieces.update(piece for v in op.uses for piece in ((v.type,) if v.is_local else v))
        if op.call:
            pieces.update(op.call.argument_attributes, op.call.attributes)
    bare_comdat = [f"${program.name}"] * ("comdat" in program.attributes)
    return set(bare_comdat).union(*map(_references_in, pieces))


def _is_root(part: Program | Entity) -> bool:
    return _is_function(part) or not part.name


def _is_function(part: Program | Entity) -> bool:
    return isinstance(part, Program) or part.keyword == "define"


def _replacing(module: Module, index: int, programs: Iterator[Program]) -> Iterator[Module]:
    return (swept(replaced(module, index, program)) for program in programs)


def _without(module: Module, indices: Collection[int]) -> Iterator[Module]:
    yield swept(without(module, set(indices)))
