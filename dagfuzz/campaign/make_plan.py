"""From options to a plan. Whatever is wrong with the set-up is said here, before the long run."""

import random

from dagfuzz.campaign.plan import Plan
from dagfuzz.campaign.seeds.files import seed_files
from dagfuzz.campaign.targets import Notify, resolve_targets, why_not_runnable
from dagfuzz.checking.checker import Checker
from dagfuzz.checking.trials import runner_of
from dagfuzz.errors import DagfuzzError
from dagfuzz.model.settings import REFERENCE
from dagfuzz.options import Options
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.state import SearchState


def make_plan(options: Options, corpus: Corpus, notify: Notify) -> Plan:
    seed = random.randrange(1 << 32) if options.seed is None else options.seed
    files = seed_files(options.seeds, random.Random(seed))
    if options.target or options.profile or options.fault or not files:
        targets, selectors = resolve_targets(options, notify)
    else:
        targets, selectors = [], {}  # the seeds name their own
        with Checker(options.llc, options.oracle, execute=options.execute) as checker:
            checker.require_compiler()
    if files and [target.name for target in targets] == [REFERENCE]:
        raise DagfuzzError("seeds are compiled by LLVM, so --seeds needs one of its targets")
    # With a seed and a count of examples, the result must not depend on what earlier runs left.
    from_scratch = options.seed is not None and options.examples is not None
    state = SearchState(corpus.root)
    seeds = {} if from_scratch else {t.name: state.seeds(t.name) for t in targets}
    if options.execute and not options.runner:  # an earlier run may have had other systems
        seeds = {
            name: [s for s in kept if not why_not_runnable(s.settings)]
            for name, kept in seeds.items()
        }
    return Plan(
        targets=targets,
        seed=seed,
        examples=options.examples,
        max_findings=options.max_findings,
        oracles=options.oracle,
        llc=options.llc,
        jobs=options.jobs,
        shard=options.shard_numbers,
        feedback=options.feedback,
        execute=options.execute,
        runner=runner_of(options),
        size=options.size or 0,
        cases=list(corpus.entries),
        seeds=seeds,
        selectors=selectors,
        seed_files=files,
        seed_cases=list(corpus.entries) if options.feedback and not from_scratch else [],
        options=options,
    )
