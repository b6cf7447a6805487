"""Finds out how a target holds values, which no dump says: its byte order, and its booleans.

Each probe is a function whose DAGs agree only if they are read in the right way.
"""

import re
from collections.abc import Hashable
from dataclasses import replace
from itertools import compress, product
from typing import Any
from weakref import WeakKeyDictionary

from dagfuzz.errors import InputError
from dagfuzz.llvm import UnhonouredSetting
from dagfuzz.model.engine import Detail, Engine
from dagfuzz.model.facts import Representation
from dagfuzz.model.settings import AnySettings, Settings
from dagfuzz.model.trace import Trace
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.oracle import STAGES
from dagfuzz.oracles.values.dag_value import NAME

_TYPES_ARE_LEGAL = STAGES.index("Optimized type-legalized") + 1
_LOOSE_FLOATS = re.compile(r"fp-math|fp-contract|fp-mad|denormal|fma-level|recip")
_BYTE_ORDER = """define void @f(ptr %p, ptr %q) {
  %wide = load i128, ptr %p, align 16
  %low = trunc i128 %wide to i8
  store i8 %low, ptr %q
  ret void
}
"""


def _booleans(compare: str, type_: str, result: str, boolean: str = "i1") -> str:
    """The compare is always true. LLVM leaves out the extension that its boolean already has."""
    return f"""define void @f(ptr %p, ptr %q, ptr %r) {{
  %a = load volatile {type_}, ptr %p
  %b = load volatile {type_}, ptr %p
  %c = {compare} {type_} %a, %b
  %zero = zext {boolean} %c to {result}
  %sign = sext {boolean} %c to {result}
  store volatile {result} %zero, ptr %q
  store volatile {result} %sign, ptr %r
  ret void
}}
"""


_BOOLEANS = {
    "integer": _booleans("icmp eq", "i16", "i16"),
    "float": _booleans("fcmp ule", "float", "i16"),
    "vector": _booleans("icmp eq", "<4 x i32>", "<4 x i32>", "<4 x i1>"),
}


_Known = dict[tuple[str, str], list[Representation]]  # by triple and processor
_KNOWN: WeakKeyDictionary[Engine[Any], _Known] = WeakKeyDictionary()
_FITTING: dict[Hashable, list[bool]] = {}


def representations_of(engine: Engine[Any], settings: AnySettings) -> tuple[Representation, ...]:
    """Several where a probe cannot tell, as on a target whose booleans have one defined bit."""
    if not isinstance(settings, Settings):
        return (Representation(),)
    known, key = _KNOWN.setdefault(engine, {}), (settings.triple, settings.processor)
    if key not in known:
        known[key] = _probe(engine, settings)
    is_exact = not _LOOSE_FLOATS.search(" ".join(settings.arguments))
    return tuple(each._replace(exact_floats=is_exact) for each in known[key])


def _probe(engine: Engine[Any], settings: Settings) -> list[Representation]:
    plain = replace(settings, opt=2, selector="sdag", whole_pipeline=False, stop_at="")
    try:
        probes = [_BYTE_ORDER, *_BOOLEANS.values()]
        compiled = list(engine.trace_each(probes, plain, Detail.DAGS, hurry=True))
    except UnhonouredSetting:
        return []
    order, *booleans = (None if isinstance(c, InputError) else c.traces[0] for c in compiled)
    big_endian = _fitting(order, Representation(False), Representation(True))
    kinds: list[list[bool]] = []
    likely = Representation(big_endian[0])
    for kind, trace in zip(_BOOLEANS, booleans, strict=True):
        other = likely._replace(all_ones=likely.all_ones | {kind})
        kinds.append(_fitting(trace, likely, other))
        likely = other if kinds[-1][0] else likely
    return [
        Representation(is_big, frozenset(compress(_BOOLEANS, all_ones)))
        for is_big, *all_ones in product(big_endian, *kinds)
    ]


def _fitting(trace: Trace | None, if_not: Representation, if_so: Representation) -> list[bool]:
    if not trace or not trace.blocks:
        return [False, True]
    # Most processors of a target give the same DAGs.
    dags = tuple((dag.stage, dag.root, *dag.nodes.values()) for dag in trace.blocks[0].dags)
    if (key := (trace.target.name, if_not, if_so, dags)) not in _FITTING:
        fitting = [is_so for is_so in (False, True) if _fits(trace, if_so if is_so else if_not)]
        _FITTING[key] = fitting or [False, True]
    return _FITTING[key]


def _fits(trace: Trace, representation: Representation) -> bool:
    """A short search passes over a stage if a later one is right, so there are two."""
    block = trace.blocks[0]
    early = [dag for dag in block.dags if dag.stage in STAGES[:_TYPES_ARE_LEGAL]]
    for dags in (early, block.dags):
        blocks = [replace(block, dags=dags)]
        tried = replace(trace, blocks=blocks, representations=(representation,))
        if check_trace(tried, [NAME]).violations:
            return False
    return True
