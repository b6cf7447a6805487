"""The settings that the user's flags decide."""

import re
from dataclasses import replace
from typing import Any

from dagfuzz.errors import unknown_name
from dagfuzz.formats.llc_options import normalize_triple, read_options
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.settings import REFERENCE, Settings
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
    pinned = _asked_for(options)
    if "cpu" in pinned or "features" in pinned:  # a profile's three only make sense together
        pinned = {"cpu": "", "features": "", "abi": ""} | pinned
    return pinned


def overridden(settings: Settings, options: Options) -> Settings:
    """A file's settings, as if the user's flags stood at the end of its RUN line."""
    asked = _asked_for(options)
    added = asked.pop("arguments", ())
    if asked.get("features") and settings.features:
        asked["features"] = f"{settings.features},{asked['features']}"
    if f"-{settings.selector}-isel=false" in added:
        asked.setdefault("selector", "default")
    if options.selector:
        asked["selector"] = options.selector[-1]
    kept = [argument for argument in settings.arguments if argument not in added]
    unvouched = tuple(argument for argument in settings.unvouched if argument in kept)
    return replace(settings, **asked, arguments=(*kept, *added), unvouched=unvouched)


def _asked_for(options: Options) -> dict[str, Any]:
    flags = {"mcpu": options.mcpu, "mattr": options.mattr}
    named = [f"-{flag}={value}" for flag, value in flags.items() if value is not None]
    asked = read_options([*named, *options.llvm_arg])
    if asked.get("features"):
        asked["features"] = ",".join(Settings("", features=asked["features"]).signed_features)
    if options.pipeline != "mixed":
        asked |= {"whole_pipeline": options.pipeline == "whole", "stop_at": ""}
    return asked
