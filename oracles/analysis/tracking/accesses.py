"""What a memory operand says of an access: whose it is, and which bytes it has."""

from dagfuzz.model.dag import MemoryOperand

Tag = tuple[str, bool, bool]


def tag_of(memory: MemoryOperand) -> Tag:
    """What every piece of an access keeps: the name of its address, and its direction."""
    return memory.base, memory.loads, memory.stores


def is_ordered(memory: MemoryOperand) -> bool:
    return memory.volatile or memory.ordering not in ("", "unordered")


def overlap(one: MemoryOperand, other: MemoryOperand) -> bool:
    """Whether two operands with one tag may share a byte."""
    if one.size is None or other.size is None:
        return True
    return one.offset < other.offset + other.size and other.offset < one.offset + one.size


def is_within(part: MemoryOperand, whole: MemoryOperand) -> bool:
    """Whether one operand surely has all the bytes of another with its tag."""
    if part.size is None or whole.size is None:
        return part == whole
    return whole.offset <= part.offset and part.offset + part.size <= whole.offset + whole.size
