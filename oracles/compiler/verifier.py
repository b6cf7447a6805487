"""verifier: LLVM's machine verifier accepts the code.

Sound by LLVM's own definition of valid machine code. One mistake often sets off several errors,
so those that follow from an earlier one are left out: a second error on one instruction, and any
complaint about call frames after the first.
"""

import re
from collections.abc import Iterator

from dagfuzz.formats.diagnostics.parts import read_verifier_error
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.keys import opcode_family, wording
from dagfuzz.oracles.explain.diagnostics import advised, diagnostics_of
from dagfuzz.oracles.explain.verifier_errors import advise_on_verifier_error
from dagfuzz.oracles.oracle import MACHINE_CODE, Oracle

_CALL_FRAMES = re.compile(r"Frame(?:Setup|Destroy)|stack state|stack adjustment|Call frame size")
_SELECTION = re.compile(r"Instruction Selection|ISel")
_SPECIAL_REGISTER = re.compile(r"implicit (?:killed )?(\$[a-z_]+)")
# After a slot index, definitions, and flags such as `nofpexcept` or `frame-setup`.
_OPCODE = re.compile(r"(?:\d+B\s+)?(?:[^=;]*? = )?(?:[a-z-]+ +(?=[A-Za-z]))*([A-Za-z]\w*)")


def _check(trace: Trace) -> Iterator[Violation]:
    seen: set[str] = set()
    for diagnostic in diagnostics_of(trace, "verifier"):
        rule, after, fields = read_verifier_error(diagnostic.text)
        rule = rule or diagnostic.summary.removeprefix("Bad machine code: ")
        instruction = fields.get("instruction", "")
        opcode = found[1] if (found := _OPCODE.match(instruction)) else ""
        key = " | ".join(
            filter(None, (wording(rule), _culprit(opcode, rule, after, fields), after))
        )
        subjects = {key, instruction or key, "call frames" if _CALL_FRAMES.search(rule) else key}
        is_new = seen.isdisjoint(subjects)
        seen |= subjects
        if not is_new:
            continue
        when = f" {after[0].lower()}{after[1:]}" if after else ""
        operands = (f"{name}: {text}" for name, text in fields.items() if "operand" in name)
        violation = Violation(
            "verifier",
            diagnostic.kind,
            f"The machine verifier rejects {opcode or 'the code'}{when}: {diagnostic.summary}",
            key=key,
            stage=MACHINE_CODE,
            excerpt=(instruction, *operands) if instruction else (),
            llvm_says=diagnostic.summary,
        )
        yield advised(violation, advise_on_verifier_error(diagnostic, trace))


def _culprit(opcode: str, rule: str, after: str, fields: dict[str, str]) -> str:
    """Nothing where the instruction is a bystander, which would split one bug many ways."""
    if (after and not _SELECTION.search(after)) or "without a def" in rule:
        return ""
    for operand in fields.values() if "undefined physical register" in rule else ():
        if special := _SPECIAL_REGISTER.fullmatch(operand):
            return special[1]  # all its readers have the same fault
    return opcode_family(opcode)


ORACLE = Oracle(
    name="verifier",
    statement="LLVM's machine verifier accepts the code.",
    needs="a run with -verify-machineinstrs, or its error message",
    applies=lambda trace: trace.verified or bool(diagnostics_of(trace, "verifier")),
    check=_check,
    reads_dags=False,
)
