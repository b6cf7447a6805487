"""What an engine did, as a set of tokens. A program that adds a token is worth keeping."""

import re

from dagfuzz.checking.checker import Outcome
from dagfuzz.model.trace import Trace

# An opcode is its own token. The others start with a character that no opcode does: a digit for
# a step of the matcher table, and `*` for a fold, a merge or a back-off.

_MACHINE_CODE = "# Machine code for function"
_FLAG = r"(?:frame-\w+|n[su]+w|exact|nnan|ninf|nsz|arcp|contract|afn|reassoc|nofpexcept|nomerge"
_FLAG += r"|disjoint|nneg|samesign|inbounds|unpredictable|noconvergent)"
_OPCODE = re.compile(rf"\n  (?:[^=\n]* = )?(?:{_FLAG} )*([A-Za-z_]\w*)(?![\w:])")
_MATCHER_STEP = re.compile(r" (?:index(?: to)?|to) (\d+)")
_BACK_OFFS = {
    "*interfering register": "    Interfering reg ",
    "*delayed call": "Interfering reg CallResource",
    "*backtrack": "ARTIFICIAL edge",
    "*clone": "    Duplicating SU",
    "*unfold": "Unfolding SU",
    "*register copy": "Adding an edge from SU",
}
_FOLD = re.compile(r"Morphed node: \S+ \S+ = (\w+)[^<\n]*<Mem:\(((?:volatile )?\w+ \w*)")


def coverage(outcome: Outcome) -> set[str]:
    return _coverage_of_log(outcome.log) if outcome.log else _coverage_of_trace(outcome.trace)


def machine_opcodes(log: str) -> set[str]:
    """The opcodes in the last machine function of a log."""
    start = log.rfind(_MACHINE_CODE)
    return set(_OPCODE.findall(log, start)) if start >= 0 else set()


def is_opcode(token: str) -> bool:
    return token[0] != "*" and not token[0].isdigit()


def _coverage_of_log(log: str) -> set[str]:
    # Straight from the text: building a Match for each node would double the cost of reading.
    tokens = machine_opcodes(log)
    position = 0
    while (start := log.find("===== Instruction selection begins", position)) >= 0:
        position = log.find("===== Instruction selection ends", start) % (len(log) + 1)
        tokens.update(_MATCHER_STEP.findall(log, start, position))
        tokens.update(f"*{opcode} {kind}" for opcode, kind in _FOLD.findall(log, start, position))
    if "    Interfering reg " in log:
        tokens.update(token for token, line in _BACK_OFFS.items() if line in log)
    return tokens


def _coverage_of_trace(trace: Trace) -> set[str]:
    tokens = {f"*{event}" for event in trace.events}
    for block in trace.blocks:
        for match in block.matches:
            tokens.update(map(str, match.refused_at))
            if match.result:
                tokens.add(match.result)
            if match.merge:
                tokens.add(f"*{match.result} {match.merge.algorithm} {len(match.merge.inputs)}")
    return tokens
