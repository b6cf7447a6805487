"""Passes that simplify control flow."""

from collections.abc import Iterator
from dataclasses import replace

from dagfuzz.model.program import Block, Op, Program, Value
from dagfuzz.model.types import VOID
from dagfuzz.reduce.passes.editing import Edits, predecessors, tidy, with_call, without


def isolate_blocks(program: Program) -> Edits:
    """Makes one block the whole function, the largest first. LLVM selects each on its own."""
    for block in sorted(program.blocks, key=lambda block: -len(block.ops)):
        if len(program.blocks) > 1 and (len(block.ops) > 1 or block.ops[0].call):
            yield _isolated(program, block)


def straighten_branches(program: Program) -> Edits:
    """Has a block go one way only, or return."""
    for block in program.blocks:
        if block.ops[-1].opcode != "ret":
            yield _straightenings(program, block)


def merge_blocks(program: Program) -> Edits:
    """Joins a block to the only one that jumps to it, or lets branches go past an empty one."""
    sources = predecessors(program)
    for block in program.blocks:
        if _is_jump(block.ops[-1]):
            yield _mergers(program, block, sources)


def drop_switch_cases(program: Program) -> Edits:
    for block in program.blocks:
        if block.ops[-1].opcode == "switch":
            for case in range(1, len(block.ops[-1].labels)):
                yield _without_case(program, block, case)


def _is_jump(op: Op) -> bool:
    return op.opcode == "br" and not op.operands


def _return(program: Program) -> Op:
    results = () if program.return_type == VOID else (Value(program.return_type, "%undefined"),)
    return Op("ret", operands=results)


def _as_call(terminator: Op) -> tuple[Op, ...]:
    return (terminator._replace(opcode="call", labels=()),) if terminator.opcode == "invoke" else ()


def _names_funclet(op: Op) -> bool:
    return op.call is not None and any(tag == '"funclet"' for tag, _ in op.call.bundles)


def _isolated(program: Program, block: Block) -> Iterator[Program]:
    *body, last = (op for op in block.ops if not op.traits.leads_block)
    body = [with_call(op, bundles=()) if _names_funclet(op) else op for op in body]
    ending = (last,) if last.opcode == "ret" else (*_as_call(last), _return(program))
    # A slot of the frame is not like a pointer that was passed in.
    used = {value for op in block.ops for value in op.uses}
    entry = program.blocks[0]
    slots = [op for op in entry.ops if op.opcode == "alloca" and op.result in used]
    kept = (*slots * (block is not entry), *body, *ending)
    yield tidy(replace(program, blocks=(Block(block.label, kept),)))


def _unwound(program: Program, block: Block) -> Iterator[Program]:
    """Has an `invoke` jump to its handler, which is then an ordinary block."""
    pad = block.ops[-1].labels[1]
    blocks = dict(program.blocks)
    has_landingpad = any(op.opcode == "landingpad" for op in blocks[pad])
    if not has_landingpad or predecessors(program)[pad] != [block.label]:
        return
    blocks[block.label] = (*block.ops[:-1], Op("br", labels=(pad,)))
    blocks[pad] = tuple(op for op in blocks[pad] if op.opcode != "landingpad")
    changed = replace(program, blocks=tuple(Block(*item) for item in blocks.items()))
    yield tidy(changed.map_ops(lambda op: _return(program) if op.opcode == "resume" else op))


def _ending(program: Program, block: Block, *ending: Op) -> Program:
    ended = Block(block.label, block.ops[:-1] + ending)
    return tidy(replace(program, blocks=tuple(ended if b is block else b for b in program.blocks)))


def _straightenings(program: Program, block: Block) -> Iterator[Program]:
    last = block.ops[-1]
    call = _as_call(last)
    targets = () if _is_jump(last) else last.labels[:1] if call else last.labels
    for target in dict.fromkeys(targets):
        straight = _ending(program, block, *call, Op("br", labels=(target,), feature=last.feature))
        yield _joined(straight, block.label) or straight
        yield straight
    yield _ending(program, block, *call, _return(program))
    if call:
        yield from _unwound(program, block)


def _without_case(program: Program, block: Block, case: int) -> Iterator[Program]:
    last = block.ops[-1]
    operands, labels = without(last.operands, [case]), without(last.labels, [case])
    yield _ending(program, block, last._replace(operands=operands, labels=labels))


def _mergers(program: Program, block: Block, sources: dict[str, list[str]]) -> Iterator[Program]:
    if joined := _joined(program, block.label):
        yield joined
    target = block.ops[-1].labels[0]
    if len(block.ops) == 1 and sources[block.label] and target != block.label:
        yield _bypassed(program, block.label, target, sources[block.label])


def _joined(program: Program, label: str) -> Program | None:
    """The program with the target of that block's jump appended to it, if nothing else needs it."""
    blocks = dict(program.blocks)
    target = blocks[label][-1].labels[0]
    if predecessors(program)[target] != [label]:
        return None
    moved = blocks.pop(target)
    blocks[label] = blocks[label][:-1] + tuple(op for op in moved if op.opcode != "phi")
    joined = replace(program, blocks=tuple(Block(*item) for item in blocks.items()))
    incoming = {o.result.text: o.operands[0].text for o in moved if o.result and o.opcode == "phi"}
    return joined.substitute(incoming).map_ops(lambda op: _relabelled(op, target, label))


def _relabelled(op: Op, old: str, new: str) -> Op:
    return op._replace(labels=tuple(new if label == old else label for label in op.labels))


def _bypassed(program: Program, empty: str, target: str, sources: list[str]) -> Program:
    def redirect(op: Op) -> Op:
        if op.opcode != "phi":
            return _relabelled(op, empty, target)
        if empty not in op.labels:
            return op
        incoming = dict(zip(op.labels, op.operands, strict=True))
        incoming = dict.fromkeys(sources, incoming[empty]) | incoming
        return op._replace(operands=tuple(incoming.values()), labels=tuple(incoming))

    return tidy(program.map_ops(redirect))
