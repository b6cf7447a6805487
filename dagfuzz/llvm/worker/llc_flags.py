"""The flags that `llc` defines for itself, which the bundled library therefore lacks."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_SWITCH = ("true", "false")
_ALWAYS, _NEVER = "", "(?!)"
_DENORMAL_MODES = ("ieee", "preserve-sign", "positive-zero", "dynamic")


class AttributeFlag(NamedTuple):
    """`llc` honours it by giving each function an attribute, in `setFunctionAttributes`."""

    attribute: str
    values: tuple[str, ...]
    overrides: bool = False  # the function's own attribute


ATTRIBUTE_FLAGS = {
    "frame-pointer": AttributeFlag(
        "frame-pointer", ("all", "non-leaf", "non-leaf-no-reserve", "reserved", "none")
    ),
    "disable-tail-calls": AttributeFlag("disable-tail-calls", _SWITCH, overrides=True),
    "stackrealign": AttributeFlag("stackrealign", _SWITCH),
    "enable-no-infs-fp-math": AttributeFlag("no-infs-fp-math", _SWITCH),
    "enable-no-nans-fp-math": AttributeFlag("no-nans-fp-math", _SWITCH),
    "enable-no-signed-zeros-fp-math": AttributeFlag("no-signed-zeros-fp-math", _SWITCH),
    "denormal-fp-math": AttributeFlag("denormal-fp-math", _DENORMAL_MODES),
    "denormal-fp-math-f32": AttributeFlag("denormal-fp-math-f32", _DENORMAL_MODES),
}


class OptionFlag(NamedTuple):
    """`llc` honours it by setting a bit of TargetOptions, which the C API cannot reach."""

    bit: int  # counted from EmulatedTLS. LLVM 20 to 22 lay this run of bit-fields out alike
    default_on: str = _NEVER  # the triples for which `llc` turns the flag on by itself
    is_inverted: bool = False


OPTION_FLAGS = {
    "use-ctors": OptionFlag(-19, is_inverted=True),
    "function-sections": OptionFlag(-17, "^wasm"),
    "data-sections": OptionFlag(-16, "^wasm|-aix|-xcoff"),
    "ignore-xcoff-visibility": OptionFlag(-15),
    "xcoff-traceback-table": OptionFlag(-14, _ALWAYS),
    "unique-section-names": OptionFlag(-13, _ALWAYS),
    "emulated-tls": OptionFlag(0, r"-(android(1?\d|2[0-8])?$|openbsd|cygnus|ohos|liteos)"),
    "enable-tlsdesc": OptionFlag(1, r"^(aarch64|arm64|riscv64-.*-android)|-fuchsia"),
}
# Every flag that the bundled LLVM honours on `llc`'s behalf.
VALUES_OF_FLAG = {
    **{name: flag.values for name, flag in ATTRIBUTE_FLAGS.items()},
    **dict.fromkeys([*OPTION_FLAGS, "no-integrated-as"], _SWITCH),
}


class Attribute(NamedTuple):
    name: str
    value: str
    overrides: bool = False


def flag_value(name: str, value: str) -> str:
    """The value as `VALUES_OF_FLAG` spells it."""
    if VALUES_OF_FLAG[name] != _SWITCH:
        return value
    return {"": "true", "1": "true", "0": "false"}.get(value, value.lower())


def read_flags(arguments: Iterable[str]) -> dict[str, str]:
    options = (argument.lstrip("-").partition("=") for argument in arguments)
    return {name: flag_value(name, value) for name, _, value in options if name in VALUES_OF_FLAG}


def attributes_for(flags: dict[str, str]) -> list[Attribute]:
    attributes = []
    for name, flag in ATTRIBUTE_FLAGS.items():
        value = flags.get(name)
        if value and name != "stackrealign":
            # A denormal mode is given for results, and again for operands.
            text = f"{value},{value}" if flag.values == _DENORMAL_MODES else value
            attributes.append(Attribute(flag.attribute, text, flag.overrides))
        elif value == "true":
            attributes.append(Attribute(flag.attribute, ""))
    return attributes


def option_bits(flags: dict[str, str], triple: str) -> dict[int, bool]:
    bits = {}
    for name, flag in OPTION_FLAGS.items():
        is_on = flags[name] == "true" if name in flags else bool(re.search(flag.default_on, triple))
        bits[flag.bit] = is_on != flag.is_inverted
    return bits
