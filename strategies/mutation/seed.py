"""One function of a user's module, with the entities that it needs."""

from dataclasses import replace
from typing import NamedTuple, Self

from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_module
from dagfuzz.formats.ir_reader import ModuleReader, Statement
from dagfuzz.llvm.tagging import tag_accesses
from dagfuzz.model.program import Entity, Program

MAX_OPERATIONS = 2000
MAX_CHARACTERS = 1 << 20


class SeedFunction(NamedTuple):
    """Mutation changes only the program. Its declarations, types and metadata stay as written."""

    program: Program
    context: tuple[Entity, ...] = ()

    @classmethod
    def cut_from(cls, module: ModuleReader, function: Statement) -> Self:
        """Raises InputError for one that cannot be a seed."""
        text = module.cut_out([function], stubs=False)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"with what it needs, it is longer than {MAX_CHARACTERS >> 20} MB")
        program = module.function(function)
        if program is None:
            raise InputError("its signature or its control flow cannot be read")
        if program.size > MAX_OPERATIONS:
            raise InputError(f"it has more than {MAX_OPERATIONS:,} instructions")
        others = (each for each in ModuleReader(text).statements if each.name != function.name)
        return cls(program, tuple(each.entity for each in others))

    @property
    def names(self) -> set[str]:
        """The symbols and types that its module has taken."""
        return {f"@{self.program.name}", *(entity.name for entity in self.context)}

    def without_subtarget(self) -> Self:
        """For another back end than the one that it was written for."""
        chosen = ('"target-cpu"', '"target-features"', '"tune-cpu"')
        attributes = tuple(each for each in self.program.attributes if not each.startswith(chosen))
        context = tuple(each for each in self.context if each.keyword != "target")
        return type(self)(replace(self.program, attributes=attributes), context)

    def text(self) -> str:
        """A module in which the oracles can tell each access from the others."""
        program = self.program
        # An error slot cannot be cast, so its accesses go without tags.
        has_slot = any("swifterror" in words for _, words in program.parameters) or any(
            "swifterror" in op.modifier for op in program.ops()
        )
        return print_module([*self.context, program if has_slot else tag_accesses(program)])
