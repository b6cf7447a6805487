"""A Profile as TOML. docs/profiles.md describes each key."""

import re
import shlex
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from typing import Any

from dagfuzz.errors import InputError
from dagfuzz.formats.definitions import Definitions, mistake
from dagfuzz.formats.ir_reader import read_type
from dagfuzz.formats.toml import (
    BadValue,
    boolean,
    list_of,
    matching,
    number,
    one_of,
    one_or_more,
    read_toml,
    table,
    validated,
)
from dagfuzz.model.profile import (
    MEMORY_EFFECTS,
    Constraint,
    Immediate,
    Intrinsic,
    Linking,
    Processor,
    Profile,
    ScalableVectors,
    Unsupported,
)
from dagfuzz.model.types import FLOAT_BITS, Type

MAX_CHARACTERS = 1 << 20

_INTEGER = r"i(?:[1-9]\d?|[1-4]\d\d|50\d|51[012])"
_SCALAR = "|".join([_INTEGER, *FLOAT_BITS])
_LANE = rf"(?:{_SCALAR}|ptr)"
_VALUE = rf"(?:{_LANE}|ptr addrspace\(\d{{1,6}}\)|<[1-9]\d{{0,2}} x {_LANE}>)"
_IMMEDIATE = rf"({_INTEGER}) (-?\d{{1,20}})\.\.(-?\d{{1,20}})"
_WORD = matching(r"[\w.+-]+", "a name")
_TRIPLE = matching(r"[\w.]+(-[\w.]*)*", "a triple")

Names = Mapping[str, Collection[str]]  # the generator's features, each with its constructs


def read_profile(
    text: str, names: Names | None = None, check_nodes: Callable[[Profile], None] | None = None
) -> Profile:
    """With `names`, a misspelt feature or construct is refused. `check_nodes` raises BadValue."""

    def build(top: dict[str, Any]) -> Profile:
        profile = profile_from_table(top, names)
        if profile.nodes and check_nodes:
            check_nodes(profile)
        return profile

    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a profile may hold at most {MAX_CHARACTERS >> 20} MB")
    return read_toml(text, build)


def profile_from_table(top: dict[str, Any], names: Names | None = None) -> Profile:
    keys = validated({key: top[key] for key in top if key != "nodes"}, _schema(names))
    keys["nodes"] = _nodes(top.get("nodes", {}))
    keys.setdefault("name", keys["triple"].partition("-")[0])
    for key, make in _RECORDS.items():
        keys[key] = tuple(make(entry, key, index) for index, entry in enumerate(keys.get(key, ())))
    keys["types"] = tuple(map(read_type, keys.get("types", Profile.types)))
    keys["runner"] = _linking(keys.get("runner", {}))
    profile = Profile(**keys)
    if profile.features == ():
        raise BadValue("features: the list is empty; leave it out to use all", "features")
    missing = {type_ for gap in profile.unsupported if not gap.constructs for type_ in gap.types}
    if not any(t.is_integer and t.bits >= 8 and t not in missing for t in profile.types):
        key = "types" if "types" in top else "unsupported"
        raise BadValue("types: needs a supported integer of at least 8 bits", key)
    return profile


def _schema(names: Names | None) -> Any:
    feature = construct = _WORD
    if names is not None:
        feature = one_of("feature", *names)
        construct = one_of("construct", *names, *(c for each in names.values() for c in each))
    argument = matching(f"{_VALUE}|{_IMMEDIATE}", "a type, or an immediate such as i32 0..15")
    intrinsic = table(
        "name",
        name=matching(r"llvm\.[\w.]+", "a name that begins with llvm."),
        result=matching(rf"void|{_VALUE}|\{{ {_VALUE}(, {_VALUE})* \}}", "a result type"),
        arguments=list_of(argument),
        memory=one_of("memory effect", *MEMORY_EFFECTS),
        where=list_of(_WORD),
    )
    constraint = table(
        "code",
        "types",
        code=matching(r"[\w^]+|\{[\w$.]+\}", "a constraint"),
        types=list_of(matching(_VALUE, "a type such as i32, ptr or <4 x float>")),
    )
    processor = table(
        cpu=matching(r"[\w.+-]*", "a CPU"),
        features=matching(r"([+-][\w.-]+(,[+-][\w.-]+)*)?", "a list such as +avx2,-sse4a"),
        abi=matching(r"[\w-]*", "an ABI"),
    )
    scalable = table(
        "lanes",
        "bits",
        lanes=list_of(matching("i8|i16|i32|i64|half|bfloat|float|double", "the type of a lane")),
        bits=one_of("register width", 64, 128, 256),
        vector_predication=boolean(),
        where=list_of(_WORD),
    )
    gap = table(
        "reason",
        reason=matching(r"[\s\S]*", "text"),
        constructs=list_of(construct),
        types=list_of(matching(rf"{_LANE}|<N x {_LANE}>", "a scalar type or <N x scalar>")),
        where=list_of(_WORD),
        unless=list_of(_WORD),
        says=one_or_more(r"(?!Cannot select:? *$)\W*\w.*", "a message, with the node it names"),
    )
    return table(
        "triple",
        name=_WORD,
        triple=_TRIPLE,
        pointer_bits=one_of("pointer width", 16, 32, 64),
        types=list_of(matching(_SCALAR, "an integer of up to 512 bits or a float")),
        vector_bits=list_of(number(16, 1024)),
        vector_units=list_of(_WORD),
        scalable_vectors=list_of(scalable),
        funclets=list_of(_TRIPLE),
        llvm_version=number(19, 999),
        features=list_of(feature),
        conventions=list_of(matching(r"[a-z_0-9]+|cc \d+", "a convention such as fastcc or cc 64")),
        max_arguments=number(1, 255),
        intrinsics=list_of(intrinsic),
        constraints=list_of(constraint),
        flag_outputs=list_of(matching(r"\{@cc\w*\}", "an output such as {@ccz}")),
        clobbers=list_of(matching(r"[\w$.]+", "a register")),
        address_spaces=list_of(number(1, 999_999)),
        stack_space=number(0, 999_999),
        code_space=number(0, 999_999),
        processors=list_of(processor),
        systems=list_of(_TRIPLE),
        relocation_models=list_of(one_of("model", "static", "pic", "dynamic-no-pic")),
        code_models=list_of(one_of("model", "tiny", "small", "kernel", "medium", "large")),
        schedulers=list_of(_WORD),
        selectors=list_of(one_of("selector", "global", "fast")),
        unsupported=list_of(gap),
        runner=table(
            linker=matching(r"[\s\S]*", "a command"),
            address=number(0x100, 0x7FF0_0000),
            script_bytes=number(0x1000, 1 << 26),
            seconds=number(1, 3600),
            saved=list_of(matching(r"[\w$.]+", "a register")),
            scratch=list_of(matching(r"[\w$.]+", "a register")),
        ),
    )


def _linking(entry: dict[str, Any]) -> Linking:
    linking = Linking(**entry)
    try:
        words = shlex.split(linking.linker)
    except ValueError as error:
        raise BadValue(f"linker: {str(error).lower()}", "runner", "linker") from None
    if linking.linker and not ("{objects}" in words and "{output}" in linking.linker):
        raise BadValue("linker: the command needs {objects} and {output}", "runner", "linker")
    if linking.address % 0x100:
        raise BadValue("address: it must be a multiple of 0x100", "runner", "address")
    return linking


def _nodes(table: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(table, dict):
        raise BadValue("nodes: must be a table, which begins with the line [nodes]", "nodes")
    for key, meaning in table.items():
        if key in Profile.__dataclass_fields__:
            raise BadValue(f"{key} is not a node: move it above the first table", "nodes", key)
        if type(meaning) not in (str, int):
            raise mistake(key, "it must be text, and its key must be in quotes")
    texts = {key: str(meaning) for key, meaning in table.items()}
    Definitions(texts)
    return tuple(texts.items())


def _gap(entry: dict[str, Any], *path: str | int) -> Unsupported:
    gap = Unsupported(**entry)
    if not (gap.constructs or gap.types or gap.says):
        raise BadValue("an unsupported entry needs `constructs` or `types`, or else `says`", *path)
    return gap._replace(says=(entry["says"],)) if isinstance(entry.get("says"), str) else gap


def _intrinsic(entry: dict[str, Any], *path: str | int) -> Intrinsic:
    intrinsic = Intrinsic(**entry)
    arguments = tuple(_argument(text, *path, "arguments") for text in entry.get("arguments", ()))
    return intrinsic._replace(result=read_type(intrinsic.result), arguments=arguments)


def _argument(text: str, *path: str | int) -> Type | Immediate:
    found = re.fullmatch(_IMMEDIATE, text)
    if not found:
        return read_type(text)
    type_, low, high = read_type(found[1]), int(found[2]), int(found[3])
    if not -(1 << type_.bits - 1) <= low <= high < 1 << type_.bits:
        raise BadValue(f'the range of "{text}" is empty, or too wide for {type_}', *path)
    return Immediate(type_, low, high)


_RECORDS: dict[str, Any] = {
    "intrinsics": _intrinsic,
    "constraints": lambda e, *_: Constraint(e["code"], tuple(map(read_type, e["types"]))),
    "processors": lambda entry, *_: Processor(**entry),
    "scalable_vectors": lambda e, *_: ScalableVectors(
        **e | {"lanes": tuple(map(Type, e["lanes"]))}
    ),
    "unsupported": _gap,
}


def write_profile(profile: Profile) -> str:
    """TOML that reads back as the same profile. What has its usual value is left out."""
    import tomlkit

    def plain(value: Any) -> Any:
        if isinstance(value, Immediate):
            return f"{value.type} {value.low}..{value.high}"
        if hasattr(value, "_asdict"):
            usual = value._field_defaults
            return {k: plain(v) for k, v in value._asdict().items() if v != usual.get(k)}
        if isinstance(value, tuple):
            return [plain(item) for item in value]
        return str(value) if isinstance(value, str) else value

    stated = (f.name for f in fields(profile) if f.init and getattr(profile, f.name) != f.default)
    top = {key: plain(getattr(profile, key)) for key in stated}
    return tomlkit.dumps(top | {"nodes": dict(profile.nodes)} if profile.nodes else top)
