"""With one bug accepted, does another on the same target still make a run exit 1?

shipped    Each shipped case in turn is the one program of a campaign, whose corpus has all the
           others, accepted. That tries it against every other case of its back end at once.
faults     The same for each planted fault, with programs that are really generated.
stand-ins  `llc` is wrapped so that it segfaults, with no backtrace, on one operation. All that a
           run finds is accepted. Then the wrapper segfaults on a second operation as well.
"""

import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click
from peer import LLC

from dagfuzz.api import fuzz
from dagfuzz.campaign.generators import LlvmPrograms
from dagfuzz.checking.failure_place import back_end
from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.store.corpus import Corpus, accept_case

SHIPPED = Corpus(Path(__file__).parent.parent / "corpus").entries
OPERATIONS = ("select", "xor", "mul", "icmp", "shl", "zext")
WRAPPER = """#!/bin/sh
case "$*" in *--version*|*--help*) exec {llc} "$@";; esac
cat > in.ll
grep -Eq '= ({operations}) ' in.ll && kill -SEGV $$
exec {llc} "$@" < in.ll
"""
Result = tuple[str, int, str]  # the second bug, the pairs that it is in, and what hid it


def against(others: list, **options: object) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for entry in others:
            Corpus(Path(folder)).save(replace(entry.case, accepted=True, note=entry.path.name))
        try:
            findings = fuzz(corpus=folder, seed=1, max_findings=1, **options)
        except DagfuzzError as error:
            return f"exit 2: {error}"
    hidden_by = [finding.case.note for finding in findings if finding.case.accepted]
    return "" if len(hidden_by) < len(findings) else ", ".join(hidden_by) or "nothing was found"


def shipped() -> Iterator[Result]:
    for entry in SHIPPED:
        case = entry.case
        peers = [e for e in SHIPPED if back_end(e.case.settings) == back_end(case.settings)]
        if case.target == "reference" or len(peers) == 1:
            continue
        with (
            patch.object(LlvmPrograms, "build", return_value=read_program(case.body)),
            patch.object(LlvmPrograms, "draw_settings", return_value=case.settings),
        ):
            options = {"target": case.target, "execute": bool(case.evidence), "examples": 1}
            hidden_by = against([peer for peer in peers if peer != entry], **options)
        yield f"{entry.path.parent.name}/{entry.path.name}", len(peers) - 1, hidden_by


def faults() -> Iterator[Result]:
    planted = [entry for entry in SHIPPED if entry.case.target == "reference"]
    for entry in planted:
        others = [other for other in planted if other != entry]
        fault = entry.case.settings.fault
        yield fault, len(others), against(others, fault=fault, examples=20_000)


def stand_ins() -> Iterator[Result]:
    for first, second in itertools.pairwise((*OPERATIONS, OPERATIONS[0])):
        with tempfile.TemporaryDirectory() as folder:
            llc, corpus = Path(folder, "llc"), Path(folder, "corpus")
            options = {"target": "riscv64", "oracle": "crash", "llc": llc, "corpus": corpus}
            for seed, operations in enumerate([first, f"{first}|{second}"]):
                for entry in Corpus(corpus).entries:
                    accept_case(entry)
                llc.write_text(WRAPPER.format(llc=LLC, operations=operations))
                llc.chmod(0o755)
                findings = fuzz(seed=seed, examples=100, **options)
        new = [each.case.body for each in findings if not each.case.accepted]
        yield f"{second} after {first}", 1, first * all(f"= {second} " not in ir for ir in new)


KINDS = {"shipped": shipped, "faults": faults, "stand-ins": stand_ins}


@click.command(help=__doc__)
@click.argument("kinds", nargs=-1, type=click.Choice(list(KINDS)))
def main(kinds: list[str]) -> None:
    for kind in kinds or KINDS:
        bugs = pairs = hidden = 0
        for name, count, hidden_by in KINDS[kind]():
            bugs, pairs, hidden = bugs + 1, pairs + count, hidden + bool(hidden_by)
            if hidden_by:
                print(f"  {name}: hidden by {hidden_by}", flush=True)
        print(f"{kind}: {bugs} bugs in {pairs} pairs, {hidden} hidden", flush=True)


if __name__ == "__main__":
    main()
