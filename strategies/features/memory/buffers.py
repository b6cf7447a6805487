"""Where memory is: computed addresses, the stack, globals, threads and other address spaces."""

from dagfuzz.model.program import Access, Value
from dagfuzz.model.types import I1, I8, I16, I32, PTR, VOID, Type, array, pointer
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import anything, construct, constructs
from dagfuzz.strategies.features.calls.intrinsic import intrinsic
from dagfuzz.strategies.features.values.arithmetic import small_index

# Each with its initializer.
_LINKAGES = (
    (("external",), ""),
    (("external", "dso_local"), ""),
    (("internal",), "zeroinitializer"),
    (("external", "hidden"), ""),
    (("weak",), "zeroinitializer"),
)
_THREAD_MODELS = {
    "general-dynamic": "thread_local",
    "local-dynamic": "thread_local(localdynamic)",
    "initial-exec": "thread_local(initialexec)",
    "local-exec": "thread_local(localexec)",
}


def visit(b: Builder, buffer: Buffer, type_: Type) -> Value | None:
    """Makes a buffer one of those that later steps share, and uses it once."""
    b.keep_buffer(buffer)
    if buffer.pointer.type == PTR and not b.defined:
        b.keep(buffer.pointer, must_use=b.one_in(3))
    if b.one_in(2):
        b.store(b.value(type_), buffer)
        return None
    return b.load(type_, buffer)


def _global(b: Builder, qualifier: str = "") -> Value:
    linkage, initializer = b.pick(_LINKAGES)
    return b.global_variable((*linkage, *qualifier.split(), "global"), initializer)


def any_object(b: Builder) -> Value:
    """The address of a buffer, or of a symbol that the function may not have touched yet."""
    qualifiers = [""] * b.uses("global") + [q for m, q in _THREAD_MODELS.items() if b.uses(m)]
    return _global(b, b.pick(qualifiers)) if qualifiers and b.roll() % 4 else b.address()


def _moved(b: Builder, base: Value, element: Type, index: Value) -> Value:
    return b.emit("getelementptr", base.type, base, index, element=element)


@construct("indexed", "address", anything, weight=3)
def indexed(b: Builder, type_: Type) -> Value | None:
    base, room, align = b.buffer()
    size = b.repertoire.size_of(type_)
    element = type_ if size in (1, 2, 4, 8) and b.roll() % 4 else b.pick((I8, I16, I32))
    stride = b.repertoire.size_of(element)
    if room < 32 * stride:
        return b.load(type_)
    if b.defined or b.one_in(3):
        index = small_index(b, 16)
    else:
        index = b.variable(b.type_for("switch") if b.one_in(2) else b.word)
        if b.one_in(2):  # cancels the offset of the access, for modes that have none
            base = _moved(b, base, I8, number(b.word, -b.theme.offset))
    buffer = Buffer(_moved(b, base, element, index), room - 16 * stride, min(align, stride))
    return visit(b, buffer, type_)


@construct("displaced", "address", anything, defined=False)
def displaced(b: Builder, type_: Type) -> Value | None:
    """Offsets at the edges of what an addressing mode can hold, and one that comes to zero."""
    distance = b.pick((0, 0, 0, -64, -256, 256, 2048, 4096, -4096, 32768, 1 << 20)) - b.theme.offset
    moved = _moved(b, b.address(), I8, number(b.word, distance))
    return visit(b, Buffer(moved, align=16), type_)


@construct("chosen-address", "address", anything)
def chosen_address(b: Builder, type_: Type) -> Value | None:
    first, second = b.buffer(), b.buffer()
    if first.pointer.type != second.pointer.type:
        return b.load(type_)
    chosen = b.emit("select", first.pointer.type, b.condition(), first.pointer, second.pointer)
    buffer = Buffer(chosen, min(first.size, second.size), min(first.align, second.align))
    return visit(b, buffer, type_)


@construct("loaded-address", "address", anything, defined=False)
def loaded_address(b: Builder, type_: Type) -> Value | None:
    return visit(b, Buffer(b.load(PTR), align=16), type_)


def _spill(b: Builder, buffer: Buffer, type_: Type, most_steps: int) -> Value:
    """Stores a value in new memory, and loads it again a few steps later."""
    address, access = b.cell(type_, buffer)
    b.emit("store", VOID, b.value(type_), address, access=access)
    if not b.defined:  # the rest of it holds nothing yet
        b.keep_buffer(buffer)
    b.run(b.roll() % (most_steps + 1))
    return b.emit("load", type_, address, access=access)


@construct("alloca", "stack", anything)
def stack_variable(b: Builder, type_: Type) -> Value:
    align = b.pick((16, 16, 4, 8, 1, 64))
    size = b.theme.offset + 4 * max(b.repertoire.size_of(type_), 16)
    buffer = Buffer(b.stack_slot(array(size, I8), align), size, align)
    return _spill(b, buffer, type_, most_steps=2)


@construct("dynamic-alloca", "dynamic-stack", anything)
def dynamic_alloca(b: Builder, type_: Type) -> Value:
    """A variable-length array, most often with the save and restore that end its life."""
    stack, align = pointer(b.profile.stack_space), b.pick((16, 16, 1, 64))
    saved = intrinsic(b, "stacksave", stack, overloads=[stack]) if b.roll() % 4 < 3 else None
    count = b.emit("add", b.word, small_index(b, 64), number(b.word, 32))
    with b.scope():
        memory = b.emit("alloca", stack, count, access=Access(align=align), element=array(8, I8))
        result = _spill(b, Buffer(memory, 256, align), type_, most_steps=3)
    if saved:
        intrinsic(b, "stackrestore", VOID, saved, overloads=[stack])
    return result


@construct("global", "global", anything)
def global_variable(b: Builder, type_: Type) -> Value | None:
    return visit(b, Buffer(_global(b)), type_)


@constructs(_THREAD_MODELS, "thread-local", anything)
def thread_local(model: str, b: Builder, type_: Type) -> Value | None:
    variable = _global(b, _THREAD_MODELS[model])
    if b.theme.habit % 2:  # Clang asks for the address; other front ends name the variable
        variable = intrinsic(b, "threadlocal.address", PTR, variable, overloads=[PTR])
    return visit(b, Buffer(variable), type_)


@construct("address-space", "address-space", anything, needs=lambda p: p.address_spaces)
def address_space(b: Builder, type_: Type) -> Value | None:
    spaces = b.profile.address_spaces
    other = pointer(spaces[(b.theme.habit + b.one_in(4)) % len(spaces)])
    return visit(b, Buffer(b.add_parameter(other, stem="p")), type_) if b.has_room() else None


@construct(
    "addrspacecast", "address-space", anything, defined=False, needs=lambda p: p.address_spaces
)
def address_space_cast(b: Builder, type_: Type) -> Value | None:
    other = pointer(b.pick(b.profile.address_spaces))
    return visit(b, Buffer(b.emit("addrspacecast", other, b.address()), align=16), type_)


@construct(
    "foreign-pointer", "address-space", anything, defined=False, needs=lambda p: p.address_spaces
)
def foreign_pointer(b: Builder, type_: Type) -> Value | None:
    """A pointer that may be wider or narrower than `ptr`, as a value: computed, stored and cast."""
    other = pointer(b.pick(b.profile.address_spaces))
    address = b.emit("inttoptr", other, b.variable(b.word)) if b.one_in(3) else b.load(other)
    for _ in range(1 + b.roll() % 2):
        match b.roll() % 5:
            case 0:
                index = b.variable(b.type_for("switch"))
                address = _moved(b, address, b.pick((I8, I32)), index)
            case 1:
                address = b.emit("select", other, b.condition(), address, b.load(other))
            case 2:
                b.store(address)
            case 3:
                b.keep(b.emit("ptrtoint", b.type_for("switch"), address))
            case _:
                b.keep(b.emit("icmp", I1, address, b.load(other), modifier=b.pick(("eq", "ult"))))
    if b.one_in(2) and "addrspacecast" in b.repertoire.constructs:
        address = b.emit("addrspacecast", PTR, address)
    return visit(b, Buffer(address, align=16), type_)
