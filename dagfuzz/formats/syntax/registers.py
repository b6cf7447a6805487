"""Register names. Up to LLVM 6 all began with `%`: `%vreg3` is today's `%3`, `%EAX` is `$eax`."""

import re

_OLD_VIRTUAL = re.compile(r"%vreg(\d+)")
_OLD_PHYSICAL = re.compile(r"%([A-Za-z]\w*)")


def modern_register(name: str) -> str:
    if virtual := _OLD_VIRTUAL.fullmatch(name):
        return f"%{virtual[1]}"
    if physical := _OLD_PHYSICAL.fullmatch(name):
        return f"${physical[1].lower()}"
    return name
