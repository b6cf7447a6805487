"""The part of a compiler's output that shows a silent bug, and that any fix has to change."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.dag import DAG_HEADER
from dagfuzz.formats.ir import print_module
from dagfuzz.llvm import Compiler
from dagfuzz.llvm.call_pairs import both_sides
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Program
from dagfuzz.model.settings import SDAG, Settings
from dagfuzz.model.signature import Prototype, signatures_of
from dagfuzz.oracles.convention.handover import NAME as AGREEMENT
from dagfuzz.oracles.oracle import MACHINE_CODE
from dagfuzz.triage.proving import Proof

ASSEMBLY = "Assembly"
TRAILING_COMMENT = (
    "(#|//|@|;|!) .*"  # after a space, in any back end's syntax; `sed -E` reads it too
)

_INSTRUCTION = re.compile(r"[ \t]+(?![.#@;!]|//)\S")
_LABEL = re.compile(r"([\w.$]+):")
_DATA = re.compile(r"\s+\.(?:[248]?byte|short|half|[hxd]?word|long|quad|zero|space|asci[iz])\s")
_NAME = re.compile(r"[\w.$]+")


class View(NamedTuple):
    """What to compile, and which of the compiler's output to look at."""

    ir: str
    compiles: tuple[Settings, ...]  # two, where a call goes from one selector to another
    stage: str = ASSEMBLY  # or MACHINE_CODE, or the stage of a DAG
    block: str = ""  # of that DAG: "bb.0"
    sides: str = ""  # more IR: a caller and a callee for each unusual signature
    is_seen_in_code: bool = False  # the machine code alone convicts it, so any build can be judged

    @property
    def module(self) -> str:
        return f"{self.ir.rstrip()}\n\n{self.sides}" if self.sides else self.ir

    @property
    def needs_assertions(self) -> bool:
        return self.stage not in (ASSEMBLY, MACHINE_CODE)

    def under(self, settings: Settings) -> "View":
        return self._replace(compiles=(replace(settings, whole_pipeline=True, stop_at=""),))

    def lines(self, compiler: Compiler) -> list[str]:
        """Empty where this compiler does not get that far, or cannot print it."""
        with suppress(DagfuzzError):
            parts = [self._lines(compiler, settings) for settings in self.compiles]
            if all(parts):
                return [" ".join(line.split()) for part in parts for line in part if line.strip()]
        return []

    def _lines(self, compiler: Compiler, settings: Settings) -> list[str]:
        output = compiler.compile(self.module, settings, Detail.VERDICT)
        if self.needs_assertions:
            return _dag(output.log, self.stage, self.block)
        text = output.code.decode(errors="replace")
        if self.stage == ASSEMBLY:
            return _assembly(text.splitlines())
        return text.partition("\nbody:")[2].partition("\n...")[0].splitlines()[1:]


def view_of(proof: Proof, settings: Settings, compiler: Compiler) -> View:
    """The assembly, if it is wrong. Where it may be right, a fix need not change it."""
    case, violation, trace = proof.finding.case, proof.finding.violation, proof.outcome.trace
    is_seen = proof.witness.violation.stage == MACHINE_CODE
    if case.harm.is_wrong_code:
        alone = View(case.body, (), is_seen_in_code=is_seen).under(settings)
        wants_sides = violation.oracle in (AGREEMENT, "execution") and trace.program
        paired = _with_sides(alone, trace.program, violation.oracle) if wants_sides else alone
        if view := next((each for each in (paired, alone) if each.lines(compiler)), None):
            return view
    selected = replace(settings, whole_pipeline=False, stop_at="")
    block = trace.blocks[violation.block] if violation.block is not None else None
    if block and any(dag.stage == violation.stage for dag in block.dags):
        return View(case.body, (replace(selected, traced=True),), violation.stage, block.name)
    later = settings.stop_at and settings.whole_pipeline
    return View(
        case.body, (settings if later else selected,), MACHINE_CODE, is_seen_in_code=is_seen
    )


def _with_sides(view: View, program: Program | None, oracle: str) -> View:
    """Where two sides of a call disagree, the fix may be to the one that the case lacks."""
    signatures = signatures_of(program) if program else []
    chosen = signatures if oracle == AGREEMENT else filter(_is_unusual, signatures)
    sides = [side for at, each in enumerate(chosen) for side in both_sides(each, str(at))]
    if not sides:
        return view
    (settings,) = view.compiles
    usual = [replace(settings, selector=SDAG)] * bool(settings.special_selector)
    return view._replace(compiles=(settings, *usual), sides=print_module(sides))


def _is_unusual(signature: Prototype) -> bool:
    passes_oddly = any(words or type_.is_aggregate for type_, words in signature.values)
    return passes_oddly or bool(signature.convention) or signature.fixed_arguments is not None


def _assembly(lines: list[str]) -> list[str]:
    """The instructions, with the labels of functions, and the labels and data that they use."""
    lines = [re.sub(rf"\s{TRAILING_COMMENT}", "", line) for line in lines]
    used = {name for line in lines if _INSTRUCTION.match(line) for name in _NAME.findall(line)}
    used.update(_NAME.findall(" ".join(line for line in lines if ".globl" in line)))
    kept, is_wanted = [], False
    for line in lines:
        if label := _LABEL.match(line):
            is_wanted = label[1] in used
        if _INSTRUCTION.match(line):
            kept.append(line)
            is_wanted = False
        elif is_wanted and (label or _DATA.match(line)):
            kept.append(line)
    return kept


def _dag(log: str, stage: str, block: str) -> list[str]:
    for header in DAG_HEADER.finditer(log):
        if (header["stage"], f"bb.{header['block']}") == (stage, block):
            return log[header.start() :].partition("\n\n")[0].splitlines()
    return []
