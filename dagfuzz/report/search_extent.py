"""How much a campaign looked at: the seeds that it used, and what it never reached."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from dagfuzz.model.summary import SeedSummary, Summary
from dagfuzz.report.text import count, plain

MAX_NAMED = 5


def seed_lines(seeds: SeedSummary) -> Iterator[Text]:
    if not (seeds.files or seeds.cases or seeds.unusable):
        return
    parts = [f"{len(seeds.files_read):,} of {count(seeds.files, 'file')} read"] * bool(seeds.files)
    parts += [count(seeds.functions, "function")] * bool(seeds.files)
    parts += [f"{count(seeds.cases, 'case')} of the corpus"] * bool(seeds.cases)
    parts += [count(seeds.mutants, "mutant")]
    parts += [f"of which {seeds.fail_as_seed:,} fail as their seed does"] * bool(seeds.fail_as_seed)
    ending = f". {len(seeds.unusable):,} could not be used:" if seeds.unusable else "."
    yield Text.assemble(("Seeds: ", "bold"), ", ".join(parts), ending)
    for line in _first([f"{name}: {reason}" for name, reason in seeds.unusable.items()]):
        yield plain(f"  {line}", "dim")


def unreached_lines(summary: Summary) -> Iterator[Text]:
    known = {name: target for name, target in summary.targets.items() if target.all_opcodes}
    shares = (
        f"{len(target.opcodes_never_reached):,} of {target.all_opcodes:,} on {name}"
        for name, target in known.items()
    )
    if known:
        heading = "Opcodes never selected (--json names them): "
        yield Text.assemble((heading, "bold"), plain("; ".join(shares)))
    for name, target in known.items():
        if target.all_patterns:
            unreached = target.patterns_never_reached
            share = f"at least {len(unreached):,} of {target.all_patterns:,}"
            yield Text.assemble(plain(f"Patterns never matched on {name}: ", "bold"), share)
            yield from (plain(f"  {line}", "dim") for line in _first(unreached))


def _first(lines: Sequence[str]) -> list[str]:
    more = len(lines) - MAX_NAMED
    return [*lines[:MAX_NAMED], *[f"and {more:,} more (see --json)"] * (more > 0)]
