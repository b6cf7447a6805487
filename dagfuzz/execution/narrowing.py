"""Narrows a profile to the programs and the settings that can be run."""

import re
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
    vectors = tuple(f"<N x {type_}>" for type_ in (*profile.types, "ptr"))
    families = [*profile.types, *vectors]
    unread = tuple(each for each in families if each not in machine.platform.va_arg_types)
    readers = ("va_arg", "variadic-call") if machine.variadics == "va_arg" else ("va_arg",)
    misrun = machine.linux.avoided if machine.linux and not own else ()
    emulating_tls = tuple(triple for triple in profile.systems if "android" in triple)
    without_threads = ("thread-local",) * (machine.thread_offset is None)
    return replace(
        profile,
        defined=True,
        types=tuple(t for t in profile.types if t not in (*_NOT_COMPUTED, *machine.avoided)),
        intrinsics=(),
        address_spaces=(),
        processors=tuple(p for p in profile.processors if own or _is_drawn(machine, p)),
        systems=tuple(triple for triple in profile.systems if not own and machine_of(triple)),
        unsupported=(
            *profile.unsupported,
            Unsupported(_REASON, (*without_threads, "stack-protector", *_POISONOUS, *_NOT_LINKED)),
            *[Unsupported(_REASON, ("thread-local",), where=emulating_tls)] * bool(emulating_tls),
            Unsupported(_REASON, readers, unread),
            *(Unsupported(_REASON, tuple(g["constructs"]), tuple(g["types"])) for g in misrun),
            *[Unsupported(_REASON, ("variadic-call",), vectors)]
            * (not machine.names_variadic_vectors),
        ),
    )


def _is_drawn(machine: Machine, processor: Processor) -> bool:
    """This only spends a campaign's time well. What is skipped depends on the code alone."""
    linux = machine.linux
    if not linux or not linux.undrawn or (host_runs(linux) and "avx512" in processor.cpu):
        return True
    return not re.search(linux.undrawn, f"{processor.cpu} {processor.features}")
