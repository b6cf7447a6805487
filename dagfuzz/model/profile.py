"""A Profile: what one target accepts, as data."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dagfuzz.model.settings import AnySettings
from dagfuzz.model.types import VOID, Type

INTEGERS = tuple(Type(f"i{n}") for n in (32, 64, 8, 16, 128, 1, 256, 7, 24, 33, 48, 65, 96))
PORTABLE_FLOATS = tuple(map(Type, ("float", "double", "half", "bfloat", "fp128")))
MEMORY_EFFECTS = ("none", "read", "write", "readwrite")


class Immediate(NamedTuple):
    """An argument that must be a constant from `low` to `high`, both included."""

    type: Type
    low: int
    high: int


class Intrinsic(NamedTuple):
    """One of the target's own intrinsics."""

    name: str  # "llvm.toy.out"
    result: Type = VOID
    arguments: tuple[Type | Immediate, ...] = ()
    memory: str = "readwrite"  # one of MEMORY_EFFECTS; all but "none" put it on the chain
    where: tuple[str, ...] = ()  # the processors that have it; all of them if empty


class ScalableVectors(NamedTuple):
    """Vectors whose length is a multiple of `vscale`, as SVE and RVV have."""

    lanes: tuple[Type, ...]  # besides `i1`
    bits: int  # of a register, for each unit of `vscale`
    vector_predication: bool = False  # whether the back end selects the `llvm.vp` intrinsics
    where: tuple[str, ...] = ()  # the processors that have them; all of them if empty


class Processor(NamedTuple):
    """A CPU and features that go together."""

    cpu: str = ""
    features: str = ""
    abi: str = ""


class Constraint(NamedTuple):
    """An inline asm constraint for a register, and the types that fit in it."""

    code: str  # "r", "{eax}"
    types: tuple[Type, ...]


class Unsupported(NamedTuple):
    """A gap: constructs that are not generated, and refusals that are not findings."""

    reason: str
    constructs: tuple[str, ...] = ()  # names of constructs or features; all of them if empty
    types: tuple[str, ...] = ()  # as `type_family` spells them; all of them if empty
    where: tuple[str, ...] = ()  # any of the `conditions` of a setting; everywhere if empty
    unless: tuple[str, ...] = ()  # conditions under which the back end has them after all
    says: tuple[str, ...] = ()  # the back end's own words, whichever program draws them


class Linking(NamedTuple):
    """How code gets to a user's `--runner`. See docs/runners.md."""

    linker: str = ""  # a command, with "{objects}", "{output}" and perhaps "{address}"
    address: int = 0x700000  # of the section `.dagfuzz`
    script_bytes: int = 2 << 20  # the most that the inputs of one run may take
    seconds: int = 10  # for which the runner may print nothing
    saved: tuple[str, ...] = ()  # callee-saved registers, as inline asm names them
    scratch: tuple[str, ...] = ()


NO_LINKING = Linking()


def type_family(type_: Type) -> str:
    """The grain at which support is recorded: a scalar type, or every vector of one."""
    return f"<N x {type_.element}>" if type_.is_vector else type_


@dataclass(frozen=True)
class Profile:
    """The types, operations, conventions, CPUs and intrinsics of one target.

    In each list the first item is the plainest, which is where shrinking ends.
    """

    name: str
    triple: str
    pointer_bits: int = 64
    types: tuple[Type, ...] = (*INTEGERS, *PORTABLE_FLOATS)  # scalars; `ptr` is always there
    vector_bits: tuple[int, ...] = (128, 64, 256)  # the favoured widths; no vectors if empty
    features: tuple[str, ...] | None = None  # the generator features to use; all of them if None
    conventions: tuple[str, ...] = ()  # besides the default
    max_arguments: int = 24
    intrinsics: tuple[Intrinsic, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    flag_outputs: tuple[str, ...] = ()  # asm outputs that read the flags: "{@ccz}"
    clobbers: tuple[str, ...] = ()  # registers that asm may clobber, the flags first: "eax"
    address_spaces: tuple[int, ...] = ()  # besides 0
    stack_space: int = 0  # the address space of `alloca`
    code_space: int = 0  # the address space of functions
    processors: tuple[Processor, ...] = ()
    systems: tuple[str, ...] = ()  # other triples of the same back end
    relocation_models: tuple[str, ...] = ()
    code_models: tuple[str, ...] = ()
    schedulers: tuple[str, ...] = ()
    selectors: tuple[str, ...] = ()  # those besides SelectionDAG that a default run gives time to
    unsupported: tuple[Unsupported, ...] = ()
    runner: Linking = NO_LINKING
    defined: bool = False  # only programs that end, and whose behaviour is fully defined
    vector_units: tuple[str, ...] | None = None  # the processors that have one; all if None
    scalable_vectors: tuple[ScalableVectors, ...] = ()
    funclets: tuple[str, ...] | None = ()  # the systems whose exceptions use them; all if None
    llvm_version: int = 19  # of the oldest LLVM that must read the programs
    nodes: tuple[tuple[str, str], ...] = ()  # what its own nodes mean: see docs/nodes.md
    _narrowed: dict[object, "Profile"] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __hash__(self) -> int:
        # The generator looks its tables up by profile for every program, so this must be cheap.
        return hash((self.name, self.triple, len(self.unsupported), len(self.intrinsics)))

    def under(self, settings: AnySettings) -> "Profile":
        """This profile with every `where` decided for one system and processor."""
        words = settings.conditions
        if words not in self._narrowed:
            intrinsics = tuple(
                intrinsic._replace(where=())
                for intrinsic in self.intrinsics
                if not intrinsic.where or words.intersection(intrinsic.where)
            )
            gaps = tuple(
                gap._replace(where=(), unless=())
                for gap in self.unsupported
                if (not gap.where or words.intersection(gap.where)) and words.isdisjoint(gap.unless)
            )
            units = self.vector_units
            units = None if units is None or words.intersection(units) else ()
            scalable = tuple(
                each._replace(where=())
                for each in self.scalable_vectors
                if not each.where or words.intersection(each.where)
            )
            funclets = None if self.funclets is None or words.intersection(self.funclets) else ()
            decided = replace(
                self,
                intrinsics=intrinsics,
                unsupported=gaps,
                vector_units=units,
                scalable_vectors=scalable,
                funclets=funclets,
            )
            # Settings that decide alike share one profile, and so the generator's tables.
            alike = intrinsics, gaps, units, scalable, funclets
            self._narrowed[words] = self._narrowed.setdefault(alike, decided)
        return self._narrowed[words]
