"""What `--td` and a profile tell the oracles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dagfuzz.errors import InputError
from dagfuzz.formats.profile import read_profile
from dagfuzz.formats.text import read_file
from dagfuzz.llvm.targets import back_end_of, nodes_of
from dagfuzz.llvm.tblgen import load_records
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.profile import Profile
from dagfuzz.model.tablegen import Records
from dagfuzz.model.trace import Trace
from dagfuzz.options import Options
from dagfuzz.oracles.records.facts import facts_from_records, with_records
from dagfuzz.semantics.dag.translation.vocabulary import check_nodes
from dagfuzz.strategies import FEATURES

Nodes = Mapping[str, str]


def records_of(options: Options) -> Records | None:
    if not options.td:
        return None
    return load_records(options.td, options.include, options.define, options.tblgen)


def load_profile(path: Path) -> Profile:
    try:
        return read_profile(read_file(path), FEATURES, _check_nodes)
    except InputError as error:
        raise error.within(path) from error


def _check_nodes(profile: Profile) -> None:
    check_nodes(dict(profile.nodes), nodes_of(back_end_of(profile.triple)))


def _profiles_with_nodes(options: Options) -> list[Profile]:
    """The one that was named, or else those that the corpus keeps."""
    stored = sorted(Path(options.corpus).glob("profiles/*.toml"))
    paths = (path for path in stored if path.is_file() and b"nodes" in path.read_bytes())
    profiles = map(load_profile, [Path(options.profile)] if options.profile else paths)
    return [profile for profile in profiles if profile.nodes]


class Declarations:
    """The facts from a target's records and profile. Unlike the records, they are small."""

    def __init__(self, records: Records | None, profiles: Sequence[Profile] = ()) -> None:
        self._facts = facts_from_records(records) if records else None
        self._opcodes = frozenset(records.instructions if records else ())
        self._nodes = {back_end_of(each.triple): dict(each.nodes) for each in profiles}
        self._merged: dict[tuple[TargetFacts, bool], TargetFacts] = {}

    @classmethod
    def of(cls, records: Records | None, options: Options) -> "Declarations | None":
        profiles = _profiles_with_nodes(options)
        return cls(records, profiles) if records or profiles else None

    def describe(self, trace: Trace) -> None:
        """Code with an opcode that the records lack is another back end's, and is left alone."""
        known = trace.target
        if known.has_given_nodes:
            return
        blocks = trace.machine.blocks if trace.machine else ()
        opcodes = {each.opcode for block in blocks for each in block.instructions}
        is_ours = opcodes <= self._opcodes if opcodes else not known.reserved
        key = known, is_ours and not known.instructions
        if key not in self._merged:  # one at a time, since a log's guesses may all differ
            self._merged = {key: self._merge(*key)}
        trace.target = self._merged[key]

    def _merge(self, known: TargetFacts, takes_records: bool) -> TargetFacts:
        nodes = self._nodes_for(known)
        facts = with_records(known, self._facts) if self._facts and takes_records else known
        if not nodes:
            return facts
        # Where two keys name one node, the later wins.
        others = {key: text for key, text in facts.nodes.items() if key not in nodes}
        return replace(facts, nodes={**others, **nodes}, has_given_nodes=True)

    def _nodes_for(self, known: TargetFacts) -> Nodes:
        """A log may not say which back end wrote it. Then it is taken for the one profile's."""
        if known.name == TargetFacts().name and len(self._nodes) == 1:
            return next(iter(self._nodes.values()))
        return self._nodes.get(back_end_of(known.name), {})
