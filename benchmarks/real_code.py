"""False alarms on real C: every function of a packaged program, through all the oracles.

    python benchmarks/real_code.py sqlite3.c --include-root DIR

clang compiles each C file to IR for each target; a `.ll` file is taken as it is. The IR then goes
the way of `dagfuzz check`. The sources are not part of this project: SQLite's amalgamation is a
good one. For a foreign target, DIR/usr/<GNU triple>/include must hold its C library's headers, as
Debian's libc6-dev-<arch>-cross packages lay them out. Each distinct finding is printed, and its
function is saved under --keep. The exit status is 1 if there is any.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.formats.llc_options import normalize_triple
from dagfuzz.inspection.functions import ModuleCheck
from dagfuzz.inspection.results import NotChecked, Origin
from dagfuzz.model.settings import Settings

TARGETS = {
    "x86_64-unknown-linux-gnu": "x86_64-linux-gnu",
    "aarch64-unknown-linux-gnu": "aarch64-linux-gnu",
    "armv7-unknown-linux-gnueabihf": "arm-linux-gnueabihf",
    "powerpc64le-unknown-linux-gnu": "powerpc64le-linux-gnu",
}


def modules(options):
    """Each triple, with the IR of one file."""
    for path in options.files:
        if path.suffix == ".ll":
            ir = path.read_text()
            yield normalize_triple(re.search(r'target triple = "(.*)"', ir)[1]), ir
            continue
        for triple, gnu_triple in TARGETS.items():
            headers = options.include_root / "usr" / gnu_triple / "include"
            foreign = ["-nostdlibinc", "-isystem", headers] if headers.is_dir() else []
            command = [options.clang, f"--target={triple}", *foreign, *options.cflags.split()]
            command += ["-w", "-S", "-emit-llvm", "-o", "-", path]
            yield triple, subprocess.check_output(command, text=True)


def check(triple, ir, checker, options, seen):
    settings, module, totals = Settings(triple, options.opt), ModuleReader(ir), Counter()
    names = list(module.functions)
    random.Random(f"{options.seed} {triple}").shuffle(names)
    for name in names[: options.functions]:
        text = module.cut_out([module.functions[name]], stubs=False)
        result, *_ = ModuleCheck(Origin(name), text, settings, checker).results()
        if isinstance(result, NotChecked):
            totals["not checked"] += 1
            continue
        outcome = result.outcome
        totals["functions"] += 1
        totals["with DAGs"] += bool(outcome.trace.blocks)
        totals["tracked"] += outcome.verdict.tracked
        totals["untracked"] += len(outcome.verdict.untracked)
        totals["findings"] += len(outcome.violations)
        for signature, violation in outcome.violations.items():
            seen[signature] += 1
            if seen[signature] == 1:
                print(f"  {signature} in {name}: {violation.message}", flush=True)
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / f"{settings.architecture}-{name[1:]}.ll").write_text(text)
    return totals


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--cflags", default="-O2 -fno-inline")
    parser.add_argument("--include-root", type=Path, default=Path("/"))
    parser.add_argument("--llc", help="in place of the bundled LLVM")
    parser.add_argument("--opt", type=int, default=2)
    parser.add_argument("--functions", type=int, default=1000, help="of each file and target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    seen = Counter()
    with Checker(options.llc) as checker:
        for triple, ir in modules(options):
            start = time.monotonic()
            totals = check(triple, ir, checker, options, seen)
            share = totals["tracked"] / max(totals["tracked"] + totals["untracked"], 1)
            counts = ", ".join(f"{count} {what}" for what, count in totals.items())
            seconds = time.monotonic() - start
            print(f"{triple}: {counts}; {share:.2%} tracked; {seconds:.0f} s", flush=True)
    for signature, count in seen.most_common():
        print(f"{count:6} {signature}")
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main())
