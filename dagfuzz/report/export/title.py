"""A title as LLVM's tracker has them: `[X86] Miscompile of sitofp i1 to float: wrong result`."""

import re

from dagfuzz.checking.failure_place import back_end
from dagfuzz.formats.diagnostics.parts import (
    read_assertion,
    read_unselected,
    running_pass,
    stack_frames,
)
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.llvm.targets import BACK_ENDS
from dagfuzz.model.finding import Case, Harm
from dagfuzz.model.program import Op, Program
from dagfuzz.model.settings import AnySettings
from dagfuzz.model.trace import Diagnostic
from dagfuzz.model.types import I1, Type
from dagfuzz.oracles.values.dag_value import NAME as DAG_VALUE
from dagfuzz.triage.operations import name_of, operations_of
from dagfuzz.triage.proving import Proof

MAX_NAMES = 2
MAX_QUOTE = 90  # characters

_WRONG = {
    "result": "wrong result",
    "argument": "wrong argument",
    "memory": "wrong bytes in memory",
    "call": "wrong call",
    "access-order": "accesses are reordered",
    "stack-pointer": "the stack pointer is not restored",
    "saved-register": "a callee-saved register is clobbered",
    "bad-jump": "jump to a wrong address",
    "stray-access": "access to a wrong address",
    "endless": "endless loop",
}
_STEPS = {
    "Initial": "Building the DAG",
    "Type-legalized": "Type legalization",
    "Vector-legalized": "Vector legalization",
    "Vector/type-legalized": "Type legalization",
    "Legalized": "Legalization",
    "Selected": "Instruction selection",
}
# A title outlives the names of nodes, values and blocks.
_NAMES = re.compile(r" \(t\d+\)| (?:of|to|in) (?:[%@]|bb\.)[\w.]*\w|\bt\d+ \((\S+)\)")


def components(settings: AnySettings) -> list[str]:
    name = back_end(settings).partition("+")[0]
    label = BACK_ENDS[name].label if name in BACK_ENDS else name.capitalize()
    return [label, *filter(None, [settings.special_selector])]


def symptom(proof: Proof) -> str:
    program, said = _function(proof.finding.case), proof.outcome.diagnostic
    harm, violation = proof.witness
    if swapped := proof.swapped:
        harm, violation = Harm.CODE, swapped
    subject = _subject(program) if program else ""
    if said:
        ending = f" ({subject})" if said.kind in ("verifier", "error") else f" with {subject}"
        return crash_words(said) + ending * bool(subject)
    miscompile = f"Miscompile of {subject}" if subject else "Miscompile"
    if (own := proof.finding.violation).oracle == DAG_VALUE:
        step = "DAG combining" if own.stage.startswith("Optimized") else _STEPS.get(own.stage)
        damage = "miscompiles {}" if harm.is_wrong_code else "turns {} into poison"
        return f"{step or own.stage} {damage.format(subject or 'a value')}"
    if harm is Harm.RUN:
        return f"{miscompile}: {_WRONG.get(violation.rule, violation.rule.replace('-', ' '))}"
    clause = re.split(
        r": |\. |, (?:which|although|and so|so|with) ", violation.message, maxsplit=1
    )[0]
    clause = _NAMES.sub(lambda found: found[1] or "", clause).removesuffix(".")
    if harm.is_wrong_code:
        return f"{miscompile}: {re.sub('^The ', 'the ', clause)}"
    return f"{clause} ({subject})" if subject else clause


def _function(case: Case) -> Program | None:
    """The largest, if the case has several."""
    parts = () if case.is_dag else ModuleReader(case.body).module()
    programs = (each for each in parts if isinstance(each, Program))
    return max(programs, key=lambda each: each.size, default=None)


def crash_words(said: Diagnostic) -> str:
    if said.kind == "cannot-select":
        return f"Cannot select {read_unselected(said.summary).opcode}"
    if said.kind == "hang":
        return "llc hangs"
    if assertion := read_assertion(said.text):
        message = re.search(r'&& "(.*)"', assertion.condition)
        words = (message[1] if message else assertion.condition).replace('" "', "")
        place = f" in {assertion.function}" if assertion.function else ""
        return f'Assertion "{_short(words)}" failed{place}'
    if said.kind == "signal":
        place = next(iter(stack_frames(said.text)), running_pass(said.text))
        return f"Crash in {place}" if place else "Crash"
    opening = {"unreachable": "UNREACHABLE", "fatal": "LLVM ERROR"}.get(said.kind)
    words = _short(said.summary.removeprefix("LLVM ERROR: "))
    return f'{opening} "{words}"' if opening else words[:1].upper() + words[1:]


def _short(words: str) -> str:
    words = words.rstrip(".! ")
    return words if len(words) <= MAX_QUOTE else f"{words[:MAX_QUOTE].rpartition(' ')[0]}..."


def _subject(program: Program) -> str:
    """What shrinking could not remove: "fptrunc fp128 to bfloat", "byval and tailcc"."""
    needed = operations_of(program)
    ops = [op for op in program.ops() if name_of(op) in needed.core and not op.traits.terminator]
    if len(set(map(name_of, ops))) > MAX_NAMES:  # casts mostly just make the types
        ops = [op for op in ops if op.traits.form != "cast"] or ops
    traits = needed.telling - set(map(name_of, program.ops()))  # conventions and attributes
    names = list(dict.fromkeys([*sorted(traits), *map(name_of, ops)]))
    names = [name.removeprefix("llvm.").replace("experimental.", "") for name in names]
    if len(ops) == 1 == len(names) and ops[0].traits.form == "cast":
        return f"{names[0]} {ops[0].operands[0].type} to {ops[0].type}"
    listed = " and ".join(names[:MAX_NAMES]) if len(names) <= MAX_NAMES else ", ".join(names[:3])
    types = [type_ for op in ops for type_ in _types(op)]
    types = types or [program.return_type, *(value.type for value, _ in program.parameters)]
    rarest = max(types, key=_rarity)
    if not listed:
        return f"{rarest} in a signature" if _rarity(rarest)[0] else ""
    return f"{listed} on {rarest}" if _rarity(rarest)[0] else listed


def _types(op: Op) -> list[Type]:
    return [*(value.type for value in op.operands), op.type]


def _rarity(type_: Type) -> tuple[int, int]:
    """Zero for a type that says nothing."""
    if not type_.element.bits or type_.is_structure:
        return 0, 0
    if type_ == I1:
        return 1, 0
    is_plain = type_.element in ("i32", "i64", "float", "double")
    return 2 * (not is_plain) + type_.is_vector + type_.element.is_float, type_.element.bits
