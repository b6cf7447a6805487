"""Narrows a profile to the programs and the settings that can be run."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dagfuzz.execution.emulated_cpus import Machine, machine_of
from dagfuzz.execution.runners.choice import host_runs
from dagfuzz.model.profile import Processor, Profile, Unsupported

_REASON = "it cannot be run"
_NOT_COMPUTED = ("ppc_fp128",)  # it is no IEEE format
# Out of range, these give poison.
_POISONOUS = ("strict.fptosi", "strict.fptoui")
_NOT_LINKED = ("pow", "strict.pow")


def runnable(profile: Profile, own: Machine | None = None) -> Profile | None:
    """The profile under `--execute`, or None for a target that no runner has.

    `own` is the machine of a user's runner, which is trusted with every processor.
    """
    machine = own or machine_of(profile.triple)
    if machine is None:
        return None
    return replace(
        profile,
        defined=True,
        types=tuple(t for t in profile.types if t not in (*_NOT_COMPUTED, *machine.avoided)),
        intrinsics=(),
        address_spaces=(),
        processors=tuple(p for p in profile.processors if own or _is_drawn(machine, p)),
        systems=tuple(triple for triple in profile.systems if not own and machine_of(triple)),
        unsupported=(*profile.unsupported, *_gaps(profile, machine, is_users=bool(own))),
    )


def _gaps(profile: Profile, machine: Machine, is_users: bool) -> Iterator[Unsupported]:
    yield Unsupported(_REASON, ("stack-protector", *_POISONOUS, *_NOT_LINKED))
    if machine.thread_offset is None:
        yield Unsupported(_REASON, ("thread-local",))
    elif emulating := tuple(triple for triple in profile.systems if "android" in triple):
        yield Unsupported(_REASON, ("thread-local",), where=emulating)
    vectors = tuple(f"<N x {type_}>" for type_ in (*profile.types, "ptr"))
    readable = machine.platform.va_arg_types
    unread = tuple(each for each in (*profile.types, *vectors) if each not in readable)
    readers = ("va_arg", "variadic-call") if machine.variadics == "va_arg" else ("va_arg",)
    yield Unsupported(_REASON, readers, unread)
    if not machine.names_variadic_vectors:
        yield Unsupported(_REASON, ("variadic-call",), vectors)
    for gap in machine.linux.avoided if machine.linux and not is_users else ():
        yield Unsupported(_REASON, tuple(gap["constructs"]), tuple(gap["types"]))


def _is_drawn(machine: Machine, processor: Processor) -> bool:
    """This only spends a campaign's time well. What is skipped depends on the code alone."""
    linux = machine.linux
    if not linux or not linux.undrawn or (host_runs(linux) and "avx512" in processor.cpu):
        return True
    return not re.search(linux.undrawn, f"{processor.cpu} {processor.features}")
