"""Runs compiled code on the inputs for which `semantics` says what it should do.

`reference_runner.py` runs the reference target's code, and `executor.py` that of real targets, with
`runners/`. Only the latter needs the `execute` extra.
"""

from importlib.util import find_spec

from dagfuzz.errors import DagfuzzError

NOTHING_TO_COMPARE = "any code is right, since it takes no input and is"


def has_extra() -> bool:
    return all(map(find_spec, ("unicorn", "ziglang")))


def require_extra() -> None:
    if not has_extra():
        raise DagfuzzError(
            "--execute needs an emulator and a linker: "
            "run pip install '.[execute]' in your clone of dagfuzz"
        )
