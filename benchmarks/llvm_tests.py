"""Alarms and refusals of `dagfuzz check` on the CodeGen tests of an LLVM tree.

    python benchmarks/llvm_tests.py ~/llvm-project --sample 2000 --seed 1 --results results.jsonl

It draws tests evenly from the folder of each back end that the compiler has. A test counts only if
it passes: it is not marked XFAIL, and under --stock-llc each of its `llc` commands ends as its RUN
line expects. FileCheck is not run, since the tree and the compiler may be of different releases.
Only a test with an alarm or a refusal needs that trial, unless --try-all is given.

Each result is appended to --results as it comes, and a second run goes on from there. Read every
alarm: it is a real bug of LLVM or a false alarm. The exit status is 1 for an internal error, or if
more than 5% of the files are refused, in whole or in part.
"""

import argparse
import json
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import chain, islice, zip_longest
from pathlib import Path

from dagfuzz.formats.run_line import LlcRun, llc_runs
from dagfuzz.formats.text import read_file
from dagfuzz.llvm import CompilerBroken, open_compiler
from dagfuzz.llvm.worker import limits

MOST_REFUSED = 0.05
FILES_PER_CHECK = 25
TRIAL_SECONDS = 60
EXAMPLES = 3


def tests_by_back_end(tree, compiler):
    """A folder is a back end's if lit runs it only where that back end is built."""
    roots = (tree / below for below in ("llvm/test/CodeGen", "test/CodeGen", "."))
    root = next(root for root in roots if root.is_dir())
    found = {}
    for config in sorted(root.glob("*/lit.local.cfg")):
        if re.search(r'"\w+" (?:not )?in (?:config\.root\.)?targets', config.read_text()):
            tests = sorted(p for p in config.parent.rglob("*.ll") if "Inputs" not in p.parts)
            if has_back_end(tests, compiler):
                found[config.parent.name] = tests
    return found


def has_back_end(tests, compiler):
    """By the triples of its first tests, since nothing else links a folder's name to a target."""
    triples = (re.findall(r"-mtriple[= ]([\w.-]+)", read_file(test))[:1] for test in tests[:20])
    try:
        return any(map(compiler.has_back_end, chain.from_iterable(triples)))
    except CompilerBroken:  # SPIR-V is registered, but cannot emit
        return False


def drawn(tests, options):
    """One from each back end in turn, until a folder runs out."""
    for name, paths in tests.items():
        random.Random(f"{options.seed} {name}").shuffle(paths)
    for path in filter(None, chain.from_iterable(zip_longest(*tests.values()))):
        if options.max_kilobytes is None or path.stat().st_size <= options.max_kilobytes << 10:
            text = read_file(path)
            if "XFAIL:" not in text and any(llc_runs(text)):
                yield str(path)


def passes(path, llc):
    """A command whose input dagfuzz cannot work out is taken to pass."""
    for run in llc_runs(read_file(Path(path))):
        if isinstance(run, LlcRun) and isinstance(run.input, str):
            with tempfile.TemporaryDirectory() as folder:
                arguments = [word.replace("%t", f"{folder}/t") for word in run.arguments]
                try:
                    status = subprocess.run(
                        [llc, *arguments, "-o", "out"],
                        input=run.input.encode(),
                        capture_output=True,
                        cwd=folder,
                        env={"LLVM_DISABLE_SYMBOLIZATION": "1"},
                        timeout=TRIAL_SECONDS,
                        preexec_fn=limits.confine,
                    ).returncode
                except subprocess.TimeoutExpired:
                    return False
            if bool(status) != run.expects_failure:
                return False
    return True


def check(paths, options):
    """A record for each file."""
    flags = [
        f"--{name}={getattr(options, name)}" for name in ("llc", "jobs") if vars(options)[name]
    ]
    command = [sys.executable, "-m", "dagfuzz", "check", "--json", *flags, *paths]
    done = subprocess.run(command, capture_output=True, text=True)
    records = {path: {"file": path, "alarm": [], "refusal": [], "internal": []} for path in paths}
    result = json.loads(done.stdout or "{}")
    if len(paths) > 1 and (not result or result["more_findings"]):
        return [record for path in paths for record in check([path], options)]
    if not result:
        kind = "refusal" if done.returncode == 2 else "internal"
        records[paths[0]][kind].append([done.stderr.strip().rpartition("\n")[2], "", done.stderr])
    for each in result.get("findings", ()):
        where = f":{each['run_line']} {each['function']}"
        cause = each["signature"].partition(" [")[0]
        records[each["file"]]["alarm"].append([cause, where, each["message"]])
    for each in result.get("not_checked", ()):
        kind = "internal" if each["internal_error"] else "refusal"
        where = f":{each['line'] or each['run_line'] or 1} {each['function']}"
        records[each["file"]][kind].append([each["cause"], where, each["reason"]])
    for path, record in records.items():
        is_clean = not (record["alarm"] or record["refusal"] or record["internal"])
        record["passes"] = (is_clean and not options.try_all) or passes(path, options.stock_llc)
    return list(records.values())


def report(records, back_end_of):
    """Returns whether the figures are good enough."""
    passing = [record for record in records if record["passes"]]
    rates = {}
    for kind, title in (
        ("alarm", "Alarms"),
        ("refusal", "Refusals"),
        ("internal", "Internal errors"),
    ):
        causes = defaultdict(dict)
        for record in passing:
            for cause, where, _ in record[kind]:
                causes[cause].setdefault(record["file"], where)
        files = sum(bool(record[kind]) for record in passing)
        rates[kind] = files / max(len(passing), 1)
        print(f"\n{title}: {files} of {len(passing)} files, {rates[kind]:.2%}")
        for cause, places in sorted(causes.items(), key=lambda item: -len(item[1])):
            print(f"{len(places):6}  {cause[:200]}")
            for file, where in list(places.items())[: None if kind == "alarm" else EXAMPLES]:
                print(f"{'':10}{file}{where}")
    back_ends = {back_end_of[record["file"]] for record in passing}
    print(
        f"\n{len(passing)} passing tests of {len(back_ends)} back ends; "
        f"{len(records) - len(passing)} more do not pass under the stock llc."
    )
    return not rates["internal"] and rates["refusal"] <= MOST_REFUSED


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tree", type=Path, help="llvm-project, its llvm folder, or test/CodeGen")
    parser.add_argument("--sample", type=int, default=2000, help="how many passing tests")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-kilobytes", type=int, help="leave out larger tests")
    parser.add_argument("--results", type=Path, default=Path("llvm-tests.jsonl"))
    parser.add_argument("--stock-llc", default="llc-22", help="decides which tests pass")
    parser.add_argument("--try-all", action="store_true", help="try clean tests under it too")
    parser.add_argument("--llc", help="check with this, in place of the bundled LLVM")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    options.stock_llc = shutil.which(options.stock_llc) or parser.error("--stock-llc: not found")
    with open_compiler(options.llc) as compiler:
        tests = tests_by_back_end(options.tree.resolve(), compiler)
    back_end_of = {str(path): name for name, paths in tests.items() for path in paths}
    options.results.touch()
    known = {r["file"]: r for r in map(json.loads, options.results.read_text().splitlines())}
    records, candidates, start = [], drawn(tests, options), time.monotonic()
    while (missing := options.sample - sum(record["passes"] for record in records)) and (
        batch := list(islice(candidates, min(missing, FILES_PER_CHECK)))
    ):
        if new := [path for path in batch if path not in known]:
            known |= {record["file"]: record for record in check(new, options)}
            with options.results.open("a") as file:
                file.writelines(json.dumps(known[path]) + "\n" for path in new)
            print(
                f"{len(records) + len(batch)} tests, {time.monotonic() - start:.0f} s", flush=True
            )
        records += (known[path] for path in batch)
    is_good = report(records, back_end_of)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{usage.ru_utime + usage.ru_stime:.0f} CPU seconds in this run.")
    return not is_good


if __name__ == "__main__":
    sys.exit(main())
