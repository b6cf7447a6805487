"""Which programs may run outside the embedded emulator, where system calls reach the host."""

import re

from dagfuzz.model.program import Program

# As the generator and the reducer name callees.
_MADE_UP = re.compile(r"@(?:h|callee|keep)\d*'*")


def why_untrusted(program: Program, is_strangers: bool) -> str:
    """Nothing, if it may. A case is a stranger's: it is run without anybody having read it."""
    defined = {f"@{each.name}" for each in program.definitions}
    for op in program.all_ops():
        if op.asm and (op.asm.template or is_strangers):
            return "inline assembly outside the embedded emulator"
        callee = op.operands[-1] if op.calls_function else None
        is_outside = callee and callee.is_symbol and callee.text not in defined
        if is_strangers and callee and is_outside and not _MADE_UP.fullmatch(callee.text):
            return f"a case that calls {callee.text} outside the embedded emulator"
    return ""
