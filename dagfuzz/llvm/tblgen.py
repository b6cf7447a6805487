"""Gets a target's records, from its `.td` files by running llvm-tblgen or from a saved dump."""

import mmap
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.tablegen import read_records
from dagfuzz.llvm.worker.limits import die_with_parent
from dagfuzz.model.tablegen import Records

OLDEST_VERSION = 19  # older dumps do not say where a record is
# A dump of RISC-V takes 9 GB, so the cap on memory follows the machine.
SHARE_OF_MEMORY = 0.75
MAX_SECONDS = 900
MAX_DUMP_BYTES = 16 << 30
MAX_ERROR_BYTES = 64 << 10

_TARGET_TD = "llvm/Target/Target.td"
_ERROR = re.compile(r"^(.+?):(\d+):\d+: error: (.*)", re.MULTILINE)


def load_records(
    file: str | Path,
    include: Sequence[str] = (),
    define: Sequence[str] = (),
    tblgen: str | None = None,
) -> Records:
    """`file` is a target's top `.td`, the output of `--dump-json`, or - for that on stdin."""
    path = Path(file)
    try:
        if str(file) != "-" and not _is_dump(path):
            return _run_tblgen(path, include, define, find_tblgen(tblgen))
        if define:
            raise InputError("-D cannot change a dump: give the .td file, or dump it with -D")
        folders = [*map(Path, include), path.parent, Path()]
        paths = _by_name(td for folder in folders for td in folder.glob("*.td"))
        return read_records(sys.stdin.buffer.read() if str(file) == "-" else _mapped(path), paths)
    except InputError as error:
        raise error if error.source else error.within(file) from error


def find_tblgen(given: str | None = None) -> Path:
    """The one given, or else the llvm-tblgen on PATH, or else the newest llvm-tblgen-NN."""
    if given:
        if found := shutil.which(given):
            return Path(found).absolute()
        raise DagfuzzError(f"{given}: there is no such llvm-tblgen, or it cannot be run")
    if (plain := shutil.which("llvm-tblgen")) and _version(plain) >= OLDEST_VERSION:
        return Path(plain).absolute()
    numbered = {
        int(path.name[-2:]): path
        for folder in reversed(os.get_exec_path())
        for path in Path(folder).glob("llvm-tblgen-[0-9][0-9]")
    }
    if max(numbered, default=0) >= OLDEST_VERSION:
        return numbered[max(numbered)]
    raise DagfuzzError(
        f"there is no llvm-tblgen of LLVM {OLDEST_VERSION} or later on PATH: "
        "pass --tblgen BUILD/bin/llvm-tblgen, or install one (Debian: llvm-22 and llvm-22-dev)"
    )


def _version(program: str) -> int:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, timeout=30).stdout
    except subprocess.TimeoutExpired:
        return 0
    return int(found[1]) if (found := re.search(rb"LLVM version (\d+)", said)) else 0


def _is_dump(path: Path) -> bool:
    path.stat()
    if path.suffix.lower() in (".td", ".json") or not path.is_file():
        return path.suffix.lower() != ".td"
    with path.open("rb") as opened:
        return opened.read(64).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def _mapped(path: Path) -> bytes | memoryview:
    with path.open("rb") as opened:
        if not os.fstat(opened.fileno()).st_size:  # empty, or a pipe
            return opened.read()
        return memoryview(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ))


def _by_name(paths: Iterable[Path]) -> dict[str, str]:
    """Of two files with one name, the first is taken."""
    return {path.name: os.path.normpath(path) for path in reversed(list(paths))}


def _include_path(td: Path, given: Sequence[str], tblgen: Path) -> list[Path]:
    """LLVM's own files come from the tree around the target, or else from beside llvm-tblgen."""
    folders = [td.parent, *map(Path, given)]
    roots = [*td.resolve().parents, tblgen.resolve().parent.parent]
    for folder in (*folders, *(root / "include" for root in roots)):
        if (folder / _TARGET_TD).is_file():
            return [*folders, folder]
    return folders


def _run_tblgen(td: Path, include: Sequence[str], define: Sequence[str], tblgen: Path) -> Records:
    with TemporaryDirectory(prefix="dagfuzz-") as scratch:
        dump, depends, errors = (Path(scratch, name) for name in ("json", "d", "errors"))
        folders = _include_path(td, include, tblgen)
        command = [str(tblgen), "--dump-json", f"-o={dump}", f"-d={depends}"]
        command += [f"-I={folder}" for folder in folders] + [f"-D={name}" for name in define]
        with errors.open("w+b") as log:
            try:
                status = subprocess.run(
                    [*command, "--", str(td)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    timeout=MAX_SECONDS,
                    preexec_fn=_confine,
                ).returncode
            except subprocess.TimeoutExpired as error:
                raise InputError(f"{tblgen} did not finish in {MAX_SECONDS} s") from error
            log.seek(0)
            said = log.read(MAX_ERROR_BYTES).decode(errors="replace")
        if status or not dump.exists():
            raise _failure(tblgen, status, said, folders)
        listed = depends.read_text(errors="replace").partition(": ")[2] if depends.exists() else ""
        included = map(Path, re.findall(r"\s*(.+?\.td)(?=\s|$)", listed))
        own_first = sorted(included, key=lambda path: "include/llvm" in path.as_posix())
        return read_records(_mapped(dump), _by_name([td, *own_first]))


def _confine() -> None:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: MAX_DUMP_BYTES}
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = int(memory * SHARE_OF_MEMORY)
    for kind, limit in limits.items():
        soft, hard = resource.getrlimit(kind)
        if soft == resource.RLIM_INFINITY or soft > limit:
            resource.setrlimit(kind, (limit, hard))
    die_with_parent()


def _failure(tblgen: Path, status: int, said: str, folders: Sequence[Path]) -> InputError:
    if error := _ERROR.search(said):
        file, line, cause = error.groups()
        if "could not find include file" in cause.lower():
            searched = ", ".join(dict.fromkeys(map(str, folders)))
            hint = "LLVM's llvm/include" if "'llvm/" in cause else "its folder"
            return InputError(f"{cause} in {searched}. Pass {hint} with -I", int(line), file)
        return InputError(f"{cause} (says {tblgen})", int(line), file)
    if "out of memory" in said or "bad_alloc" in said:
        return InputError(f"{tblgen} ran out of memory")
    ending = signal.strsignal(-status) if status < 0 else f"status {status}"
    first_line = said.strip().partition("\n")[0]
    return InputError(f"{tblgen} wrote no records ({ending}). {first_line}".strip())
