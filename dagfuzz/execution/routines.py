"""The libcalls that Zig's runtime lacks, as IR.

The LLVM under test compiles them, so each has the convention that it gives such a function in C.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from dagfuzz.execution.emulated_cpus import Machine
from dagfuzz.model.types import Type
from dagfuzz.semantics.floats import FORMATS

_MODES = {"sf": "float", "df": "double", "xf": "x86_fp80", "tf": "fp128", "kf": "fp128"}
_STORE = """declare dso_local i16 @__truncsfbf2(float)
define void @f(float %x, ptr %p) nounwind {{
  %r = {}
  store {} %r, ptr %p
  ret void
}}"""


def routines_for(
    machine: Machine, objects: Iterable[bytes], compile_: Callable[[str], bytes]
) -> str:
    """Those that the objects name. In their tables one name may be the end of another."""
    named = b"".join(objects)
    as_integer = b"bf2\0" in named and _takes_bfloat_as_integer(compile_)
    routines = _routines(machine, "i16" if as_integer else "bfloat")
    return "\n".join(ir for name, ir in routines.items() if f"{name}\0".encode() in named)


def _takes_bfloat_as_integer(compile_: Callable[[str], bytes]) -> bool:
    """A libcall may give it elsewhere than a function of that type does, as on x86 without SSE2."""
    rounded = _STORE.format("fptrunc float %x to bfloat", "bfloat")
    called = _STORE.format("call i16 @__truncsfbf2(float %x)", "i16")
    return compile_(rounded) == compile_(called)


@cache
def _routines(machine: Machine, bfloat: str) -> dict[str, str]:
    word = f"i{machine.platform.layout.pointer_bits}"
    found = {}
    for mode, type_ in _MODES.items():
        found[f"__trunc{mode}bf2"] = _narrowing(Type(type_), "bfloat", bfloat)
        if machine.passes_half_as_integer:
            found[f"__trunc{mode}hf2"] = _narrowing(Type(type_), "half", "i16")
            found[f"__extendhf{mode}2"] = _from_half(type_)
    if machine.passes_half_as_integer:
        found["__gnu_f2h_ieee"], found["__gnu_h2f_ieee"] = (
            found["__truncsfhf2"],
            found["__extendhfsf2"],
        )
    found["__tls_get_addr"] = _tls_address(machine, word)
    suffixes = {"f": "float", "": "double", "l": machine.long_double, "f128": "fp128"}
    for suffix, type_ in suffixes.items():
        found |= {name + suffix: ir for name, ir in _math(Type(type_), word)} if type_ else {}
    return {name: f"define {ir.replace('@NAME', f'@{name}')}" for name, ir in found.items()}


def _tls_address(machine: Machine, word: str) -> str:
    start = machine.platform.layout.shared_address + machine.tls_bias
    return f"""ptr @NAME(ptr %index) nounwind {{
  %at = getelementptr {word}, ptr %index, i32 1
  %offset = load {word}, ptr %at
  %address = getelementptr i8, ptr inttoptr (i32 {start} to ptr), {word} %offset
  ret ptr %address
}}"""


def _from_half(type_: str) -> str:
    """Its bits in a `float` are the same number, but for a power of two."""
    return f"""{type_} @NAME(i16 %x) nounwind {{
  %bits = zext i16 %x to i32
  %size = and i32 %bits, 32767
  %placed = shl i32 %size, 13
  %small = bitcast i32 %placed to float
  %scaled = fmul float %small, 0x46F0000000000000
  %finite = bitcast float %scaled to i32
  %special = or i32 %placed, {0xFF << 23}
  %is_special = icmp uge i32 %size, {0x1F << 10}
  %magnitude = select i1 %is_special, i32 %special, i32 %finite
  %negative = lshr i32 %bits, 15
  %sign = shl i32 %negative, 31
  %signed = or i32 %magnitude, %sign
  %single = bitcast i32 %signed to float
  %result = {"bitcast" if type_ == "float" else "fpext"} float %single to {type_}
  ret {type_} %result
}}"""


def _narrowing(type_: Type, narrow: str, result: str) -> str:
    """Rounds the top 24 bits of the significand, the last of which stands for all below it too."""
    format_, whole = FORMATS[type_], f"i{type_.bits}"
    dropped, top = format_.fraction_bits - 23, (1 << format_.exponent_bits) - 1
    narrowed = "bitcast" if whole == "i32" else "trunc"
    kept, least = FORMATS[narrow].fraction_bits, FORMATS[narrow].bias - 1
    infinity = 0x8000 - (1 << kept)
    return f"""{result} @NAME({type_} %x) nounwind {{
  %bits = bitcast {type_} %x to {whole}
  %high = lshr {whole} %bits, {format_.exponent_shift}
  %head = {narrowed} {whole} %high to i32
  %exponent = and i32 %head, {top}
  %negative = lshr i32 %head, {format_.exponent_bits}
  %sign = shl i32 %negative, 15
  %upper = lshr {whole} %bits, {dropped}
  %word = {narrowed} {whole} %upper to i32
  %kept = and i32 %word, {(1 << 23) - 1}
  %lower = and {whole} %bits, {(1 << dropped) - 1}
  %is_inexact = icmp ne {whole} %lower, 0
  %sticky = zext i1 %is_inexact to i32
  %fraction = or i32 %kept, %sticky
  %is_normal = icmp ne i32 %exponent, 0
  %one = select i1 %is_normal, i32 {1 << 23}, i32 0
  %significand = or i32 %fraction, %one
  %scale = select i1 %is_normal, i32 %exponent, i32 1
  %above_least = sub i32 %scale, {format_.bias - least}
  %field = call i32 @llvm.smax.i32(i32 %above_least, i32 0)
  %below_least = sub i32 %field, %above_least
  %further = call i32 @llvm.umin.i32(i32 %below_least, i32 {kept + 2})
  %shift = add i32 %further, {23 - kept}
  %half = shl i32 {1 << 22 - kept}, %further
  %down = lshr i32 %significand, %shift
  %odd = and i32 %down, 1
  %nearly = add i32 %half, -1
  %bias = add i32 %nearly, %odd
  %raised = add i32 %significand, %bias
  %rounded = lshr i32 %raised, %shift
  %placed = shl i32 %field, {kept}
  %finite = add i32 %placed, %rounded
  %size = call i32 @llvm.umin.i32(i32 %finite, i32 {infinity})
  %is_special = icmp eq i32 %exponent, {top}
  %has_payload = icmp ne i32 %fraction, 0
  %is_nan = and i1 %is_special, %has_payload
  %payload = lshr i32 %kept, {23 - kept}  ; a loop around `cmpxchg` relies on getting it back
  %quiet = or i32 %payload, {infinity + (1 << kept - 1)}
  %magnitude = select i1 %is_nan, i32 %quiet, i32 %size
  %signed = or i32 %magnitude, %sign
  %narrow = trunc i32 %signed to i16
  %result = bitcast i16 %narrow to {result}
  ret {result} %result
}}"""


def _scaling(type_: Type) -> str:
    """By steps that are exact, so that only the last can round into a subnormal."""
    format_, whole = FORMATS[type_], f"i{type_.bits}"
    most, least = format_.bias, 1 - format_.bias
    return f"""{type_} @NAME({type_} %x, i32 %n) nounwind {{
entry:
  %at_most = call i32 @llvm.smin.i32(i32 %n, i32 {4 * most})
  %bounded = call i32 @llvm.smax.i32(i32 %at_most, i32 {4 * least})
  br label %loop
loop:
  %value = phi {type_} [%x, %entry], [%scaled, %loop]
  %left = phi i32 [%bounded, %entry], [%rest, %loop]
  %up = call i32 @llvm.smin.i32(i32 %left, i32 {most})
  %is_far_down = icmp slt i32 %left, {least}
  %step = select i1 %is_far_down, i32 {least + format_.fraction_bits + 1}, i32 %up
  %exponent = add i32 %step, {format_.bias}
  %wide = {"bitcast" if whole == "i32" else "zext"} i32 %exponent to {whole}
  %placed = shl {whole} %wide, {format_.exponent_shift}
  %bits = or {whole} %placed, {format_.join(False, 1, 0) - (1 << format_.exponent_shift)}
  %power = bitcast {whole} %bits to {type_}
  %scaled = fmul {type_} %value, %power
  %rest = sub i32 %left, %step
  %is_done = icmp eq i32 %rest, 0
  br i1 %is_done, label %done, label %loop
done:
  ret {type_} %scaled
}}"""


def _math(type_: Type, word: str) -> Iterator[tuple[str, str]]:
    whole = f"i{type_.bits}"

    def function(result: str, parameters: str, body: str) -> str:
        listed = ", ".join(f"{type_} %{name}" for name in parameters)
        return f"{result} @NAME({listed}) nounwind {{\n{body}\n  ret {result} %r\n}}"

    # From this size on every number is whole, so adding it rounds to the nearest even one.
    nearest = f"""
  %least_whole = uitofp i128 {1 << FORMATS[type_].fraction_bits} to {type_}
  %size = call {type_} @llvm.fabs({type_} %x)
  %slot = alloca {type_}
  %sum = fadd {type_} %size, %least_whole
  store volatile {type_} %sum, ptr %slot
  %stored = load volatile {type_}, ptr %slot
  %rounded = fsub {type_} %stored, %least_whole
  %signed = call {type_} @llvm.copysign({type_} %rounded, {type_} %x)
  %is_small = fcmp olt {type_} %size, %least_whole
  %whole = select i1 %is_small, {type_} %signed, {type_} %x"""
    away = f"  %whole = call {type_} @llvm.round({type_} %x)"
    for name in ("rint", "nearbyint", "roundeven"):
        yield name, function(type_, "x", f"{nearest}\n  %r = freeze {type_} %whole")
    for name, rounding in (("rint", nearest), ("round", away)):
        for prefix, integer in (("l", word), ("ll", "i64")):
            body = f"{rounding}\n  %r = fptosi {type_} %whole to {integer}"
            yield prefix + name, function(integer, "x", body)
    yield "ldexp", _scaling(type_)
    # Of two zeros, `or` gives the negative one and `and` the positive.
    for name, order, zeros in (("fminimum", "olt", "or"), ("fmaximum", "ogt", "and")):
        for ending, if_nan in (("", "uno"), ("_num", "ord")):
            body = f"""
  %a = bitcast {type_} %x to {whole}
  %b = bitcast {type_} %y to {whole}
  %tie = {zeros} {whole} %a, %b
  %is_first = fcmp {order} {type_} %x, %y
  %is_tie = fcmp oeq {type_} %x, %y
  %has_nan = fcmp uno {type_} %x, %y
  %x_wins = fcmp {if_nan} {type_} %x, %x
  %is_x = select i1 %has_nan, i1 %x_wins, i1 %is_first
  %chosen = select i1 %is_x, {whole} %a, {whole} %b
  %bits = select i1 %is_tie, {whole} %tie, {whole} %chosen
  %r = bitcast {whole} %bits to {type_}"""
            yield name + ending, function(type_, "xy", body)
