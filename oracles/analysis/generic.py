"""Tells a node that still needs selecting from a machine node, by its name.

A machine opcode can be spelt any way at all (AVR has `AtomicLoad8`), so only two kinds of name
count: those with a namespace, and those that LLVM's own nodes have.
"""

import re
from functools import lru_cache

from dagfuzz.model.dag import Node

_UNSELECTED = re.compile(
    r"\w+::\w+|llvm\..+|<<Unknown .*"
    r"|load|store|masked_(?:load|store|gather|scatter)|Atomic(?:Load|Store|Swap|CmpSwap|Fence)\D*"
    r"|callseq_(?:start|end)|br|brcond|brind|br_cc|br_jt|dynamic_stackalloc|stack(?:save|restore)"
    r"|add[ce]?|sub[ce]?|mul|mulh[su]|[su](?:div|rem|divrem|mul_lohi|min|max|addo|subo|mulo)"
    r"|and|or|xor|shl|sr[al]|rot[lr]|fsh[lr]|abs|bswap|bitreverse|ctpop|ct[lt]z(?:_zero_undef)?"
    r"|setcc|v?select|select_cc|(?:sign|zero|any|fp)_extend|sign_extend_inreg|truncate|bitcast"
    r"|f(?:add|sub|mul|div|rem|neg|abs|sqrt|ma|copysign)|fp_round|fp_to_[su]int|[su]int_to_fp"
    r"|strict_\w+|vecreduce_\w+|build_pair|BUILD_VECTOR|vector_shuffle|concat_vectors"
    r"|(?:insert|extract)_(?:vector_elt|subvector)|scalar_to_vector|splat_vector"
)
# The emitter handles these itself.
_NEVER_SELECTED = re.compile(
    r"EntryToken|TokenFactor|Copy(?:To|From)Reg|merge_values|inlineasm(?:_br)?"
    r"|(?:eh|annotation)_label|lifetime\.(?:start|end)|pseudoprobe"
)


def needs_selection(node: Node) -> bool:
    # AVR calls an instruction AtomicFence too, but drops the ordering and the scope.
    return _is_unselected(node.opcode) and (node.opcode, len(node.operands)) != ("AtomicFence", 1)


def is_selected_access(node: Node) -> bool:
    """A machine node that accesses memory, as one does that a load was folded into."""
    return bool(node.memory) and not needs_selection(node)


def is_generic(opcode: str) -> bool:
    """Whether this is certainly no machine opcode."""
    return _is_unselected(opcode) or _NEVER_SELECTED.fullmatch(opcode) is not None


@lru_cache(maxsize=8192)
def _is_unselected(opcode: str) -> bool:
    return _UNSELECTED.fullmatch(opcode) is not None
