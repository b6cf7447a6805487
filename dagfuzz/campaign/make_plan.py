"""From options to a plan. Whatever is wrong with the set-up is said here, before the long run."""

import random

from dagfuzz.campaign.plan import Plan
from dagfuzz.campaign.targets import Notify, resolve_targets, why_not_runnable
from dagfuzz.options import Options
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.state import SearchState


def make_plan(options: Options, corpus: Corpus, notify: Notify) -> Plan:
    targets, selectors = resolve_targets(options, notify)
    # With a seed and a count of examples, the result must not depend on what earlier runs left.
    from_scratch = options.seed is not None and options.examples is not None
    state = SearchState(corpus.root)
    seeds = {} if from_scratch else {t.name: state.seeds(t.name) for t in targets}
    if options.execute:  # an earlier run may have had processors that cannot be emulated
        seeds = {
            name: [s for s in kept if not why_not_runnable(s.settings)]
            for name, kept in seeds.items()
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
        seeds=seeds,
        selectors=selectors,
    )
