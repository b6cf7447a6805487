"""What a corpus holds beside its cases: the programs worth keeping, and the last campaign's record.

Both live in `.state/`, which version control ignores. Losing them costs only a head start.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from dagfuzz.errors import InputError
from dagfuzz.formats.run_line import print_run_line, read_run_line
from dagfuzz.model.settings import AnySettings, ReferenceSettings
from dagfuzz.model.summary import Snapshot, Summary, TargetSummary
from dagfuzz.store.files import locked, write_atomically
from dagfuzz.strategies import Recipe

POOL_SIZE = 250  # seeds for each target
_DAMAGE = (ValueError, msgspec.DecodeError, InputError)
_RECORD_NAME = re.compile(r"\d+-of-(\d+)")


class Seed(NamedTuple):
    """A recipe that reached something new, and the settings under which it did."""

    recipe: Recipe
    settings: AnySettings


class SearchState:
    def __init__(self, corpus: Path) -> None:
        self._root = corpus / ".state"

    def seeds(self, target: str) -> list[Seed]:
        """A line that no longer makes sense is passed over."""
        seeds = []
        for line in _lines(self._seeds_path(target)):
            with suppress(*_DAMAGE):
                seeds.append(_read_seed(line))
        return seeds

    def save(
        self, summary: Summary, shard: tuple[int, int], seeds: Mapping[str, Iterable[Seed]]
    ) -> None:
        with locked(self._root):
            write_atomically(self._root / ".gitignore", "*\n")
            for target, kept in seeds.items():
                path = self._seeds_path(target)
                lines = dict.fromkeys([*_lines(path), *map(_print_seed, kept)])
                _write_lines(path, list(lines)[-POOL_SIZE:])
            self._write_record(f"{shard[0]}-of-{shard[1]}", summary)

    def merge(self, other: "SearchState") -> None:
        """The order of merging does not matter, and a second merge changes nothing."""
        if not other._root.is_dir():
            return
        with locked(self._root):
            write_atomically(self._root / ".gitignore", "*\n")
            for theirs in sorted(other._root.glob("programs/*.jsonl")):
                ours = self._root / "programs" / theirs.name
                # Lines open with random bytes, so the first in order are a fair sample.
                _write_lines(ours, sorted({*_lines(ours), *_lines(theirs)})[:POOL_SIZE])
            mine = dict(self._records())
            for name, summary in other._records():
                if name not in mine or summary.ended > mine[name].ended:
                    self._write_record(name, summary)

    def last_campaign(self) -> Summary | None:
        """The latest record, joined with those of the other shards of its matrix."""
        records = sorted(self._records(), key=lambda record: record[1].ended, reverse=True)
        if not records:
            return None
        matrix = records[0][0].partition("-")[2]
        return _join([summary for name, summary in records if name.partition("-")[2] == matrix])

    def _seeds_path(self, target: str) -> Path:
        name = re.sub(r"[^\w-]", "_", target)
        return self._root / "programs" / f"{name}.jsonl"

    def _write_record(self, name: str, summary: Summary) -> None:
        record = msgspec.json.encode(summary, enc_hook=dict).decode()
        _write_lines(self._root / "runs" / f"{name}.json", [record])

    def _records(self) -> Iterator[tuple[str, Summary]]:
        decoder = msgspec.json.Decoder(Summary, dec_hook=_counter)
        for path in sorted(self._root.glob("runs/*.json")):
            if _RECORD_NAME.fullmatch(path.stem):
                with suppress(*_DAMAGE):
                    yield path.stem, decoder.decode(path.read_bytes())


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8", "replace").splitlines() if path.is_file() else []


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    write_atomically(path, "".join(f"{line}\n" for line in lines))


class _SeedLine(msgspec.Struct):
    theme: str
    features: tuple[str, ...]
    steps: tuple[str, ...]
    run: str | None


def _print_seed(seed: Seed) -> str:
    recipe, settings = seed
    run = print_run_line(settings) or None
    steps = tuple(step.hex() for step in recipe.steps)
    return msgspec.json.encode(_SeedLine(recipe.theme.hex(), recipe.features, steps, run)).decode()


def _read_seed(line: str) -> Seed:
    data = msgspec.json.decode(line, type=_SeedLine)
    recipe = Recipe(data.features, bytes.fromhex(data.theme), tuple(map(bytes.fromhex, data.steps)))
    return Seed(recipe, read_run_line(data.run or "") or ReferenceSettings())


def _counter(_: type, counts: object) -> Counter[str]:
    return Counter(msgspec.convert(counts, dict[str, int]))


def _join(shards: list[Summary]) -> Summary:
    whole = Summary(shards[0].seed, shards[0].compiler, ended=shards[0].ended)
    latest = [Snapshot(0, 0, 0, 0)] * len(shards)
    for sample, number in sorted((s, n) for n, shard in enumerate(shards) for s in shard.samples):
        latest[number] = sample
        _, checked, coverage, findings = zip(*latest, strict=True)
        whole.samples.append(Snapshot(sample.seconds, sum(checked), max(coverage), max(findings)))
    for shard in shards:
        whole.seconds = max(whole.seconds, shard.seconds)
        whole.incomplete += shard.incomplete
        whole.seeds.add(shard.seeds)
        whole.signatures = sorted({*whole.signatures, *shard.signatures})
        for name, target in shard.targets.items():
            whole.targets.setdefault(name, TargetSummary()).add(target)
    return whole
