"""One file for each family of constructs. Importing a file registers what it holds."""

from importlib import import_module

# A stored recipe picks constructs by position, so new families go at the end.
_FAMILIES = (
    "values.arithmetic",
    "calls.assembly",
    "memory.atomics",
    "values.bits",
    "memory.blocks",
    "calls.boundary",
    "calls.plain_calls",
    "control",
    "values.floats",
    "values.idioms",
    "calls.intrinsic",
    "memory.accesses",
    "memory.buffers",
    "calls.runtime",
    "values.strict",
    "calls.tail_calls",
    "values.undefined",
    "values.vectors",
    "values.chains",
    "values.guards",
    "memory.pieces",
    "values.scalable",
    "values.vector_predication",
    "pressure",
    "calls.funclets",
)

for _family in _FAMILIES:
    import_module(f"{__name__}.{_family}")
