"""Runs linked code under Unicorn, which has no system calls and sees no memory but its own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import unicorn
from unicorn import ppc_const, x86_const  # noqa: F401  (the package leaves PowerPC's out)

from dagfuzz.execution import harness
from dagfuzz.execution.emulated_cpus import Machine, register_names
from dagfuzz.execution.linker import IMAGE_ADDRESS, PAGE, Linked
from dagfuzz.model.trial import RunFault, Touch
from dagfuzz.model.types import PTR
from dagfuzz.semantics.layout import align_up
from dagfuzz.semantics.scenario import MAX_SHARED
from dagfuzz.semantics.values import CannotRun

MAX_INSTRUCTIONS = 5_000_000
STACK_ADDRESS = 0x600000
STACK_SIZE = 0x20000
# Above the first frame lies room that conventions let a callee use, and then a guard.
_CALLER_AREA = 256
_GUARD = b"\xa5" * 1024
_STACK_TOP = STACK_ADDRESS + STACK_SIZE - len(_GUARD) - _CALLER_AREA
_TRANSLATION_BYTES = 32 << 20
_PATTERN = 0x5AC3_E197_5AC3_E197_5AC3_E197_5AC3_E100  # no address, and no small number

_STRAY = {
    unicorn.UC_MEM_READ_UNMAPPED: ("stray-access", "it reads from"),
    unicorn.UC_MEM_WRITE_UNMAPPED: ("stray-access", "it writes to"),
    unicorn.UC_MEM_WRITE_PROT: ("stray-access", "it writes to the code or constants at"),
    unicorn.UC_MEM_FETCH_UNMAPPED: ("bad-jump", "it jumps to"),
    unicorn.UC_MEM_FETCH_PROT: ("bad-jump", "it jumps to the data at"),
}


class StopEmulation(Exception):
    """Ends a run from inside, with a RunFault."""


class _Registers(NamedTuple):
    names: Sequence[str]
    values: Sequence[tuple[int, int]]  # each register's number, and a value of its own


class Emulator:
    """One processor with one image. Each call starts from the same state."""

    def __init__(self, machine: Machine, image: Linked) -> None:
        assert machine.unicorn
        model = self._model = machine.unicorn
        self._layout, self._image = machine.platform.layout, image
        architecture, modes, processor = model.model
        self._constants = getattr(unicorn, f"{architecture.lower()}_const")
        self._cpu: Any = unicorn.Uc(
            getattr(unicorn, f"UC_ARCH_{architecture}"),
            sum(getattr(unicorn, f"UC_MODE_{mode}") for mode in modes.split()),
        )
        self._cpu.ctl_set_cpu_model(getattr(self._constants, f"UC_CPU_{processor}"))
        self._cpu.ctl_set_tcg_buffer_size(_TRANSLATION_BYTES)
        self._cpu.ctl_set_tlb_mode(unicorn.UC_TLB_VIRTUAL)  # no page tables: an address is itself
        self._on_event: Callable[[], None] = lambda: None
        self._ending: RunFault | CannotRun | None = None
        self._map_memory()
        self._add_hooks()
        for name, value in model.setup.items():
            self._cpu.reg_write(self._register(name), value)
        self._point_at_thread(machine.thread_address)
        if model.boot:
            self._boot(bytes.fromhex(model.boot))
        self._saved, self._scratch = self._fill(model.saved), self._fill(model.scratch)
        self._fresh = self._cpu.context_save()

    def _point_at_thread(self, address: int | None) -> None:
        if address is None or not self._model.thread_pointer:
            return
        self._cpu.reg_write(self._register(self._model.thread_pointer), address)
        if address == self._layout.shared_address + MAX_SHARED:  # x86 reads it from there
            self._cpu.mem_write(address, self._layout.encode(PTR, address))

    def _boot(self, code: bytes) -> None:
        address = IMAGE_ADDRESS - PAGE
        self._cpu.mem_map(address, PAGE)
        self._cpu.mem_write(address, code)
        self._cpu.reg_write(self._register(self._model.stack_pointer), _STACK_TOP)
        self._cpu.emu_start(address, address + len(code))
        self._cpu.mem_unmap(address, PAGE)

    def _register(self, name: str) -> int:
        return int(getattr(self._constants, f"UC_{self._model.model[0]}_REG_{name}"))

    def _fill(self, listed: str) -> _Registers:
        names = register_names(listed)
        numbers = list(map(self._register, names))
        self._cpu.reg_write_batch([(number, _PATTERN + number) for number in numbers])
        return _Registers(names, list(zip(numbers, self._cpu.reg_read_batch(numbers), strict=True)))

    def _map_memory(self) -> None:
        cpu, image = self._cpu, self._image
        end = align_up(IMAGE_ADDRESS + len(image.data), PAGE)
        if end > STACK_ADDRESS - STACK_SIZE:
            raise CannotRun(f"{len(image.data) >> 20} MB of code")
        code = unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC
        cpu.mem_map(IMAGE_ADDRESS, image.writable_from - IMAGE_ADDRESS, code)
        for address, size in (
            (image.writable_from, end - image.writable_from),
            (STACK_ADDRESS, STACK_SIZE),
            (self._layout.mailbox_address, self._layout.mailbox_size + MAX_SHARED + PAGE),
        ):
            cpu.mem_map(address, size, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        cpu.mem_write(IMAGE_ADDRESS, image.data)

    def _add_hooks(self) -> None:
        cpu = self._cpu
        event = self._image.addresses[harness.EVENT] & ~1  # the lowest bit marks Thumb code
        cpu.hook_add(unicorn.UC_HOOK_CODE, self._event, begin=event, end=event)
        cpu.hook_add(unicorn.UC_HOOK_MEM_INVALID, self._stray)
        cpu.hook_add(unicorn.UC_HOOK_INTR, self._exception)
        if self._constants is x86_const:  # these two raise no exception
            for instruction in (x86_const.UC_X86_INS_SYSCALL, x86_const.UC_X86_INS_SYSENTER):
                cpu.hook_add(unicorn.UC_HOOK_INSN, self._system_call, aux1=instruction)

    def _end(self, ending: RunFault | CannotRun) -> None:
        self._ending = self._ending or ending
        self._cpu.emu_stop()

    def _event(self, *_: object) -> None:
        try:
            self._on_event()
        except StopEmulation as stop:
            self._end(stop.args[0])
        self._cpu.reg_write_batch(self._scratch.values)  # as a callee is free to

    def _system_call(self, *_: object) -> None:
        self._end(RunFault("trap", "it makes a system call"))

    def _stray(self, _: object, access: int, address: int, *rest: object) -> bool:
        kind, verb = _STRAY.get(access, ("stray-access", "it accesses"))
        if routine := kind == "bad-jump" and self._image.missing.get(address):
            self._end(CannotRun(f"a call of {routine}, which the runtime lacks"))
        self._end(RunFault(kind, f"{verb} {address:#x}"))
        return False

    def _exception(self, _: object, number: int, __: object) -> None:
        if number in self._model.undefined:
            self._end(CannotRun("an instruction that the embedded emulator lacks"))
        else:
            self._end(RunFault("trap", f"it raises exception {number}, a trap or a system call"))

    def read(self, address: int, size: int) -> bytes:
        try:
            return bytes(self._cpu.mem_read(address, size))
        except unicorn.UcError:
            raise StopEmulation(
                RunFault("stray-access", f"it passes the pointer {address:#x}")
            ) from None

    def write(self, address: int, data: bytes) -> None:
        if address >= self._image.writable_from:
            self._cpu.mem_write(address, data)

    @contextmanager
    def watching(self, watched: Sequence[Touch], log: Callable[[Touch], None]) -> Iterator[None]:
        """Logs the accesses near some others. It is slow, so it looks no further than it must."""

        def touched(_: object, access: int, address: int, size: int, *rest: object) -> None:
            log(Touch("store" if access == unicorn.UC_MEM_WRITE else "load", address, size))

        if not watched:
            yield
            return
        low = min(touch.address for touch in watched) - 64
        high = max(touch.address + touch.size for touch in watched)
        accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        hook = self._cpu.hook_add(accesses, touched, begin=low, end=high)
        try:
            yield
        finally:
            self._cpu.hook_del(hook)

    def call(self, name: str, on_event: Callable[[], None]) -> RunFault | None:
        """Calls a function that takes and returns nothing. Raises CannotRun to give up."""
        cpu, model, addresses = self._cpu, self._model, self._image.addresses
        self._on_event, self._ending = on_event, None
        self._enter(addresses[name], addresses[harness.DONE])
        done = addresses[harness.DONE] & ~1
        try:
            cpu.emu_start(addresses[name], done, count=MAX_INSTRUCTIONS)
        except unicorn.UcError as error:
            is_missing = error.errno == unicorn.UC_ERR_INSN_INVALID
            lacking = CannotRun("an instruction that the embedded emulator lacks")
            self._end(lacking if is_missing else RunFault("trap", str(error).partition(" (")[0]))
        if isinstance(self._ending, CannotRun):
            raise self._ending
        if not self._ending and cpu.reg_read(self._register(model.program_counter)) != done:
            return RunFault(
                "endless", f"it is still running after {MAX_INSTRUCTIONS:,} instructions"
            )
        return self._ending or self._damage()

    def _enter(self, entry: int, return_address: int) -> None:
        cpu, model, layout = self._cpu, self._model, self._layout
        cpu.context_restore(self._fresh)
        cpu.mem_write(STACK_ADDRESS, _GUARD * (STACK_SIZE // len(_GUARD)))
        registers: Mapping[str, int] = {model.link: return_address, model.entry: entry}
        stack = _STACK_TOP
        if not model.link:
            stack -= layout.pointer_bits // 8
            cpu.mem_write(stack, return_address.to_bytes(_STACK_TOP - stack, layout.byte_order))
        for name, value in {**registers, model.stack_pointer: stack}.items():
            if name:
                cpu.reg_write(self._register(name), value)

    def _damage(self) -> RunFault | None:
        """What a function that has returned failed to leave as it found it."""
        cpu = self._cpu
        moved = cpu.reg_read(self._register(self._model.stack_pointer)) - _STACK_TOP
        if moved:
            return RunFault("stack-pointer", f"it leaves the stack pointer {moved:+} bytes off")
        now = cpu.reg_read_batch([number for number, _ in self._saved.values])
        for name, (_, before), after in zip(*self._saved, now, strict=True):
            if before != after:
                return RunFault("saved-register", f"it changes the callee-saved register {name}")
        if self.read(_STACK_TOP + _CALLER_AREA, len(_GUARD)) != _GUARD:
            return RunFault("stray-access", "it writes into the frames of its callers")
        return None
