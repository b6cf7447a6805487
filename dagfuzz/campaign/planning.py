"""From options to a plan. Whatever is wrong with the set-up is said here, before the long run."""

import random

from dagfuzz.campaign.plan import Plan
from dagfuzz.campaign.targets import Notify, resolve_targets
from dagfuzz.checking.executing import why_not_runnable
from dagfuzz.options import Options
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.state import State


def make_plan(options: Options, corpus: Corpus, notify: Notify) -> Plan:
    targets = resolve_targets(options, notify)
    # With a seed and a count of examples, the result must not depend on what earlier runs left.
    from_scratch = options.seed is not None and options.examples is not None
    state = State(corpus.root)
    keepers = {} if from_scratch else {t.name: state.keepers(t.name) for t in targets}
    if options.execute:
        keepers = {
            name: [keeper for keeper in kept if not why_not_runnable(keeper.settings)]
            for name, kept in keepers.items()
        }
    return Plan(
        targets=targets,
        seed=random.randrange(1 << 32) if options.seed is None else options.seed,
        examples=options.examples,
        max_findings=options.max_findings,
        oracles=options.oracle,
        llc=options.llc,
        jobs=options.jobs,
        shard=options.shard_numbers,
        feedback=options.feedback,
        execute=options.execute,
        size=options.size or 0,
        cases=list(corpus.entries),
        keepers=keepers,
    )
