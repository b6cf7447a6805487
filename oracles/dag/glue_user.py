"""glue-user: a glue result has at most one user.

Sound because glue means "directly before", and only one node can directly follow another. A glue
result with no user is common, and a dead user does not count. The glue that carries a convergence
token may be shared until selection, which gives each user its own.
"""

from collections.abc import Iterator

from dagfuzz.model.trace import BlockTrace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.stages import dag_oracle, family, has_glue, label, listing


def _find(graph: Graph, _: BlockTrace) -> Iterator[Violation]:
    taken = [source for sources in graph.glues.values() for source in sources]
    if len(taken) == len(set(taken)):
        return
    for name, uses in graph.glue_users.items():
        users = list(dict.fromkeys(uses))
        source = graph.nodes[name]
        if len(users) > 1 and source.opcode != "convergencectrl_glue":
            yield Violation(
                "glue-user",
                "shared-glue",
                f"The glue of {label(source)} goes to {len(users)} users, "
                f"{listing([label(graph.nodes[user]) for user in users])}, and only one can "
                "directly follow it.",
                nodes=(name, *users),
                llvm_says="Wrong topological sorting, or Node already inserted!",
                fix="Take fresh glue from each node, and pass that to the next: after every glued "
                "node, set Glue = Chain.getValue(1). If two nodes need one result, such as the "
                "flags, build its producer twice.",
                key=family(source),
            )


ORACLE = dag_oracle("glue-user", "A glue result has at most one user.", _find, has_glue)
