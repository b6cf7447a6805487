"""A campaign from its options to its saved result, whoever runs the jobs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.make_plan import make_plan
from dagfuzz.campaign.tally import Tally
from dagfuzz.campaign.targets import Notify
from dagfuzz.campaign.unreached import Selectable
from dagfuzz.checking.declarations import Declarations, records_of
from dagfuzz.checking.settings import ALL
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.errors import DagfuzzError
from dagfuzz.llvm.opcode_names import bundled_opcodes
from dagfuzz.model.settings import REFERENCE, SDAG, SELECTORS
from dagfuzz.model.summary import Summary, TargetSummary
from dagfuzz.model.tablegen import LintFinding
from dagfuzz.options import Options
from dagfuzz.oracles import ORACLES
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.files import StorageError
from dagfuzz.store.state import SearchState
from dagfuzz.triage.linting import lint_findings


class Campaign:
    def __init__(
        self,
        options: Options,
        notify: Notify = lambda _: None,
        on_lint: Callable[[list[LintFinding]], None] = lambda _: None,
    ) -> None:
        self._options = options
        records = records_of(options)
        self.linted = lint_findings(records, Path(options.corpus), notify) if records else []
        on_lint(self.linted)
        declarations = Declarations.of(records, options)
        self._declared = Selectable.declared_in(records) if records else None
        self.clock = Clock(options.time_budget)
        self.corpus = Corpus(Path(options.corpus), options.llvm_arg)
        for error in self.corpus.damaged:
            notify(f"passed over {error}")
        self.plan = replace(make_plan(options, self.corpus, notify), declarations=declarations)
        self.clock.allow_at_least(min(options.time_budget or 0, 2.0))  # however long that took
        self.oracles = list(options.oracle or ORACLES)
        summary = Summary(
            self.plan.seed, targets={t.name: TargetSummary() for t in self.plan.targets}
        )
        summary.seeds.files = len(self.plan.seed_files)
        self.tally = Tally(self.corpus, summary, lambda: self.clock.elapsed)

    @property
    def found_something_new(self) -> bool:
        return bool(self.tally.unaccepted) or not all(each.accepted for each in self.linted)

    def finish(self) -> None:
        """Closes the record and stores it. A failure to write is left in `tally.storage_error`."""
        self.tally.finish()
        self._note_unreached()
        self.tally.summary.incomplete += self._shortfalls()
        try:
            SearchState(self.corpus.root).save(
                self.tally.summary, self.plan.shard, self.tally.seeds
            )
        except StorageError as error:
            self.tally.storage_error = self.tally.storage_error or error

    def require_a_result(self) -> None:
        """A run that found nothing new is clean only if it checked all that it was asked to."""
        if self.tally.storage_error:
            raise self.tally.storage_error
        if self.tally.summary.incomplete and not self.found_something_new:
            raise DagfuzzError("\n".join(self.tally.summary.incomplete))

    def _note_unreached(self) -> None:
        for name, target in self.tally.summary.targets.items():
            selected = self.tally.opcodes_on(name)
            if self._declared and self._declared.covers(selected):
                self._declared.note_unreached(selected, target)
            elif name != REFERENCE and not self._options.llc:
                Selectable(bundled_opcodes(name)).note_unreached(selected, target)

    def _shortfalls(self) -> Iterator[str]:
        summary, options = self.tally.summary, self._options
        if summary.incomplete:  # a job gave up, which explains the rest
            return
        if options.seeds and summary.seeds.unusable and not summary.seeds.functions:
            name, reason = next(iter(summary.seeds.unusable.items()))
            yield f"no seed could be used: {name}: {reason}"
            return
        if options.seeds and not summary.seeds.functions:
            yield "the run ended before any seed was checked"
        # Among all targets, some can never be run.
        is_sweep = ALL in options.target and summary.oracles[EXECUTION]
        must_execute = options.execute and (options.target or options.runner) and not is_sweep
        for name, target in summary.targets.items():
            if not self.plan.targets and summary.checked > summary.not_checked.total():
                break  # nobody asked for this target, which a few seeds may have brought in
            if target.not_checked.total() > target.checked:
                reason, _ = target.not_checked.most_common(1)[0]
                share = "most runs were not" if target.checked else "nothing was"
                yield f"{name}: {share} checked: {reason}"
            elif not target.checked and (options.target or not summary.checked):
                yield f"{name}: the run ended before anything was checked"
            elif must_execute and _nothing_executed(target):
                yield f"{name}: nothing was executed: {target.not_executed.most_common(1)[0][0]}"
            else:
                yield from self._idle_selectors(name, target)
        idle = [name for name in options.oracle if not summary.oracles[name]]
        if idle and summary.checked:
            needs = "; ".join(f"{name} needs {ORACLES[name].needs}" for name in idle)
            yield f"{'not all' if summary.oracles else 'nothing'} was checked: {needs}"

    def _idle_selectors(self, name: str, target: TargetSummary) -> Iterator[str]:
        """Of those that were asked for, by --selector or by an option of llc."""
        shares = self.plan.selectors.get(name, {})
        for selector in shares if self._options.selector or SDAG not in shares else ():
            if target.checked and not target.selectors[selector]:
                reasons = (r for r, _ in target.fallback_reasons.most_common())
                own = (r for r in reasons if r.startswith(f"{selector}: "))
                cause = next(own, ": the run ended before its turn").partition(": ")[2]
                yield f"{name}: {SELECTORS[selector]} compiled nothing itself: {cause}"


def _nothing_executed(target: TargetSummary) -> bool:
    return bool(target.not_executed) and not target.oracles[EXECUTION]
