"""Names the frames in the stack dump of an outside `llc`.

A back end's own functions are hidden symbols, which only llvm-symbolizer can name. Left to itself
LLVM runs it for every crash, at seconds a time on a build with debug info. So `llc` is given a
stand-in that knows no names. It then prints each frame as a module and an offset, which address
randomization does not change, and the real symbolizer is asked about each such frame once.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from dagfuzz.llvm.worker import limits

SYMBOLIZER_SECONDS = 60.0
_STAND_IN = Path(__file__).with_name("no-symbols")
_FRAME = re.compile(r"^( *#\d+ 0x[0-9a-f]+) \((.+)\+(0x[0-9a-f]+)\)$", re.MULTILINE)

_Frame = tuple[str, str]  # a module's path, and an offset in it


class Symbolizer:
    def __init__(self, llc: Path) -> None:
        self._program = find_symbolizer(llc)
        self._names: dict[_Frame, str] = {}

    def environment(self) -> dict[str, str]:
        """For `llc`. With no symbolizer, LLVM names the exported functions itself."""
        environment = dict(os.environ)
        if self._program:
            environment.pop("LLVM_DISABLE_SYMBOLIZATION", None)
            environment["LLVM_SYMBOLIZER_PATH"] = str(_STAND_IN)
        return environment

    def with_names(self, log: str) -> str:
        """The log as LLVM would have printed it with the real symbolizer, less source lines."""
        start = log.rfind("Stack dump:")
        if start < 0 or not self._program:
            return log
        frames = dict.fromkeys((frame[2], frame[3]) for frame in _FRAME.finditer(log, start))
        if new := [frame for frame in frames if frame not in self._names]:
            self._names |= dict.fromkeys(new, "") | _symbolize(self._program, new)

        def named(frame: re.Match[str]) -> str:
            name = self._names[frame[2], frame[3]]
            return f"{frame[1]} {name} ({frame[2]}+{frame[3]})" if name else frame[0]

        return log[:start] + _FRAME.sub(named, log[start:])


def find_symbolizer(llc: Path) -> str | None:
    """The user's choice, the one built with this `llc`, or any on the path."""
    name = "llvm-symbolizer"
    suffix = "".join(re.findall(r"-\d+$", llc.name))
    candidates = [
        os.environ.get("LLVM_SYMBOLIZER_PATH", ""),
        str(llc.resolve().with_name(name)),
        str(llc.with_name(name + suffix)),
        name,
    ]
    for folder in os.get_exec_path():
        candidates += sorted(map(str, Path(folder).glob(f"{name}-[0-9]*")), reverse=True)
    return next(filter(None, map(shutil.which, candidates)), None)


def _symbolize(program: str, frames: list[_Frame]) -> dict[_Frame, str]:
    """Empty if the symbolizer fails: a crash with no names is still a crash."""
    # A return address can be the first byte after its function.
    questions = "".join(f'"{module}" {max(int(at, 16) - 1, 0):#x}\n' for module, at in frames)
    try:
        answers = subprocess.run(
            [program, "--no-inlines", "--demangle"],
            input=questions,
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, "DEBUGINFOD_URLS": ""},  # or it would ask a server
            timeout=SYMBOLIZER_SECONDS,
            preexec_fn=limits.confine,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return {}
    names = [answer.partition("\n")[0] for answer in answers.split("\n\n")]
    return {frame: name for frame, name in zip(frames, names, strict=False) if name != "??"}
