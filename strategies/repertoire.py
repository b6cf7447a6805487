"""What a profile lets the generator do: its types, and the constructs that work on each."""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from typing import TypeVar, cast

from dagfuzz.formats.syntax.memo import Memo
from dagfuzz.model.profile import Profile, type_family
from dagfuzz.model.types import I1, PTR, Type, vector
from dagfuzz.strategies.construct import CONSTRUCTS, Construct

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)

LANE_TYPES = ("i32", "i8", "i16", "i64", "float", "double", "half", "bfloat", "i1", "ptr", "i128")
_NATIVE_LANES = ("i8", "i16", "i32", "i64", "float", "double", "ptr")
_ODD_LANES = (1, 2, 3, 4, 5, 6, 7, 8, 12)
_MAX_LANES = 64
_TYPES_REMEMBERED = 30_000  # as the budget of a Memo; structures come in any number
_MAX_VECTOR_BITS = 1024
_MAX_SCALABLE_BITS = 256  # for each unit of `vscale`
_MAX_REGISTER_BITS = 512  # with longer scalable registers, accesses may leave their objects
_WIDEST_LANE_BITS = 64  # a scalable vector has at least the lanes of one register of these

# How often a type is drawn, among those of its class. The rest count for one.
_POPULARITY = {
    "i32": 10,
    "i64": 10,
    "i8": 6,
    "i16": 6,
    "i128": 8,
    "i1": 2,
    "ptr": 2,
    "float": 6,
    "double": 6,
    "half": 3,
    "fp128": 2,
}


def _by_type(compute: Callable[[Type], T]) -> Memo[T]:
    """A table that fills itself. Indexing it costs less than calling a cached function."""
    return Memo(cast(Callable[[str], T], compute), _TYPES_REMEMBERED)


class Repertoire:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._gaps = [gap for gap in profile.unsupported if not gap.where]
        self._missing = {t for gap in self._gaps if not gap.constructs for t in gap.types}
        scalars = [*profile.types, *[PTR] * (not profile.defined)]
        self.scalars = tuple(type_ for type_ in scalars if type_ not in self._missing)
        self.word = next(type_ for type_ in self.scalars if type_.is_integer)
        self.lane_types = tuple(
            type_
            for type_ in self.scalars
            if profile.vector_bits and type_ in LANE_TYPES and f"<N x {type_}>" not in self._missing
        )
        self.has_odd_widths = any(t.is_integer and t.bits & t.bits - 1 for t in self.scalars)
        self.has_samesign = profile.llvm_version >= 20
        self._vscale_bits = dict(self._scalable_types())
        self.scalable = tuple(
            type_
            for type_ in self._vscale_bits
            for _ in range(min(_POPULARITY.get(type_.element, 1), 3))
        )
        self.types = self._weighted_types()
        self.bulk = _by_type(self._bulk_of)
        self._types_of: dict[str, tuple[Type, ...]] = {}
        self.open_to = _by_type(self._constructs_for)  # the names of those that accept each
        self._lacking: dict[str, set[str]] = {}  # "" stands for every type
        for gap in self._gaps:
            for name in gap.constructs:
                self._lacking.setdefault(name, set()).update(gap.types or [""])
        self.constructs = {name: c for name, c in CONSTRUCTS.items() if self._is_possible(c)}
        self.features: dict[str, list[Construct]] = {}
        for each in self.constructs.values():
            if profile.features is None or each.feature in profile.features:
                self.features.setdefault(each.feature, []).extend([each] * each.weight)

    def has(self, type_: Type) -> bool:
        """Whether values of this type may be made at all."""
        if not type_.is_vector:
            return type_ in self.scalars
        if type_.is_scalable:
            return type_ in self._vscale_bits
        fits = type_.length <= _MAX_LANES and type_.bits <= _MAX_VECTOR_BITS
        return fits and type_.element in self.lane_types

    def accepts(self, name: str, type_: Type) -> bool:
        """Whether a construct may be used at this type."""
        return name in self.open_to[type_]

    def types_of(self, name: str) -> tuple[Type, ...]:
        """The types of a construct, each as often as it should be drawn."""
        if name not in self._types_of:
            accepted = {type_ for type_ in set(self.types) if self.accepts(name, type_)}
            self._types_of[name] = _shared(tuple(filter(accepted.__contains__, self.types)))
        return self._types_of[name]

    def size_of(self, type_: Type) -> int:
        """The most bytes that a value takes in memory."""
        if type_.is_scalable:
            vscale = _MAX_REGISTER_BITS // self._vscale_bits.get(type_, _WIDEST_LANE_BITS)
            return vscale * type_.length * (type_.element.bits or self.profile.pointer_bits) // 8
        return ((type_.bits or type_.length * self.profile.pointer_bits) + 7) // 8

    def _bulk_of(self, type_: Type) -> int:
        """About how many nodes an operation on this type is legalized into."""
        if type_.fields:
            return sum(self.bulk[field] for field in type_.fields)
        if type_.is_scalable:
            return 3
        if type_.element != type_:
            native = type_.is_vector and type_.element in _NATIVE_LANES
            native = native and self.profile.vector_units != ()
            native = native and 8 * self.size_of(type_) in self.profile.vector_bits
            return 2 if native else type_.length * self.bulk[type_.element]
        if type_.is_float:
            return 1 if type_ in _NATIVE_LANES else 3
        return -(-type_.bits // self.profile.pointer_bits) or 1

    def _constructs_for(self, type_: Type) -> frozenset[str]:
        if not self.has(type_):
            return frozenset()
        families = "", type_family(type_)
        lacking = {name for name, types in self._lacking.items() if not types.isdisjoint(families)}
        return _without(_made_for(type_), _shared(frozenset(lacking)))

    def _lacks(self, construct: Construct) -> bool:
        return any("" in self._lacking.get(n, ()) for n in (construct.name, construct.feature))

    def _is_possible(self, construct: Construct) -> bool:
        if self.profile.defined and not construct.defined:
            return False
        if self._lacks(construct) or (construct.needs and not construct.needs(self.profile)):
            return False
        return not construct.kind or any(
            self.accepts(construct.name, type_) for type_ in self.types
        )

    def _weighted_types(self) -> tuple[Type, ...]:
        scalars = [type_ for type_ in self.scalars for _ in range(_POPULARITY.get(type_, 1))]
        vectors: list[Type] = []
        for lane in self.lane_types:
            bits = 8 if lane == I1 else lane.bits or self.profile.pointer_bits
            whole = [width // bits for width in self.profile.vector_bits if width >= 2 * bits]
            counts = [*whole[:1] * 2, *whole] * min(_POPULARITY.get(lane, 1), 6) + [*_ODD_LANES]
            vectors += filter(self.has, (vector(count, lane) for count in counts))
        # About as many scalars as vectors, however many shapes of vector there are.
        return (*scalars * max(1, round(len(vectors) / len(scalars))), *vectors, *self.scalable)

    def _scalable_types(self) -> Iterator[tuple[Type, int]]:
        """Each with the bits that a register has for each unit of `vscale`."""
        for unit in (each for each in self.profile.scalable_vectors if not each.where):
            least = max(unit.bits // _WIDEST_LANE_BITS, 1)
            for lane in (lane for lane in (*unit.lanes, I1) if lane in self.lane_types):
                for count in (least << doublings for doublings in range(6)):
                    if count * max(lane.bits, 8) <= _MAX_SCALABLE_BITS:
                        yield vector(count, lane, scalable=True), unit.bits


# A campaign has a repertoire for each sort of processor, and most of their tables are alike.
def _shared(table: H) -> H:
    return cast(H, _first_seen(table))


_first_seen = lru_cache(maxsize=512)(lambda table: table)


@lru_cache(maxsize=1024)
def _made_for(type_: Type) -> frozenset[str]:
    asked = (each for each in CONSTRUCTS.values() if each.scalable or not type_.is_scalable)
    return _shared(frozenset(each.name for each in asked if each.kind and each.kind(type_)))


@lru_cache(maxsize=1024)
def _without(names: frozenset[str], lacking: frozenset[str]) -> frozenset[str]:
    """`lacking` has the names of constructs and of whole features."""
    left = (name for name in names - lacking if CONSTRUCTS[name].feature not in lacking)
    return _shared(frozenset(left))


@lru_cache(maxsize=64)
def repertoire_of(profile: Profile) -> Repertoire:
    return Repertoire(profile)
