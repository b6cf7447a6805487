"""A Theme: the few types, constructs and habits that one program keeps to.

Deep bugs need several operations of one kind on the same values. Programs that draw from
everything at every step almost never have that.
"""

from collections.abc import Sequence
from typing import TypeVar

from dagfuzz.model.types import VOID, Type, shaped_like, vector
from dagfuzz.strategies.construct import Construct
from dagfuzz.strategies.recipe import LARGE, THEME_BYTES, Recipe, dice
from dagfuzz.strategies.repertoire import Repertoire

T = TypeVar("T")

STRICT = "strict-float"
# A `strictfp` function may hold no other kind of floating-point operation.
RELAXED = frozenset({"float", "float-cast", "float-atomic", "math"})
_SCALABLE = frozenset({"scalable", "vector-predication"})
_JUNCTIONS = ("branch", "loop")
_BULK_WHEN_LARGE = 3
_ENTRIES_PER_FEATURE = 4


class Theme:
    def __init__(self, recipe: Recipe, repertoire: Repertoire) -> None:
        self._roll = roll = dice(recipe.theme.ljust(THEME_BYTES, b"\0"))
        self._repertoire = repertoire
        features = [name for name in recipe.features if name in repertoire.features]
        self.strict = STRICT in features
        self.call_attributes = ("strictfp",) * self.strict
        if self.strict:
            features = [name for name in features if name not in RELAXED]
        self.features = features or list(repertoire.features)[:1]
        self.buffers = (1, 2, 2, 3)[roll() % 4]  # how many objects its accesses share
        self.neighbours = (1, 1, 2, 4)[roll() % 4]  # and how many cells of each
        self.offset = (16, 64, 32, 64)[roll() % 4]  # of the first cell
        self.slots = (2, 1, 2, 4)[roll() % 4]  # how many values of each type stay in reach
        # Chances in 256. They make its DAG deep or wide, and tie it more or less to the chain.
        self.loads = (0, 24, 96, 224)[roll() % 4]  # that an operand comes straight from memory
        self.fan_out = (0, 0, 0, 208)[roll() % 4]  # that it is the one hub value of its type
        self.write_back = (0, 0, 96, 160)[roll() % 4]  # that a result goes to a shared cell
        self.habit = roll()  # for choices that a front end makes once for a whole function
        self._is_large = LARGE in recipe.features
        self.types = self._palette()
        self.menu = [entry for name in self.features for entry in self._entries(name)]
        # How a large program leaves a block that is full.
        self.junctions = [
            entry
            for name in _JUNCTIONS
            if self._is_large and self.menu and name in repertoire.features
            for entry in self._entries(name)
        ]

    def _pick(self, choices: Sequence[T]) -> T:
        return choices[(self._roll() + 256 * self._roll()) % len(choices)]

    def _pick_type(self, choices: Sequence[Type]) -> Type:
        type_ = self._pick(choices)
        if self._is_unfit(type_):
            return self._pick([each for each in choices if not self._is_unfit(each)] or choices)
        return type_

    def _is_unfit(self, type_: Type) -> bool:
        """For a large program. Hundreds of operations that are each split show nothing new.

        A store of an odd width leaves bits undefined, and sooner or later a branch would read them.
        """
        is_padded = self._repertoire.profile.defined and type_.element.bits % 8 != 0
        return self._is_large and (is_padded or self._repertoire.bulk[type_] > _BULK_WHEN_LARGE)

    def _palette(self) -> list[Type]:
        wants_scalable = not _SCALABLE.isdisjoint(self.features) and self.habit % 4 < 3
        first = self._repertoire.scalable if wants_scalable else ()
        types = [self._pick_type(first or self._repertoire.types)]
        for _ in range((0, 0, 1, 1, 1, 2, 2, 3)[self._roll() % 8]):
            relative = self._relative(types[0])
            related = self._roll() % 4 and self._repertoire.has(relative)
            related = related and not self._is_unfit(relative)
            types.append(relative if related else self._pick_type(self._repertoire.types))
        return types

    def _relative(self, type_: Type) -> Type:
        """A type that casts, shuffles or lane moves connect with this one."""
        if not type_.is_vector:
            return self._pick(self._repertoire.scalars)
        match self._roll() % 4:
            case 0:
                return type_.element
            case 1:
                length = max(1, type_.length * self._pick((1, 4)) // 2)
                return vector(length, type_.element, type_.is_scalable)
        return shaped_like(type_, self._pick(self._repertoire.lane_types))

    def _entries(self, feature: str) -> list[tuple[Construct, list[Type]]]:
        """A few constructs of a feature, with their types. The palette grows if none fits."""
        open_to = self._repertoire.open_to
        entries = []
        count = (4, 4, 2, 1)[self._roll() % 4]
        for _ in range(count):
            construct = self._pick(self._repertoire.features[feature])
            name = construct.name
            types = [t for t in self.types if name in open_to[t]] if construct.kind else [VOID]
            if not types:
                types = [self._pick_type(self._repertoire.types_of(name))]
                self.types += types
            entries.append((construct, types))
        return entries * (_ENTRIES_PER_FEATURE // count)
