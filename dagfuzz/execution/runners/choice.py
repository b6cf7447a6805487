"""Which runners there are for some code, and in which order to try them."""

import platform
import re
import shlex
import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from dagfuzz.execution.emulated_cpus import Linux, Machine
from dagfuzz.execution.runners import Runner
from dagfuzz.execution.runners.isolation import Isolation
from dagfuzz.execution.runners.process import ProcessRunner, link_for_linux
from dagfuzz.model.settings import Settings
from dagfuzz.semantics.values import CannotRun

INSTALL_QEMU = "QEMU is not installed (apt-get install qemu-user)"
_SHORTEST_VECTOR = 128
_LENGTHS_TRIED = 3


class Choice(NamedTuple):
    embedded: Sequence[Runner]  # one, or none
    installed: Sequence[Runner]  # one for each length of vector
    host: Sequence[Runner]  # for the instructions that no emulator has
    witnesses: Sequence[Runner]  # all that can say whether a wrong result is the code's
    embedded_suffices: bool = False
    absent: str = ""  # what else could have run the code


def choose(machine: Machine, settings: Settings, promises: str, isolation: Isolation) -> Choice:
    """`promises` is all the text that may bound the length of a vector."""
    cpu, linux = machine.unicorn, machine.linux
    vscales = allowed_vscales(linux, promises)[:_LENGTHS_TRIED]
    suffices = bool(cpu and cpu.suffices_for(settings.cpu, settings.features))
    embedded = []
    if cpu:
        from dagfuzz.execution.runners.embedded import EmbeddedRunner  # it needs the extra

        embedded.append(EmbeddedRunner(cpu, isolation, vscales[0], not suffices))
    if not linux:
        return Choice(embedded, (), (), embedded, suffices)
    qemu = [each for vscale in vscales if (each := _qemu(linux, settings, vscale))]
    host = [ProcessRunner("the host", ())]
    return Choice(
        embedded,
        qemu,
        host * host_runs(linux),
        [*embedded, *qemu, *host * _host_has(linux.host[:2])],
        suffices,
        "" if qemu else INSTALL_QEMU,
    )


def host_runs(linux: Linux) -> bool:
    return _host_has(linux.host)


def _host_has(needs: Sequence[str]) -> bool:
    return bool(needs) and _host_words().issuperset(" ".join(needs).split())


@cache
def _host_words() -> frozenset[str]:
    if platform.system() != "Linux":
        return frozenset()
    flags = re.search(r"^flags\s*:(.*)", Path("/proc/cpuinfo").read_text("utf-8"), re.MULTILINE)
    return frozenset([platform.machine(), *(flags[1].split() if flags else ())])


def _qemu(linux: Linux, settings: Settings, vscale: int) -> ProcessRunner | None:
    bits = vscale * linux.vscale_bits
    _, line, *flags = next(row for row in linux.qemu if re.search(row[0], settings.processor))
    name, *options = shlex.split(line.format(bits=bits, bytes=bits // 8))
    path = shutil.which(name) or shutil.which(f"{name}-static")
    if not path:
        return None
    name += f" with {bits}-bit vectors" * bool(bits)
    link = partial(link_for_linux, flags=int(flags[0], 16) if flags else 0)
    return ProcessRunner(name, (str(Path(path).absolute()), *options), vscale, linux.misrun, link)


def allowed_vscales(linux: Linux | None, promises: str) -> list[int]:
    """Those that the code was not told it would never meet."""
    if not linux or not linux.vscale_bits:
        return [1]
    unit = linux.vscale_bits
    least = [int(bits) for bits in re.findall(r"(?:zvl|vector-bits-min=)(\d+)", promises)]
    most = [int(bits) for bits in re.findall(r"vector-bits-max=(\d+)", promises)]
    for low, high in re.findall(r"vscale_range\((\d+)(?:, *(\d+))?\)", promises):
        least.append(unit * int(low))
        most.append(unit * int(high or low))
    shortest = max([_SHORTEST_VECTOR, *least])
    if shortest > min(filter(None, most), default=shortest) >= _SHORTEST_VECTOR:
        raise CannotRun("code whose options and attributes disagree on the length of a vector")
    longest = min([linux.longest_vector, *filter(None, most)])
    lengths = [bits for n in range(longest.bit_length()) if (bits := shortest << n) <= longest]
    return [bits // unit for bits in lengths or [shortest]]
