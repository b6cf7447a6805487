"""Narrows a profile to the programs and the settings that can be run."""

import re
from dataclasses import replace

from dagfuzz.execution.emulated_cpus import Machine, machine_of
from dagfuzz.execution.runners.choice import host_runs
from dagfuzz.model.profile import Processor, Profile, Unsupported

_REASON = "it cannot be run"
# The runtime cannot round to the one, and the other is no IEEE format.
_NOT_COMPUTED = ("bfloat", "ppc_fp128")
# Out of range, these give poison.
_POISONOUS = ("strict.fptosi", "strict.fptoui")
# It has no routine for these either, where they are not instructions.
_NOT_LINKED = tuple(
    f"{prefix}{name}"
    for prefix in ("", "round.", "strict.")
    for name in ("rint", "nearbyint", "roundeven", "lrint", "lround", "pow")
)


def runnable(profile: Profile) -> Profile | None:
    """The profile under `--execute`, or None for a target that no runner has."""
    machine = machine_of(profile.triple)
    if machine is None:
        return None
    families = [*profile.types, *(f"<N x {type_}>" for type_ in profile.types)]
    unread = tuple(each for each in families if each not in machine.platform.va_arg_types)
    readers = ("va_arg", "variadic-call") if machine.variadics == "va_arg" else ("va_arg",)
    return replace(
        profile,
        defined=True,
        types=tuple(t for t in profile.types if t not in (*_NOT_COMPUTED, *machine.avoided)),
        intrinsics=(),
        address_spaces=(),
        processors=tuple(p for p in profile.processors if _is_drawn(machine, p)),
        systems=tuple(triple for triple in profile.systems if machine_of(triple)),
        unsupported=(
            *profile.unsupported,
            Unsupported(_REASON, ("thread-local", "stack-protector", *_POISONOUS, *_NOT_LINKED)),
            Unsupported(_REASON, readers, unread),
        ),
    )


def _is_drawn(machine: Machine, processor: Processor) -> bool:
    """This only spends a campaign's time well. What is skipped depends on the code alone."""
    linux = machine.linux
    if not linux or not linux.undrawn or (host_runs(linux) and "avx512" in processor.cpu):
        return True
    return not re.search(linux.undrawn, f"{processor.cpu} {processor.features}")
