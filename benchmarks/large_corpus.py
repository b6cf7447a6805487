"""Listing, merging and reporting 10,000 cases, beside 1,000: copies of the shipped ones."""

import itertools
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from campaigns import DAGFUZZ
from peer import children_cpu_seconds

from dagfuzz.formats.case import print_case
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.files import write_atomically

COMMANDS = {
    "list": ["corpus", "list"],
    "merge": ["corpus", "merge", "corpus", "--corpus", "merged"],
    "report": ["report", "-o", "report.html"],
}


def measure(count: int) -> dict[str, float]:
    shipped = itertools.cycle(Corpus(Path(__file__).parent.parent / "corpus").entries)
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        for number, (path, case, _) in zip(range(count), shipped, strict=False):
            copy = replace(case, signature=f"{case.signature} {number}")
            write_atomically(corpus / path.parent.name / f"{number}{path.suffix}", print_case(copy))
        for name, words in COMMANDS.items():
            before = children_cpu_seconds()
            subprocess.run([*DAGFUZZ, *words], cwd=folder, capture_output=True, check=True)
            seconds[name] = children_cpu_seconds() - before
    return seconds


if __name__ == "__main__":
    small, large = measure(1_000), measure(10_000)
    for name in COMMANDS:
        ratio = large[name] / small[name]
        print(f"{name:7} {small[name]:.1f} CPU s, then {large[name]:.1f}: {ratio:.1f} times")
