"""Feeds each reader damaged text, and fails on a traceback or a hang.

    python benchmarks/fuzz_readers.py [--seconds 600] [--seed 0] [READER...]

The seeds are tests/data, generated programs, and what the bundled LLVM prints for them. A reader
may answer or raise DagfuzzError. `paste` goes on through the oracles, as `dagfuzz check` does.
Each input that fails is saved in the current folder.
"""

import argparse
import io
import random
import re
import signal
import time
import traceback
from contextlib import suppress
from pathlib import Path

from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.case import is_case, read_case
from dagfuzz.formats.dag import read_dag
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.log import read_log
from dagfuzz.formats.paste import Paste
from dagfuzz.formats.run_line import read_run_line
from dagfuzz.formats.text import bounded_lines, open_text
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.llvm.targets.facts import guess_facts
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace
from dagfuzz.strategies import build_program, random_recipe

ROOT = Path(__file__).parents[1]
HANG_SECONDS = 5  # of CPU, for at most MAX_INPUT characters
MAX_INPUT = 100_000
ODDITIES = [*"<>()[]{}\"'`,:;=%$@#!\\\n\t\0 ", "\u00b2", "\u2028", "\x1b[", "...", "9" * 5000, "-1"]


def paste(text):
    for trace in Paste(bounded_lines(open_text(io.BytesIO(text.encode())))):
        trace.target = guess_facts(trace)
        check_trace(trace)


def log(text):
    read_log(text, matches=True)
    read_dag(text)


def ir(text):
    with suppress(DagfuzzError):
        read_case(text, ()) if is_case(text) else read_run_line(text, "", ())
    print_program(read_program(text))


READERS = {"paste": paste, "log": log, "ir": ir}


def seeds(rng):
    """IR, and dumps."""
    files = [*ROOT.glob("tests/data/bugs/*.ll"), *ROOT.glob("corpus/**/*.ll")]
    modules = [path.read_text() for path in sorted(files)]
    dumps = [path.read_text() for path in sorted(ROOT.glob("tests/data/dumps/*"))] * 8
    with open_compiler() as compiler:
        for text in modules[:9]:
            with suppress(DagfuzzError):  # a back end that the wheel lacks
                dumps.append(compiler.compile(text, read_run_line(text, "", ())).log)
        for target, triple in TRIPLES.items():
            profile = builtin_profile(target).under(Settings(triple))
            programs = [build_program(random_recipe(rng, profile), profile) for _ in range(4)]
            modules += map(print_program, programs)
            smallest = print_program(min(programs, key=lambda program: program.size))
            dumps.append(compiler.compile(smallest, Settings(triple)).log)
    chatter = re.compile(r"(?<=\*{10}\n).*?(?=\*\*\* Final)", re.S)
    return modules, [chatter.sub(lambda found: found[0][:500] + "\n", text) for text in dumps]


def damaged(rng, texts):
    text = rng.choice(texts)
    if len(text) > 8000 and rng.random() < 0.9:
        start = rng.randrange(len(text) - 4000)
        text = text[start : start + 8000]
    for _ in range(rng.choice([1, 1, 2, 4, 16])):
        pieces = re.split(rng.choice([r"(?<=\n)", r"(?<=\n)", r"\b", r"(?<= )"]), text)
        at = rng.randrange(len(pieces))
        match rng.randrange(8):
            case 0:
                del pieces[at : at + rng.choice([1, 1, 3, 50])]
            case 1:
                pieces.insert(at, rng.choice(pieces))
            case 2:
                pieces[at] = rng.choice(pieces)
            case 3:
                pieces.insert(at, rng.choice(ODDITIES) * rng.choice([1, 1, 1, 1, 20, 3000]))
            case 4:
                pieces[at] = "".join(pieces[at : at + 3]) * rng.choice([2, 2, 10, 2000])
            case 5:
                other = rng.choice(texts)
                start = rng.randrange(len(other) + 1)
                pieces.insert(at, other[start : start + 600])
            case _:  # another node, register or block of the same text
                names = list(re.finditer(r"(?<=[t%.:#])\d+\b", text))
                if names:
                    old = rng.choice(names)
                    pieces = [text[: old.start()], rng.choice(names)[0], text[old.end() :]]
        text = "".join(pieces)[:MAX_INPUT]
    return text


def fuzz(name, texts, rng, seconds):
    """The number of distinct failures."""
    failures, runs, slowest = set(), 0, 0.0
    end, began = time.monotonic() + seconds, time.process_time()
    while time.monotonic() < end:
        text, started = damaged(rng, texts), time.process_time()
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
        try:
            with suppress(DagfuzzError):
                READERS[name](text)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, TimeoutError)]
            if (place := f"{Path(frame.filename).name}:{frame.lineno}") not in failures:
                failures.add(place)
                saved = Path(f"fuzz-{name}-{len(failures)}.txt")
                saved.write_text(text, encoding="utf-8")
                print(f"{saved}: {error!r:.100} at {place}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        runs += 1
        slowest = max(slowest, time.process_time() - started)
    print(
        f"{name}: {runs:,} inputs in {seconds:.0f} s ({time.process_time() - began:.0f} s of CPU),"
        f" slowest {slowest:.2f} s, {len(failures)} failures",
        flush=True,
    )
    return len(failures)


def hang(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("readers", nargs="*", metavar="READER", help=", ".join(READERS))
    parser.add_argument("--seconds", type=float, default=600, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    modules, dumps = seeds(rng)
    signal.signal(signal.SIGVTALRM, hang)
    failures = sum(
        fuzz(name, modules if name == "ir" else dumps, rng, arguments.seconds)
        for name in arguments.readers or READERS
    )
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
