"""The choices of the step that is running: its dice, and the types that are open to it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from dagfuzz.model.types import I16, I32, Type, integer, shaped_like
from dagfuzz.strategies.function import Function
from dagfuzz.strategies.recipe import dice
from dagfuzz.strategies.repertoire import Repertoire
from dagfuzz.strategies.theme import Theme

T = TypeVar("T")


class Chooser(Function):
    def __init__(self, repertoire: Repertoire, theme: Theme) -> None:
        super().__init__()
        self.repertoire = repertoire
        self.profile = repertoire.profile
        self.defined = self.profile.defined
        self.word = repertoire.word
        self.c_int = I16 if self.profile.pointer_bits == 16 else I32
        self.c_long = integer(max(self.profile.pointer_bits, 32))
        self.theme = theme
        self.roll = dice(b"")
        self.construct = ""  # the name of the one that is being built
        self._slot = 0  # where its result goes

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.roll() % len(choices)]

    def one_in(self, count: int) -> bool:
        return self.roll() % count == count - 1

    def uses(self, name: str) -> bool:
        """Whether a construct is in this program's swarm, and so may colour other constructs."""
        construct = self.repertoire.constructs.get(name)
        return construct is not None and construct.feature in self.theme.features

    def accepts(self, type_: Type, name: str = "") -> bool:
        return (name or self.construct) in self.repertoire.open_to[type_]

    def type_for(self, name: str = "") -> Type:
        """A type that a construct accepts, from the theme if it has one."""
        name, open_to = name or self.construct, self.repertoire.open_to
        fitting = [type_ for type_ in self.theme.types if name in open_to[type_]]
        return self.pick(fitting or self.repertoire.types_of(name) or [self.word])

    def counterpart(self, type_: Type, fits: Callable[[Type], bool], name: str = "") -> Type | None:
        """A type with the same lanes, whose element `fits`, and which a construct accepts."""
        themed = [other.element for other in self.theme.types] if self.roll() % 4 else []
        for elements in (themed, self.repertoire.scalars):
            shaped = [shaped_like(type_, element) for element in elements if fits(element)]
            if accepted := [other for other in shaped if self.accepts(other, name)]:
                return self.pick(accepted)
        return None

    def has_room(self) -> bool:
        return len(self.parameters) < self.profile.max_arguments
