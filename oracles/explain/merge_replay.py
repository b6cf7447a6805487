"""Replays LLVM's two chain merges on a DAG, to find what could have refused a pattern.

The legacy merge (LLVM 3.x) walks the users of each matched chain, through TokenFactors, and
refuses on meeting one that is neither matched nor selected. The modern merge walks operands: it
refuses when a matched node lies behind one of the input chains. Both first need a folded node's
value to have one use. Dead nodes count here, since the matcher sees their uses too.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from dagfuzz.model.dag import CHAIN, GLUE, Node, Use
from dagfuzz.oracles.analysis.graph import DATA, edge_kind
from dagfuzz.oracles.stages import label, listing

MAX_PATTERNS = 4  # guesses at which nodes a pattern covered
MAX_NAMED = 6  # nodes named in one sentence

_DO_NOT_FOLD = "The refusal is right. Add a pattern that takes the folded operand in a register."


@dataclass
class Account:
    """What is said of a failed selection."""

    facts: list[str] = field(default_factory=list)
    likely: list[str] = field(default_factory=list)
    nodes: list[str] = field(default_factory=list)
    fix: str = ""


class MergeReplayer:
    """`selected` names the nodes known to be selected; `exact` says that no other one is."""

    def __init__(self, nodes: Mapping[str, Node], selected: set[str], exact: bool) -> None:
        self.nodes = nodes
        self.selected = selected
        self.exact = exact
        self.users: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
        for node in nodes.values():
            for operand in node.operands:
                if isinstance(operand, Use):
                    self.users[operand.node, edge_kind(operand, nodes)].append(node.name)

    def has_users(self, name: str) -> bool:
        return any(self.users[name, kind] for kind in (CHAIN, GLUE, DATA))

    def possible_patterns(self, root: str, step: str) -> list[tuple[str, ...]]:
        """The chained nodes that a pattern could cover: its root, and a folded operand."""
        own = (root,) if CHAIN in self.nodes[root].types else ()
        if own and step.endswith("1_0"):
            return [own]
        near = self._operands([root], DATA)
        near += self._operands((n for n in near if CHAIN not in self.nodes[n].types), DATA)
        folded = [
            (*own, name)
            for name in dict.fromkeys(near)
            if CHAIN in self.nodes[name].types and self.nodes[name].opcode != "CopyFromReg"
        ]
        return folded[:MAX_PATTERNS] or ([own] if own else [])

    def replay(self, root: str, matched: Sequence[str], account: Account) -> None:
        account.nodes += matched
        for name in matched:
            if name != root and len(users := self.users[name, DATA]) > 1:
                account.facts.append(
                    f"Both merges refuse to fold {self._named([name])}: its value has more than "
                    f"one use, by {self._named(users)}."
                )
                account.nodes += users[:MAX_NAMED]
                account.fix = _DO_NOT_FOLD
                return
        self._modern(root, matched, account)
        self._legacy(matched, account)

    def _modern(self, root: str, matched: Sequence[str], account: Account) -> None:
        covered = self._named(matched)
        if len(matched) == 1:
            account.facts.append(
                f"The modern merge accepts {covered} alone: one node can make no cycle."
            )
            return
        inputs = self._input_chains(matched)
        glued = [name for name in self._operands([root], GLUE) if name in inputs]
        if between := self._behind(inputs, matched):
            account.facts.append(
                f"The modern merge refuses {covered}: the input chain {self._named(between[:1])} "
                f"depends on {between[1]}, so one node for them all would make a cycle."
            )
            account.nodes += between
            account.fix = _DO_NOT_FOLD
        elif glued and len(inputs) > 1:
            account.facts.append(
                f"The modern merge of recent versions refuses {covered}: {self._named(glued)} "
                "supplies the glue, and a TokenFactor would come between it and its user."
            )
            account.nodes += glued
            account.fix = _DO_NOT_FOLD
        else:
            account.facts.append(
                f"The modern merge accepts {covered}: no input chain depends on them."
            )

    def _legacy(self, matched: Sequence[str], account: Account) -> None:
        factors, users = self._chain_users(matched)
        unselected = [name for name in users if name not in self.selected]
        # A log says that a node was visited, not that custom code marked it as selected.
        suspects = unselected if self.exact else [*unselected, *sorted({*users} - {*unselected})]
        rule = "The legacy merge (LLVM 3.x) refuses a node whose chain has an unselected user"
        if not suspects and not factors:
            account.facts.append(f"{rule}, and this DAG shows none.")
            account.likely.append("The user was made after this dump, or is not part of it.")
            return
        behind = f", behind {self._named(factors)}" if factors and suspects else ""
        account.nodes += factors[:MAX_NAMED] + suspects[:MAX_NAMED]
        if self.exact and suspects:
            account.facts.append(f"{rule}, and that is so of {self._named(suspects)}{behind}.")
        else:
            used = self._named(suspects or factors)
            account.facts.append(
                f"{rule}, cycle or no cycle. This chain is used by {used}{behind}."
            )
        blamed = (suspects if self.exact else factors + suspects) or factors
        account.likely.append(
            f"Custom selection left {' or '.join(blamed[:MAX_NAMED])} unmarked, or replaced it "
            "and left the old node in the DAG, dead but still using the chain."
        )

    def _chain_users(self, matched: Sequence[str]) -> tuple[list[str], list[str]]:
        """The TokenFactors that the legacy walk passes through, and the nodes where it ends."""
        factors: list[str] = []
        users: list[str] = []
        seen, pending = set(matched), list(matched)
        for name in pending:
            for user in self.users[name, CHAIN]:
                if user not in seen:
                    seen.add(user)
                    if self.nodes[user].opcode == "TokenFactor":
                        factors.append(user)
                        pending.append(user)
                    else:
                        users.append(user)
        return factors, users

    def _input_chains(self, matched: Sequence[str]) -> list[str]:
        inputs: list[str] = []
        seen, pending = set(matched), self._operands(matched, CHAIN)
        for name in pending:
            if name not in seen:
                seen.add(name)
                if self.nodes[name].opcode == "TokenFactor":
                    pending += self._operands([name], CHAIN)
                elif self.nodes[name].opcode != "EntryToken":
                    inputs.append(name)
        return inputs

    def _behind(self, inputs: Sequence[str], matched: Sequence[str]) -> list[str]:
        """An input chain and the matched node that it depends on, if there is such a pair."""
        reached_from = {name: name for name in inputs}
        pending = list(inputs)
        for name in pending:
            for operand in self._operands([name], CHAIN, GLUE, DATA):
                if operand in matched:
                    return [reached_from[name], operand]
                if operand not in reached_from:
                    reached_from[operand] = reached_from[name]
                    pending.append(operand)
        return []

    def _operands(self, names: Iterable[str], *kinds: str) -> list[str]:
        return [
            operand.node
            for name in names
            for operand in self.nodes[name].operands
            if isinstance(operand, Use) and edge_kind(operand, self.nodes) in kinds
        ]

    def _named(self, names: Sequence[str]) -> str:
        return listing([label(self.nodes[name]) for name in names])
