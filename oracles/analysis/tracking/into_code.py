"""Follows effects from a block's schedule into its machine code."""

from functools import cached_property

from dagfuzz.oracles.analysis.emission import Emission
from dagfuzz.oracles.analysis.instruction_kinds import is_call
from dagfuzz.oracles.analysis.machine_locations import symbols_in
from dagfuzz.oracles.analysis.tracking.accesses import Tag, tag_of
from dagfuzz.oracles.analysis.tracking.history import Change, History
from dagfuzz.oracles.analysis.tracking.stage import Piece, Stage
from dagfuzz.oracles.oracle import MACHINE_CODE


class IntoCode:
    def __init__(self, history: History, emission: Emission) -> None:
        self.history, self.emission, self.schedule = history, emission, history.stages[-1]
        self.stage = Stage(MACHINE_CODE, self.schedule.target, self.schedule, code=emission.code)
        self.position = {node.name: at for at, node in enumerate(emission.nodes)}

    def follow(self) -> None:
        paired, position = self.emission.paired, self.position
        for index, old in self.schedule.pieces.items():
            unpaired = [site for site, _ in old if position[site] not in paired]
            if not unpaired:
                self.stage.pieces[index] = [Piece(str(paired[position[s]]), m) for s, m in old]
            elif index not in self.history.unchained:
                self._follow_unpaired(index, position[unpaired[0]])
        self.history.stages.append(self.stage)

    def _follow_unpaired(self, index: int, at: int) -> None:
        """Its sort of node has more instructions or fewer: it is a pseudo, or this is a mistake."""
        history, stage, emission = self.history, self.stage, self.emission
        effect, node = history.effects[index], emission.nodes[at]
        nodes, instructions = emission.unpaired.get(at, ([], []))
        # Any other node may be a pseudo that becomes mere copies, or nothing.
        is_real = bool(node.memory) or effect.kind in ("call", "asm")
        extra = len(instructions) - len(nodes) if is_real else 0
        if extra > 0 and effect.is_single and self._has_copy(instructions):
            history.changes.append(Change("repeated", index, stage, (*map(str, instructions[:2]),)))
        elif extra < 0 and effect.required and not emission.surplus:
            history.changes.append(Change("gone", index, stage))
        elif effect.kind == "call" and at in self._expanded_calls:
            stage.pieces[index] = [Piece(str(self._expanded_calls[at]))]
        elif effect.memory and (pieces := self._tagged.get(tag_of(effect.memory))):
            stage.pieces[index] = pieces
        else:
            opcode = emission.opcodes.get(at, node.opcode)
            history.ambiguous[index] = f"is not one {opcode} in the machine code"

    def _has_copy(self, alike: list[int]) -> bool:
        """Whether one of these repeats another, in a block with no expansion and no FastISel."""
        emission = self.emission
        instructions = [emission.instructions[at] for at in alike]
        if emission.surplus != {instructions[0].opcode} or self._has_vanished_pseudo:
            return False
        return len({tuple(symbols_in(each)) for each in instructions}) < len(alike)

    @cached_property
    def _has_vanished_pseudo(self) -> bool:
        """Whether some pseudo with a chain is gone, which may have become any instruction."""
        unpaired, chained = self.emission.unpaired, self.schedule.chained_names
        fewer = (at for at, (nodes, code) in unpaired.items() if len(code) < len(nodes))
        return any(self.emission.nodes[at].name in chained for at in fewer)

    @cached_property
    def _tagged(self) -> dict[Tag, list[Piece]]:
        """The instructions with each tag that only one access has."""
        pieces: dict[Tag, list[Piece]] = {}
        for at, instruction in enumerate(self.emission.instructions):
            for memory in instruction.memory:
                if len(self.history.owners.get(tag_of(memory), ())) == 1:
                    pieces.setdefault(tag_of(memory), []).append(Piece(str(at), memory))
        return pieces

    @cached_property
    def _expanded_calls(self) -> dict[int, int]:
        """The calls that are left over on both sides, in order, if there are as many."""
        paired, facts = self.emission.paired, self.stage.target
        calls = (at for at, effect in enumerate(self.history.effects) if effect.kind == "call")
        nodes = sorted({self.position[s] for s in self.schedule.sites_of(*calls)} - paired.keys())
        code = enumerate(self.emission.instructions)
        left = sorted({at for at, each in code if is_call(each, facts)} - set(paired.values()))
        return dict(zip(nodes, left, strict=True)) if len(nodes) == len(left) else {}
