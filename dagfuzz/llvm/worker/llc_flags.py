"""The flags that `llc` defines for itself, which the bundled library therefore lacks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

_SWITCH = ("true", "false")
_NEVER = "(?!)"
_DENORMAL_MODES = ("ieee", "preserve-sign", "positive-zero", "dynamic")


class Attribute(NamedTuple):
    name: str
    value: str
    overrides: bool = False  # the function's own attribute


# `llc` honours these by giving each function an attribute, in `setFunctionAttributes`.
ATTRIBUTE_FLAGS = {
    "frame-pointer": ("all", "non-leaf", "non-leaf-no-reserve", "reserved", "none"),
    "disable-tail-calls": _SWITCH,
    "stackrealign": _SWITCH,
    "enable-no-infs-fp-math": _SWITCH,
    "enable-no-nans-fp-math": _SWITCH,
    "enable-no-signed-zeros-fp-math": _SWITCH,
    "denormal-fp-math": _DENORMAL_MODES,
    "denormal-fp-math-f32": _DENORMAL_MODES,
}


class Landmark(Enum):
    """A field of TargetOptions that an experiment can find."""

    ROUNDING = auto()  # HonorSignDependentRoundingFPMathOption
    EMULATED_TLS = auto()
    ENTRY_VALUES = auto()  # SupportsDebugEntryValues
    FLOAT_ABI = auto()


_BIT = {"true": 1, "false": 0}


class OptionFlag(NamedTuple):
    """`llc` honours it by setting a field of TargetOptions."""

    landmark: Landmark
    distance: int  # in bits
    values: Mapping[str, int | None] = _BIT  # None leaves the field to the target
    default_on: str | None = None  # the triples for which `llc` turns a bit on by itself

    @property
    def is_bit(self) -> bool:
        return tuple(self.values) == _SWITCH


OPTION_FLAGS = {
    "vec-extabi": OptionFlag(Landmark.ROUNDING, -1),
    "nozero-initialized-in-bss": OptionFlag(Landmark.ROUNDING, 1),
    "tailcallopt": OptionFlag(Landmark.ROUNDING, 2),
    "use-ctors": OptionFlag(Landmark.EMULATED_TLS, -19, {"true": 0, "false": 1}, _NEVER),
    "function-sections": OptionFlag(Landmark.EMULATED_TLS, -17, default_on="^wasm"),
    "data-sections": OptionFlag(Landmark.EMULATED_TLS, -16, default_on="^wasm|-aix|-xcoff"),
    "ignore-xcoff-visibility": OptionFlag(Landmark.EMULATED_TLS, -15),
    "xcoff-traceback-table": OptionFlag(Landmark.EMULATED_TLS, -14),
    "unique-section-names": OptionFlag(Landmark.EMULATED_TLS, -13),
    "emulated-tls": OptionFlag(
        Landmark.EMULATED_TLS,
        0,
        default_on=r"-(android(1?\d|2[0-8])?$|openbsd|cygnus|ohos|liteos)",
    ),
    "enable-tlsdesc": OptionFlag(
        Landmark.EMULATED_TLS, 1, default_on=r"^(aarch64|arm64|riscv64-.*-android)|-fuchsia"
    ),
    "stack-size-section": OptionFlag(Landmark.EMULATED_TLS, 3),
    "emit-call-site-info": OptionFlag(Landmark.ENTRY_VALUES, -1),
    "force-dwarf-frame-section": OptionFlag(Landmark.ENTRY_VALUES, 3),
    "align-loops": OptionFlag(Landmark.FLOAT_ABI, -32, {str(1 << n): 1 << n for n in range(13)}),
    "float-abi": OptionFlag(Landmark.FLOAT_ABI, 0, {"default": None, "soft": 1, "hard": 2}),
    "fp-contract": OptionFlag(Landmark.FLOAT_ABI, 32, {"fast": 0, "on": 1, "off": 2}),
    "thread-model": OptionFlag(Landmark.FLOAT_ABI, 64, {"posix": 0, "single": 1}),
    "meabi": OptionFlag(Landmark.FLOAT_ABI, 96, {"default": None, "4": 2, "5": 3, "gnu": 4}),
    "exception-model": OptionFlag(
        Landmark.FLOAT_ABI,
        192,
        {"default": None, "dwarf": 1, "sjlj": 2, "arm": 3, "wineh": 4, "wasm": 5},
    ),
}
# Every flag that the bundled LLVM honours on `llc`'s behalf.
VALUES_OF_FLAG = {
    **ATTRIBUTE_FLAGS,
    **{name: tuple(flag.values) for name, flag in OPTION_FLAGS.items()},
    "no-integrated-as": _SWITCH,
}


def flag_value(name: str, value: str) -> str:
    """The value as `VALUES_OF_FLAG` spells it."""
    if VALUES_OF_FLAG[name] != _SWITCH:
        return value
    return {"": "true", "1": "true", "0": "false"}.get(value, value.lower())


def read_flags(arguments: Iterable[str]) -> dict[str, str]:
    options = (argument.lstrip("-").partition("=") for argument in arguments)
    return {name: flag_value(name, value) for name, _, value in options if name in VALUES_OF_FLAG}


def attributes_for(flags: dict[str, str]) -> Iterator[Attribute]:
    for name, value in flags.items():
        if name == "stackrealign":
            if value == "true":
                yield Attribute(name, "")
        elif name in ATTRIBUTE_FLAGS:
            # A denormal mode is given for results, and again for operands.
            text = f"{value},{value}" if value in _DENORMAL_MODES else value
            yield Attribute(name.removeprefix("enable-"), text, name == "disable-tail-calls")


def option_values(flags: dict[str, str], triple: str) -> dict[str, int]:
    """Of the fields that `llc` would set otherwise than the C API does."""
    defaults = {
        name: "true" if re.search(flag.default_on, triple) else "false"
        for name, flag in OPTION_FLAGS.items()
        if flag.default_on
    }
    return {
        name: value
        for name, word in (defaults | flags).items()
        if name in OPTION_FLAGS and (value := OPTION_FLAGS[name].values[word]) is not None
    }
