"""The pytest plugin's entry point. It imports nothing of dagfuzz until a flag asks for it."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("dagfuzz", "fuzzing LLVM's instruction selection")
    add = group.addoption
    add("--dagfuzz", action="store_true", help="replay the corpus and fuzz, as dagfuzz.toml says")
    add("--dagfuzz-corpus", metavar="DIR", help="replay the cases in DIR, and save new ones there")
    add("--dagfuzz-seconds", type=float, metavar="N", help="fuzz for N seconds on each worker")
    add("--dagfuzz-examples", type=int, metavar="N", help="fuzz for N runs in all")
    add("--dagfuzz-target", action="append", metavar="TARGET", help="fuzz this target; repeats")
    add("--dagfuzz-oracle", action="append", metavar="NAME", help="run only this oracle; repeats")
    add("--dagfuzz-selector", action="append", metavar="NAME", help="sdag, global or fast; repeats")
    add("--dagfuzz-seed", type=int, metavar="S", help="seed the campaign")
    add("--dagfuzz-shard", metavar="I/N", help="be shard I of a CI matrix of N")
    add("--dagfuzz-fault", metavar="NAME", help="plant this fault in the reference engine")
    add("--dagfuzz-llc", metavar="PATH", help="use this llc in place of the bundled LLVM")


def pytest_configure(config: pytest.Config) -> None:
    flags = {
        name.removeprefix("dagfuzz_"): tuple(value) if isinstance(value, list) else value
        for name, value in vars(config.option).items()
        if name.startswith("dagfuzz_") and value is not None
    }
    if flags or config.getoption("dagfuzz"):
        from dagfuzz.testing import activate

        activate(config, flags)
