"""Finds out how a target holds values, which no dump says: its byte order, booleans and `vscale`.

Each probe is a function whose DAGs agree only if they are read in the right way.
"""

from collections.abc import Hashable
from contextlib import suppress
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
from dagfuzz.oracles.analysis.graph import graph_of
from dagfuzz.oracles.oracle import STAGES
from dagfuzz.oracles.values.dag_value import NAME
from dagfuzz.oracles.values.dag_value.function import vscale_to_fit

_TYPES_ARE_LEGAL = STAGES.index("Optimized type-legalized") + 1
_BYTE_ORDER = """define void @f(ptr %p, ptr %q) {
  %wide = load i128, ptr %p, align 16
  %low = trunc i128 %wide to i8
  store i8 %low, ptr %q
  ret void
}
"""
_LONG_VECTOR = """define void @f(ptr %p) {
  %a = load <32 x i32>, ptr %p
  %b = add <32 x i32> %a, %a
  store <32 x i32> %b, ptr %p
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
_VSCALES: WeakKeyDictionary[Engine[Any], dict[Hashable, int]] = WeakKeyDictionary()
_FITTING: dict[int, list[bool]] = {}  # by hash, so that no DAG is kept


def representations_of(
    engine: Engine[Any], settings: AnySettings, scalable: bool = True
) -> tuple[Representation, ...]:
    """Several where a probe cannot tell, as on a target whose booleans have one defined bit."""
    if not isinstance(settings, Settings):
        return (Representation(),)
    known, key = _KNOWN.setdefault(engine, {}), (settings.triple, settings.processor)
    if key not in known:
        known[key] = _probe(engine, settings)
    is_exact = settings.arguments == settings.exact_arguments
    vscale = _least_vscale(engine, settings) if scalable else 1
    return tuple(each._replace(exact_floats=is_exact, least_vscale=vscale) for each in known[key])


def _plain(settings: Settings) -> Settings:
    return replace(settings, opt=2, selector="sdag", whole_pipeline=False, stop_at="")


def _least_vscale(engine: Engine[Any], settings: Settings) -> int:
    """It shows in the scalable register that a fixed vector is put in."""
    known = _VSCALES.setdefault(engine, {})
    if (key := (settings.triple, settings.processor, settings.arguments)) not in known:
        known[key] = 1
        with suppress(UnhonouredSetting):
            (compiled,) = engine.trace_each([_LONG_VECTOR], _plain(settings), Detail.DAGS, True)
            blocks = [] if isinstance(compiled, InputError) else compiled.traces[0].blocks
            known[key] = vscale_to_fit(graph_of(dag) for each in blocks for dag in each.dags)
    return known[key]


def _probe(engine: Engine[Any], settings: Settings) -> list[Representation]:
    try:
        probes = [_BYTE_ORDER, *_BOOLEANS.values()]
        compiled = list(engine.trace_each(probes, _plain(settings), Detail.DAGS, hurry=True))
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
    if (key := hash((trace.target.name, if_not, if_so, dags))) not in _FITTING:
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
