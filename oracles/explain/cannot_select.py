"""Explains one "Cannot select", from as much of the DAG, the trace and the table as there is."""

from collections.abc import Mapping

from dagfuzz.formats.dag import print_node
from dagfuzz.formats.diagnostics.parts import Unselected, read_subtree, read_unselected
from dagfuzz.model.dag import CHAIN, Dag, Node
from dagfuzz.model.trace import BlockTrace, Diagnostic, Match, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import needs_selection
from dagfuzz.oracles.analysis.keys import unselected_key
from dagfuzz.oracles.explain.diagnostics import Advice, advised, sentence
from dagfuzz.oracles.explain.matcher_steps import Depth, RefusingStep, intended_step
from dagfuzz.oracles.explain.merge_replay import Account, MergeReplayer
from dagfuzz.oracles.explain.unselected_nodes import (
    PLAIN_OPERATION,
    PREDICATE_OFF,
    USE_A_NODE,
    advise_on_node,
)
from dagfuzz.oracles.oracle import SELECTED, SELECTION

MAX_INDICES = 8  # refusals listed when the table is not there to choose among them

_GET_TRACE = (
    "To see which step refused it, run an assertions build of llc with -debug-only=isel and "
    "check the whole log."
)
_GET_TABLE = (
    "To learn what a step means, add the lines at those indices from the build's "
    "<Target>GenDAGISel.inc (-DLLVM_OMIT_DAGISEL_COMMENTS=OFF keeps the index comments)."
)
_GET_DAG = (
    'To find the node that refused it, add this block\'s "Optimized legalized selection DAG": an '
    "assertions build of llc prints it with -debug-only=isel,isel-dump (-debug in old versions)."
)
_MISTAKEN_OPCODE = (
    "If nothing in the input calls for this operation: a machine opcode was passed to getNode, "
    "and read as the generic opcode with the same number. Use getMachineNode."
)
_MAY_BE_THE_MERGE = (
    "If one of those steps is OPC_EmitMergeInputChains, the pattern fits, and the chain merge "
    "refused it."
)


def explain_cannot_select(trace: Trace, diagnostic: Diagnostic) -> Violation:
    subject = read_unselected(diagnostic.summary)
    index, match = _failed_match(trace, subject)
    block = trace.blocks[index] if index is not None else BlockTrace("")
    nodes = nodes_at(block, match)
    name = match.root.name if match else subject.name or _only_node(nodes, subject.opcode)
    opcode = subject.opcode or (match.root.opcode if match else "the node")
    label = f"{name} ({opcode})" if name else opcode
    advice = advise_on_unselected(diagnostic, opcode, nodes.get(name), nodes)
    account = Account(nodes=[name] if name else [])

    step = intended_step(match.refused_at, trace.matcher_table) if match else None
    if opcode in trace.target.instructions:
        advice = Advice(
            facts=f"{opcode} is a machine opcode, but this node was built as a generic one, so "
            "the matcher took it for something still to select.",
            fix=USE_A_NODE,
        )
    elif match and step:
        _explain_step(account, step)
        if step.family.depth is Depth.MERGE:
            _replay_merges(account, trace, block, match, step)
        elif step.asks_for_a_pattern and advice.fix and not opcode.startswith("llvm."):
            account.fix = advice.fix  # which names the hook
        advice = Advice(
            "", " ".join(account.facts), tuple(dict.fromkeys(account.likely)), account.fix
        )
    else:
        if not trace.observed and advice.title == PLAIN_OPERATION:
            advice = advice._replace(likely=(*advice.likely, _MISTAKEN_OPCODE))
        advice = _without_table(advice, match)

    involved = tuple(dict.fromkeys(account.nodes))
    violation = Violation(
        "selected",
        "cannot-select",
        f"No pattern selected {label}.",
        stage=SELECTION,
        nodes=involved,
        block=index,
        excerpt=tuple(print_node(nodes[name]) for name in involved if name in nodes),
        llvm_says=diagnostic.summary,
        key=unselected_key(subject.opcode),
    )
    said = f"{advice.facts} The compiler says: {sentence(diagnostic.summary)}"
    return advised(violation, advice._replace(facts=said.lstrip()))


def advise_on_unselected(
    diagnostic: Diagnostic, opcode: str, node: Node | None, nodes: Mapping[str, Node]
) -> Advice:
    """From what the node is. The error's own print of it serves where there is no DAG."""
    subtree = read_subtree(diagnostic.text or diagnostic.summary)
    known = {**nodes, **{each.name: each for each in subtree}}
    return advise_on_node(opcode, subtree[0] if subtree else node, known)


def _failed_match(trace: Trace, subject: Unselected) -> tuple[int | None, Match | None]:
    """The block in which selection stopped, and the match that failed there."""
    blocks = list(enumerate(trace.blocks))[::-1]
    for index, block in blocks:
        for match in reversed(block.matches):
            if not match.selected and subject.name in ("", match.root.name):
                return index, match
    for index, block in blocks:
        if any(subject.name in dag.nodes for dag in block.dags):
            return index, None
    return (blocks[0][0] if blocks else None), None


def nodes_at(block: BlockTrace, failed: Match | None) -> dict[str, Node]:
    """The DAG as the failing match saw it, as far as the trace records the edits before it."""
    nodes: dict[str, Node] = {}
    for dag in block.dags:
        if dag.stage != SELECTED:
            # A fragment, such as the subtree in the error itself, only updates what it shows.
            nodes = dict(dag.nodes) if dag.complete else nodes | dag.nodes
    for match in block.matches:
        if match is failed:
            nodes[match.root.name] = match.root
            break
        nodes.update((node.name, node) for node in match.changed)
        for name in match.removed:
            nodes.pop(name, None)
    return nodes


def _only_node(nodes: dict[str, Node], opcode: str) -> str:
    names = [node.name for node in nodes.values() if node.opcode == opcode]
    return names[0] if len(names) == 1 else ""


def _explain_step(account: Account, step: RefusingStep) -> None:
    is_merge = step.family.depth is Depth.MERGE
    account.facts.append(
        f"The closest pattern was refused at index {step.position}, {step.name}"
        f"{', the chain merge' if is_merge else ''}. That step {step.family.meaning}."
    )
    account.fix = step.family.fix


def _replay_merges(
    account: Account, trace: Trace, block: BlockTrace, failed: Match, step: RefusingStep
) -> None:
    root, nodes = failed.root.name, nodes_at(block, failed)
    has_whole_dag = any(dag.complete for dag in block.dags)
    replayer = _replayer(trace, block, nodes)
    if not (step.name.endswith("1_0") and CHAIN in failed.root.types):
        account.fix += " If the pattern folds a load, add one that does not."
    # The subtree that LLVM prints with the error holds operands only, and the merge needs users.
    if not replayer.has_users(root) and not has_whole_dag:
        account.facts.append(_GET_DAG)
        account.likely.append(
            "In LLVM 3.x, a user of the node's chain, perhaps behind a TokenFactor, is not "
            "marked as selected: it is dead, or custom selection left it behind."
        )
        return
    if failed.merge and all(name in nodes for name in failed.merge.matched):
        patterns = [failed.merge.matched]
    else:
        patterns = replayer.possible_patterns(root, step.name)
    if has_whole_dag and not Graph(Dag(nodes, root, complete=False)).cyclic:
        account.facts.append("The DAG has no cycle.")
    for matched in patterns:
        replayer.replay(root, matched, account)


def _replayer(trace: Trace, block: BlockTrace, nodes: dict[str, Node]) -> MergeReplayer:
    visited = {match.root.name for match in block.matches if match.selected}
    if not any(match.changed for match in block.matches):
        return MergeReplayer(nodes, visited, exact=False)
    # An engine that records its edits shows what became of each node that it visited.
    selected = {
        name
        for name, node in nodes.items()
        if node.opcode in trace.target.instructions
        or (name in visited and not needs_selection(node))
    }
    return MergeReplayer(nodes, selected, exact=True)


def _without_table(advice: Advice, match: Match | None) -> Advice:
    """Adds what the matcher's trace tells on its own."""
    if match is None or not match.refused_at:
        return advice._replace(more=_GET_TRACE)
    if match.refused_at == (0,):
        facts = "The matcher failed at index 0: no pattern starts with this opcode."
        likely = tuple(cause for cause in advice.likely if not cause.startswith(PREDICATE_OFF))
        return advice._replace(facts=f"{advice.facts} {facts}".lstrip(), likely=likely)
    indices = ", ".join(map(str, match.refused_at[-MAX_INDICES:]))
    facts = f"{advice.facts} The matcher's last refusals were at index {indices}.".lstrip()
    may_be_merge = CHAIN in match.root.types and match.root.opcode not in ("load", "store")
    likely = advice.likely + (_MAY_BE_THE_MERGE,) * may_be_merge
    return advice._replace(facts=facts, likely=likely, more=_GET_TABLE)
