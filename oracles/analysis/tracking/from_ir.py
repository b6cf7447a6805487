"""Holds machine code to the IR, which is all that can be done when the compiler prints no DAG.

The passes before selection delete dead blocks, and merge or copy the others. They never merge two
effects of the entry block. So that block's calls are counted, and any other effect need only be
somewhere in the function, if its own block is.
"""

import re
from collections import Counter

from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction, MachineInstruction
from dagfuzz.model.source import Source, SourceEffect
from dagfuzz.oracles.analysis.instruction_kinds import fits, is_call
from dagfuzz.oracles.analysis.machine_locations import locations_in, symbols_in
from dagfuzz.oracles.analysis.tracking.accesses import Tag, is_ordered, overlap, tag_of
from dagfuzz.oracles.analysis.tracking.history import Change, Effect, EffectKind, History
from dagfuzz.oracles.analysis.tracking.stage import Piece, Stage
from dagfuzz.oracles.oracle import MACHINE_CODE

# A back end may do the work of these in place.
_LIBRARY = re.compile(
    r"@(?:__)?(?:(?:mem|str|stp)[a-z]+|bcmp|(?:sqrt|fabs|copysign|f(?:min|max)\w*|a?(?:sin|cos|tan)h?"
    r"|atan2|floor|ceil|trunc|round|rint|nearbyint|log2?|log10|exp2?|exp10|ldexp|pow)[fl]?)"
    r"(?:_chk|_finite)?"
)
_ATOMIC_LIBCALLS = "@__atomic_", "@__sync_"  # an IR pass makes these
_WORD = re.compile(r"[-\w$]+(?:\.[-\w$]+)*")


def follow_from_ir(
    source: Source, machine: MachineFunction, facts: TargetFacts, accesses: bool
) -> list[History]:
    """A history of two stages for each block of the IR that has effects."""
    if not any(source.blocks.values()):
        return []
    index = _CodeIndex(source, machine, facts)
    labels = {block.label for block in machine.blocks}
    return [
        index.history(written, entry=number == 0, present=number == 0 or label in labels)
        for number, (label, effects) in enumerate(source.blocks.items())
        if (written := [each for each in effects if accesses or not each.memory])
    ]


def _name(effect: SourceEffect) -> Tag | str:
    """What an effect is looked up by."""
    return tag_of(effect.memory) if effect.memory else effect.callee or effect.kind


def _address(effect: SourceEffect) -> object:
    return effect.memory and (effect.place, effect.memory.loads, effect.memory.stores)


class _CodeIndex:
    def __init__(self, source: Source, machine: MachineFunction, facts: TargetFacts) -> None:
        self.facts = facts
        self.code = locations_in(machine.blocks)
        effects = [each for block in source.blocks.values() for each in block]
        self.written = Counter(map(_name, effects))
        self.addresses = Counter(map(_address, effects))
        self.found: dict[Tag | str, list[Piece]] = {}
        self.calls = 0
        self.words: set[str] = set()
        self.has_stray_access = self.has_libcall = False
        for at, location in enumerate(self.code):
            self._note(str(at), location.instruction)
        self.are_atomics_stripped = facts.may_strip_atomics and not any(
            memory.ordering for location in self.code for memory in location.instruction.memory
        )
        callees = [each.callee for each in effects if each.kind == "call"]
        self.has_stray_call = self._has_stray_call(callees)
        # What follows an inlined call is gone too, if the callee does not return.
        self.has_inlined_call = facts.inlines_calls and any(
            callee in source.defined and not self._names(callee) for callee in callees
        )
        # A pass may give an access the pointer of another with its address, and so that one's tag.
        self.retagged = {
            _address(each) for each in effects if each.memory and _name(each) not in self.found
        }
        self.hiding = Counter(
            _address(each)
            for each in effects
            if each.memory and (_name(each) not in self.found or self.written[_name(each)] > 1)
        )

    def _note(self, site: str, instruction: MachineInstruction) -> None:
        for memory in instruction.memory:
            self.found.setdefault(tag_of(memory), []).append(Piece(site, memory))
            self.has_stray_access |= is_ordered(memory) and (
                not memory.base or tag_of(memory) not in self.written
            )
        if instruction.opcode.startswith("INLINEASM"):
            if "[sideeffect]" in instruction.text:
                self.found.setdefault("asm", []).append(Piece(site))
            return
        symbols = symbols_in(instruction)
        for symbol in filter(None, symbols):
            self.has_libcall |= symbol[0] != "@" or symbol.startswith(_ATOMIC_LIBCALLS)
            self.words.update(_WORD.findall(symbol))
        if is_call(instruction, self.facts):
            self.calls += 1
            self.found.setdefault(symbols[0] if symbols else "call", []).append(Piece(site))

    def _names(self, callee: str) -> bool:
        """Whether the code mentions a callee, perhaps with a prefix of its object format."""
        return all(word in self.words for word in _WORD.findall(callee)[-1:])

    def _has_stray_call(self, callees: list[str]) -> bool:
        """Whether a call goes where none of the IR did: to a thunk, or through a constant pool."""
        others = sum(
            len(pieces)
            for name, pieces in self.found.items()
            if isinstance(name, str)
            and (name == "call" or (name[:1] == "@" and name not in callees))
        )
        return others > sum(callee not in self.found and self._names(callee) for callee in callees)

    def history(self, written: list[SourceEffect], entry: bool, present: bool) -> History:
        ir = Stage("IR", self.facts, lines=[each.text for each in written])
        code = Stage(MACHINE_CODE, self.facts, ir, code=self.code)
        history = History(None, [ir, code])
        here = Counter(map(_name, written))
        seen: Counter[Tag | str] = Counter()
        calls = 0
        for index, each in enumerate(written):
            if each.memory and self.are_atomics_stripped:
                each = each._replace(memory=each.memory._replace(ordering=""))
            effect, name = _effect(index, each, self.facts), _name(each)
            history.effects.append(effect)
            history.before.append((1 << index) - 1)
            ir.pieces[index] = [Piece(effect.site, each.memory)]
            seen[name] += 1
            calls += effect.kind == "call" and effect.required
            found = self.found.get(name, []) if not each.memory or each.memory.base else []
            if each.memory and found and self._is_its_own(each, found):
                code.pieces[index] = found
                if self._is_torn(each.memory, found):
                    history.changes.append(Change("split", index, code, (*code.sites_of(index),)))
                    history.ambiguous[index] = "is split in the machine code"
            elif (
                effect.ordered
                and name != "call"
                and len(found) == here[name] == self.written[name]
                and _address(each) not in self.retagged
            ):
                code.pieces[index] = [found[seen[name] - 1]]
            elif present and self._is_gone(each, seen[name] if entry else 1, calls if entry else 1):
                history.changes.append(Change("gone", index, code))
            elif found or effect.required:
                history.ambiguous[index] = "cannot be told apart in the machine code"
        return history

    def _is_its_own(self, effect: SourceEffect, found: list[Piece]) -> bool:
        memory = effect.memory
        assert memory
        if self.hiding[_address(effect)]:
            return False
        parts = [part for _, part in found if part]
        size = sum(part.size or 0 for part in parts)
        is_no_larger = len(parts) == 1 or size <= (memory.size or 0)
        return is_no_larger and all(overlap(part, memory) for part in parts)

    def _is_torn(self, whole: MemoryOperand, found: list[Piece]) -> bool:
        """An atomic store, of which only smaller plain ones are left. A loop starts with a load."""
        has_excuse = self.facts.may_strip_atomics or self.has_stray_access or self.has_libcall
        if not whole.ordering or whole.loads or has_excuse:
            return False
        return all(
            part and not part.ordering and 0 < (part.size or 0) < (whole.size or 0)
            for _, part in found
        )

    def _is_gone(self, effect: SourceEffect, alike: int, calls: int) -> bool:
        """Whether the code has too few of an effect that is the `alike`-th of its name."""
        found = len(self.found.get(_name(effect), ()))
        if _may_go(effect, self.facts) or self.has_inlined_call:
            return False
        if effect.memory:
            plain_volatile = effect.memory.volatile and not effect.memory.ordering
            shared = self.addresses[_address(effect)] > 1
            hidden = shared or not effect.memory.base or self.has_stray_access or self.has_libcall
            return plain_volatile and not found and not hidden
        if effect.kind == "asm":
            return found < alike
        return self.calls < calls or not (self._names(effect.callee) or self.has_stray_call)


def _may_go(effect: SourceEffect, facts: TargetFacts) -> bool:
    callee = effect.callee
    return effect.may_go or bool(
        callee and (_LIBRARY.fullmatch(callee) or fits(facts.elided, callee))
    )


def _effect(index: int, written: SourceEffect, facts: TargetFacts) -> Effect:
    memory = written.memory
    if memory is None:
        certain = not _may_go(written, facts)
        kind: EffectKind = "asm" if written.kind == "asm" else "call"
        return Effect(kind, str(index), index, certain, certain, name=written.callee)
    ordered = is_ordered(memory)
    effect = Effect("access", str(index), index, ordered, ordered, memory, written.place)
    if written.may_alias and written.place:
        effect.open_root = written.place.root
    return effect
