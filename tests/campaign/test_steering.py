import random
from statistics import median

from commands import X86

from dagfuzz.campaign.coverage import NearMisses, coverage, is_opcode
from dagfuzz.campaign.generators import (
    FuzzTarget,
    LlvmPrograms,
    ReferencePrograms,
    reference_target,
)
from dagfuzz.campaign.plan import Plan
from dagfuzz.campaign.search import TargetSearch
from dagfuzz.campaign.steering import (
    CRASH_COST,
    HANG_COST,
    LEAST_CHANCE,
    Avoidance,
    Costs,
    Payoffs,
    trait,
)
from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Verdict

FOLDS_A_LOAD = """define i32 @f(ptr %p, i32 %x) {
  %v = load i32, ptr %p
  %r = add i32 %v, %x
  ret i32 %r
}"""


def test_a_trait_that_always_crashes_is_tried_rarely_and_its_company_as_before():
    avoidance, load, bad = Avoidance(), trait("load"), trait("bad")
    for run in range(300):
        crashes = run % 30 == 0
        avoidance.record({load, *[bad] * crashes}, CRASH_COST * crashes)
    assert LEAST_CHANCE <= avoidance.chance({load, bad}) < 0.1
    assert avoidance.chance({load}) > 0.8


def test_a_huge_trace_counts_as_waste_and_a_usual_one_does_not():
    costs = Costs()
    sizes = [1000] * 20 + [50_000]
    *usual, huge = (costs.waste(Outcome(X86, Trace(), Verdict(), "x" * size)) for size in sizes)
    assert max(usual) < 0.01
    assert huge > 30


def test_time_moves_to_what_pays_and_nothing_is_starved():
    payoffs = Payoffs()
    for _ in range(500):
        payoffs.record(["rich"], 3)
        payoffs.record(["spent"], 0)
    weights = payoffs.weights()
    assert weights["rich"] > 1 > weights["spent"] >= 0.5


def test_coverage_has_opcodes_matcher_steps_and_folds():
    with Checker() as checker:
        tokens = coverage(checker.run(FOLDS_A_LOAD, X86))
    assert {token for token in tokens if is_opcode(token)} == {"COPY", "ADD32rm", "RET"}
    assert any(token.isdigit() for token in tokens)
    assert any(token.startswith("*ADD32rm load") for token in tokens)


def search_with(**fields):
    target = reference_target()
    return TargetSearch(ReferencePrograms(target), Plan([target], seed=1, **fields))


def test_a_program_is_kept_only_the_first_time_that_it_reaches_something():
    search = search_with()
    settings, (trial, *_) = search.next_batch(random.Random(1), 5)
    outcome = Checker().run(trial.subject, settings)
    assert search.learn(trial, outcome)[1].recipe == trial.recipe
    assert search.learn(trial, outcome) == (set(), None)
    assert search_with(feedback=False).learn(trial, outcome)[1] is None


def test_programs_are_grown_to_the_size_asked_for():
    _, trials = search_with(size=30).next_batch(random.Random(1), 20)
    assert median(trial.subject.instructions for trial in trials) >= 30


def test_shards_and_jobs_draw_different_inputs():
    plans = [Plan([], seed=1, shard=(shard, 2)) for shard in (1, 2)]
    assert len({plan.rng(job).random() for plan in plans for job in (0, 1)}) == 4


def test_a_grown_recipe_builds_the_same_program_again():
    search = search_with(size=40)
    settings, trials = search.next_batch(random.Random(2), 40)
    assert all(search.generator.build(trial.recipe, settings) == trial.subject for trial in trials)


def test_a_payoff_is_for_each_run_however_many_there_were():
    payoffs = Payoffs()
    for _ in range(100):
        payoffs.record(["often"], 4)
    for _ in range(5):
        payoffs.record(["seldom"], 8)
    assert payoffs.weights()["seldom"] > payoffs.weights()["often"]


def test_an_untried_processor_comes_before_one_that_was_tried():
    def processors_in_twelve_batches(seed, **fields):
        source = LlvmPrograms(FuzzTarget(X86.triple, builtin_profile("x86_64")))
        search, rng, tried = (
            TargetSearch(source, Plan([], seed, **fields)),
            random.Random(seed),
            set(),
        )
        for _ in range(12):
            settings, trials = search.next_batch(rng, 1)
            tried.add(settings.processor)
            for trial in trials:
                search.learn(trial, Outcome(settings, Trace(), Verdict()))
        return len(tried)

    steered = sum(processors_in_twelve_batches(seed) for seed in range(5))
    assert steered > 1.1 * sum(processors_in_twelve_batches(s, feedback=False) for s in range(5))


def test_a_program_that_outgrows_its_trace_is_as_wasteful_as_a_hang():
    assert Costs().waste(Outcome(X86, Trace(), Verdict(), outgrew_trace=True)) == HANG_COST


def test_the_seed_that_got_furthest_into_a_pattern_is_mutated_until_one_matches_it():
    rng, near_misses = random.Random(1), NearMisses()
    near_misses.record({"100>101", "ADD32rr"}, "refused by the first check")
    assert near_misses.nearest(rng) is None
    near_misses.record({"100>120"}, "far")
    near_misses.record({"100>110"}, "less far")
    assert near_misses.nearest(rng) == "far"
    near_misses.record({"100"}, "matched")
    near_misses.record({"100>130"}, "too late")
    assert near_misses.nearest(rng) is None


def test_a_pattern_that_no_mutant_reaches_is_given_up():
    rng, near_misses = random.Random(1), NearMisses()
    near_misses.record({"100>120"}, "needs another subtarget")
    assert 1 < len(list(iter(lambda: near_misses.nearest(rng), None))) < 50


def test_the_matcher_refuses_further_on_where_the_program_is_nearer_to_a_pattern():
    def refusals(ir):
        steps = (token.split(">") for token in coverage(checker.run(ir, X86)) if ">" in token)
        return {int(start): int(end) for start, end in steps}

    with Checker() as checker:
        far = refusals(FOLDS_A_LOAD.replace("load i32, ptr %p", "mul i32 %x, %x"))
        near = refusals(FOLDS_A_LOAD.replace("load i32", "load volatile i32"))
    assert any(end > far.get(start, end) for start, end in near.items())
