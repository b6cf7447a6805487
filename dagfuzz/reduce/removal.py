"""Takes some operations out of a Program, to see whether a failure needs them."""

from collections.abc import Callable
from dataclasses import replace

from dagfuzz.model.program import Access, Block, Call, Op, Program, Value
from dagfuzz.model.types import PTR, TOKEN
from dagfuzz.reduce.passes.editing import fresh_names, tidy, used_values
from dagfuzz.reduce.passes.operations import is_deletable
from dagfuzz.reduce.passes.validity import is_valid


def without_operations(program: Program, doomed: Callable[[Op], bool]) -> Program | None:
    """`program` less each operation that is `doomed`, terminators and landing pads aside.

    Their results become parameters. A value that only they used is stored or passed on, by an
    operation that is not `doomed`, so that the compiler still selects what computes it.
    None if nothing matches, or if what is left is not valid.
    """
    gone = {op for op in program.ops() if is_deletable(op) and doomed(op)}
    if not gone:
        return None
    results = {op.result for op in gone}
    # A parameter cannot stand for a token, or for the slot of a lifetime marker.
    dependants = {
        op for op in program.ops() if is_deletable(op) and results.intersection(_pinned(op))
    }
    gone |= dependants
    rest = program.map_ops(lambda op: None if op in gone else op)
    orphans = used_values(program) - used_values(rest)
    return next(filter(is_valid, map(tidy, (_keeping(rest, orphans, doomed), rest))), None)


def _pinned(op: Op) -> list[Value]:
    marker = op.intrinsic.startswith("lifetime.")
    return [value for value in op.operands if marker or value.type == TOKEN]


def _keeping(program: Program, values: set[Value], doomed: Callable[[Op], bool]) -> Program:
    """Gives each of `values` a use just after its definition."""
    cell = Value(PTR, next(fresh_names(program, "%kept")))
    callee = Value(PTR, next(fresh_names(program, "@keep")))
    call = Call(attributes=("strictfp",) * ("strictfp" in program.attributes))

    def use(value: Value) -> list[Op]:
        store = Op("store", operands=(value, cell), access=Access(align=16, volatile=True))
        sinks = (store, Op("call", operands=(value, callee), call=call))
        return [sink for sink in sinks if not doomed(sink)][:1]

    def kept(block: Block) -> Block:
        ops: list[Op] = []
        waiting: list[Op] = []
        for op in block.ops:
            if not op.traits.leads_block:
                ops += waiting
                waiting = []
            ops.append(op)
            if op.result and op.result in values and op.result.type != TOKEN:
                waiting += use(op.result)
        return Block(block.label, tuple(ops))

    return replace(program, blocks=tuple(map(kept, program.blocks)))
