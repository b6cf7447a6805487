"""What a back end's FastISel is like, learnt from one compile."""

from dataclasses import replace
from enum import IntEnum

from dagfuzz.formats.fallbacks import read_fallbacks
from dagfuzz.model.source import Source

# It works from the end of a block, so it selects three accesses before it misses the first store.
PROBE = """define void @f(ptr %p) {
  %slot = alloca i32
  store i256 0, ptr %p
  %v = load volatile i32, ptr %p
  store volatile i32 %v, ptr %slot
  store volatile i32 %v, ptr %p
  ret void
}
"""
_VOLATILE_ACCESSES = 3


class FastISel(IntEnum):
    ABSENT = 0
    KEEPS_MMOS = 1
    DROPS_MMOS = 2  # which is safe: an access with no MMO counts as volatile


def read_probe(log: str) -> FastISel:
    """Every FastISel says that it misses the wide store, so silence means that there is none."""
    if not read_fallbacks(log, "fast"):
        return FastISel.ABSENT
    is_whole = log.count(":: (volatile ") >= _VOLATILE_ACCESSES
    return FastISel.KEEPS_MMOS if is_whole else FastISel.DROPS_MMOS


def with_untraceable_accesses(source: Source) -> Source:
    """An access is found by its MMO, so it is not lost merely because no instruction has that."""
    blocks = {
        label: [each._replace(may_go=True) if each.memory else each for each in effects]
        for label, effects in source.blocks.items()
    }
    return replace(source, blocks=blocks)
