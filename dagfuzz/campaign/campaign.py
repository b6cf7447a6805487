"""A campaign from its options to its saved result, whoever runs the jobs."""

from pathlib import Path

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.planning import make_plan
from dagfuzz.campaign.tally import Tally
from dagfuzz.campaign.targets import Notify
from dagfuzz.errors import DagfuzzError
from dagfuzz.model.summary import Summary, TargetSummary
from dagfuzz.options import Options
from dagfuzz.oracles import ORACLES
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.files import StorageError
from dagfuzz.store.state import State


class Campaign:
    def __init__(self, options: Options, notify: Notify = lambda _: None) -> None:
        self.clock = Clock(options.time_budget)
        self.corpus = Corpus(Path(options.corpus), options.llvm_arg)
        for error in self.corpus.damaged:
            notify(f"passed over {error}")
        self.plan = make_plan(options, self.corpus, notify)
        self.clock.allow_at_least(min(options.time_budget or 0, 2.0))  # however long that took
        self.oracles = list(options.oracle or ORACLES)
        summary = Summary(
            self.plan.seed, targets={t.name: TargetSummary() for t in self.plan.targets}
        )
        self.tally = Tally(self.corpus, summary, lambda: self.clock.elapsed)

    def finish(self) -> None:
        """Closes the record and stores it. A failure to write is left in `tally.storage_error`."""
        self.tally.finish()
        try:
            State(self.corpus.root).save(self.tally.summary, self.plan.shard, self.tally.keepers)
        except StorageError as error:
            self.tally.storage_error = self.tally.storage_error or error

    def require_a_result(self) -> None:
        """A run that could not save, or in which no oracle had what it needs, is no clean run."""
        if self.tally.storage_error:
            raise self.tally.storage_error
        summary = self.tally.summary
        if summary.oracles or self.tally.findings:
            return
        if summary.checked:
            needs = "; ".join(f"{name} needs {ORACLES[name].needs}" for name in self.oracles)
            raise DagfuzzError(f"nothing was checked: {needs}")
        if any(target.unsupported for target in summary.targets.values()):
            raise DagfuzzError("nothing was checked: the compiler accepted no program")
