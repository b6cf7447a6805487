"""Finds each known bug again, from a passing neighbour that one edit makes of its reproducer.

The neighbour is the only seed, and the corpus is empty. A run ends at the first finding that fails
as the reproducer does, or at a limit of CPU seconds, those of the compiler included. The finding
must come from the same oracle, at the same place, and need the operations listed here.
"""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import click
from cpu_limit import campaign_within

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.formats.case import print_case
from dagfuzz.formats.run_line import read_run_line
from dagfuzz.store.corpus import Corpus

DATA = Path(__file__).parent.parent / "tests" / "data"


class Edit(NamedTuple):
    old: str
    new: str
    needs: str  # a pattern for the IR of a finding that is this bug
    llc: str | None = None  # where the bundled LLVM does not have the bug


EDITS = {
    "aarch64-byval-memcpy": Edit("100 x i64", "2 x i64", "byval"),
    "m68k-libcall-chain": Edit("fmul double %k, %old", "fneg double %old", "call", "llc-22"),
    "ppc-i128-compare-chain": Edit("icmp eq", "icmp ult", "icmp (eq|ne) i128"),
    "systemz-strict-rint": Edit("  call void @set_rounding() strictfp\n", "", "constrained"),
    "x86-call-fold-glue": Edit("%table, i32 %slot\n", "%table, i32 0\n", "call", "llc-19"),
    "x86-fast-sched-flags": Edit("icmp ult", "icmp eq", ""),
    "x86-musttail-byval": Edit("musttail call", "call", "musttail.*byval", "llc-19"),
    "x86-tls-gd-arg": Edit("thread_local ", "", "thread_local", "llc-19"),
    "x86-tokenfactor-self": Edit("  store <16 x i8> %x16, ptr %cell, align 4\n", "", "shuffle"),
    "aarch64-fastisel-signext": Edit("i8 signext", "i8", "signext"),
    "aarch64-fma-bfloat": Edit("llvm.fma.", "llvm.fmuladd.", r"fma\.(v\d+)?bf16"),
    "aarch64-fma-half-globals": Edit("llvm.fma.", "llvm.fmuladd.", r"fma\.(v\d+)?f16", "llc-19"),
    "aarch64-sve-cttz-elts": Edit("i1 false", "i1 true", "cttz.elts.*i1 false"),
    "aarch64-sve-extract-chain": Edit("%v, i64 2", "%v, i64 0", "vector.extract"),
    "aarch64be-shuffle": Edit("i32 4, i32 6", "i32 4, i32 7", "shufflevector"),
    "riscv-rvv-vmerge-vl": Edit("%m, i32 2", "%m, i32 4", "vp.(select|merge)"),
    "x86-atomic-store-split": Edit("shl i64 %hi, 32", "shl i64 %hi, 31", "store atomic"),
    "x86-avx512-ldexp": Edit("float", "half", "ldexp"),
    "x86-gisel-carry-inverted": Edit("add i128", "xor i128", r"(add|sub) (\w+ )*i\d\d+"),
    "x86-insert-store-align": Edit("%new, i32 %lane", "%new, i32 0", "insertelement"),
    "x86-rotate-compare-i3": Edit("%v, -4", "%v, -2", "icmp"),
    "x86-rotate-compare-i3-v3": Edit("icmp eq", "icmp ult", "icmp"),
    "x86-select-poison-load": Edit("trunc nuw", "trunc", "select"),
}
ONLY_A_RUN_SHOWS = ("x86-musttail-byval",)


def outcome_of(text: str, checker: Checker) -> Outcome:
    return checker.run_fresh(text, read_run_line(text))


def search(neighbour: str, edit: Edit, bug: Outcome, checker: Checker, limit: float, seed: int):
    """The campaign's result, and the case of the bug if it was found and shrunk."""
    read: set[Path] = set()
    found: list[str] = []

    def is_found(corpus: Path) -> bool:
        for path, case, _ in Corpus(corpus).entries:
            if path not in read and re.search(edit.needs, case.body):
                read.add(path)
                if checker.replay(case).violations.keys() & bug.violations.keys():
                    found.append(print_case(case))
        return bool(found)

    with tempfile.NamedTemporaryFile("w", suffix=".ll") as file:
        print(neighbour, file=file, flush=True)
        flags = ["--seeds", file.name, "--seed", seed]
        flags += ["--llc", edit.llc] * bool(edit.llc) + ["--execute"] * checker.request.execute
        result = campaign_within(limit, *flags, is_done=is_found)
    return result, found


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--cpu-seconds", default=120.0)
@click.option("--seed", default=1)
@click.option("--show", is_flag=True, help="Print the case of each finding.")
def main(names: tuple[str, ...], cpu_seconds: float, seed: int, show: bool) -> None:
    found = 0
    for name in names or EDITS:
        edit, path = EDITS[name], next(DATA.rglob(f"{name}.ll"))
        text = path.read_text()
        neighbour = text.replace(edit.old, edit.new)
        execute = path.parent.name == "wrong-code" or name in ONLY_A_RUN_SHOWS
        with Checker(edit.llc, execute=execute) as checker:
            bug = outcome_of(text, checker)
            if not bug.violations:
                said = "no oracle shows the bug on this compiler"
            elif outcome_of(neighbour, checker).violations:
                said = "the neighbour does not pass"
            else:
                result, cases = search(neighbour, edit, bug, checker, cpu_seconds, seed)
                found += bool(cases)
                said = f"{'found' if cases else 'missed'} in {result['cpu']:.0f} CPU s"
                said += f", {result['checked']} runs, {len(result['findings'])} findings"
                said += "".join(f"\n{each['text']}" for each in result["findings"] if show)
        print(f"{name:28} {edit.llc or 'bundled':8} {said}", flush=True)
    print(f"{found} of {len(names or EDITS)} found")


if __name__ == "__main__":
    main()
