"""The settings that the user's flags decide."""

import re
from dataclasses import replace
from typing import Any

from dagfuzz.errors import unknown_name
from dagfuzz.formats.llc_options import normalize_triple, read_options
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.finding import REFERENCE
from dagfuzz.model.settings import Settings
from dagfuzz.options import Options

ALL = "all"


def triple_of(name: str) -> str:
    """The triple for a short name, or the triple itself in its normal form."""
    if name in TRIPLES:
        return TRIPLES[name]
    if not re.fullmatch(r"\w[\w.]*(-[\w.]*)+", name) or name == "x86-64":
        raise unknown_name("target", name, [REFERENCE, ALL, *TRIPLES])
    return normalize_triple(name)


def pinned_settings(options: Options) -> dict[str, Any]:
    """The fields of Settings that the user has decided, and the search may not vary."""
    flags = {"mcpu": options.mcpu, "mattr": options.mattr}
    named = [f"-{flag}={value}" for flag, value in flags.items() if value is not None]
    pinned = read_options([*named, *options.llvm_arg])
    if "cpu" in pinned or "features" in pinned:  # the three only make sense together
        pinned = {"cpu": "", "features": "", "abi": ""} | pinned
    if options.pipeline != "mixed":
        pinned["whole_pipeline"] = options.pipeline == "whole"
    return pinned


def overridden(settings: Settings, options: Options) -> Settings:
    pinned = pinned_settings(options)
    arguments = dict.fromkeys([*settings.arguments, *pinned.pop("arguments", ())])
    return replace(settings, **pinned, arguments=tuple(arguments))
