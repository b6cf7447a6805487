"""All that is known of a case once it has been proved, and tried on other compilers."""

from collections.abc import Sequence
from typing import NamedTuple

from dagfuzz.checking.checker import Checker
from dagfuzz.report.export.listing import View, view_of
from dagfuzz.report.export.versions import Version, other_versions
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.proving import QUICK_ATTEMPTS, Proof, prove_entry


class Evidence(NamedTuple):
    entry: Entry  # with the proven case, which may have grown
    proof: Proof
    view: View | None = None  # for a bug of LLVM that it does not notice
    versions: Sequence[Version] = ()  # the compiler that was asked for comes first

    @property
    def failing(self) -> list[Version]:
        return [version for version in self.versions if version.fails]

    @property
    def stock(self) -> Version | None:
        """The newest build without assertions that fails."""
        return next((each for each in self.failing if not each.has_assertions), None)


def gather(entry: Entry, checker: Checker, other_llcs: Sequence[str] = ()) -> Evidence:
    """Raises InputError unless the case still fails as it did."""
    proof = prove_entry(entry, checker, QUICK_ATTEMPTS)
    entry = entry._replace(case=proof.finding.case)
    settings, said = entry.case.llc_settings, proof.outcome.diagnostic
    if settings is None:
        return Evidence(entry, proof)
    compiler = checker.compiler
    view = None if said else view_of(proof, settings, compiler)
    lines = view.lines(compiler) if view else ()
    first = Version(compiler.release, compiler.has_assertions, True, "fails", said, lines)
    others = other_versions(entry, view, first, checker.llc, other_llcs)
    return Evidence(entry, proof, view, [first, *others])
