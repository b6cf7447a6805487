"""Which of Sprout's mistakes `dagfuzz run --td` finds, with DAGs and on the release build.

Each campaign has one job and an empty corpus, and ends at its first failing program. It is bounded
by the CPU time of its whole process tree, so that a busy machine does not change the result. A
finding counts if its case was written within the bound. TableGen runs once for each set of `.td`
files, and its time is charged to every campaign that reads them. Builds are not charged.

Results are appended to RESULTS as lines of JSON. A campaign that is already there is not repeated.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from os import sysconf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from campaigns import DAGFUZZ
from peer import children_cpu_seconds

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from sprout import FOLDER, HELD_OUT, MISTAKES, OF_VALUE, Sprout, missing_tool

GROUPS = {"mistakes": MISTAKES, "mistakes of value": OF_VALUE, "held-out mistakes": HELD_OUT}
NAMES = [name for names in GROUPS.values() for name in names]
MODES = ["dags", "release"]
# Only a campaign that waits, and so uses no CPU, meets this limit.
CLOCK_LIMIT_SECONDS = 600
SAMPLE_SECONDS = 0.1


class Sample(NamedTuple):
    clock: float
    cpu: float


def tree_cpu_seconds(pid: int) -> float:
    """Of a process and all its descendants, running or waited for."""
    with suppress(OSError):  # it has just ended
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        own = sum(map(int, fields[11:15])) / sysconf("SC_CLK_TCK")
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
        return own + sum(tree_cpu_seconds(int(child)) for child in " ".join(lists).split())
    return 0.0


def watch(process: subprocess.Popen[bytes], cpu_limit: float) -> Iterator[Sample]:
    """Samples a campaign until it ends, and asks it to end once it reaches the limit."""
    before, cpu, asked = children_cpu_seconds(), 0.0, False
    while process.poll() is None:
        cpu = max(cpu, tree_cpu_seconds(process.pid))
        yield Sample(time.time(), cpu)
        if cpu > cpu_limit and not asked:
            process.terminate()
            asked = True
        time.sleep(SAMPLE_SECONDS)
    yield Sample(time.time(), max(cpu, children_cpu_seconds() - before))


def dump_records(mistake: str) -> tuple[Path, float]:
    """The records that the build was made from, and the CPU seconds that TableGen took."""
    build = mistake if mistake.startswith("BUG_") else "clean"
    dump = FOLDER / "build" / build / "records.json"
    cost = dump.with_suffix(".seconds")
    if not cost.exists() or cost.stat().st_mtime < (dump.parent / "sprout.so").stat().st_mtime:
        include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
        flags = [f"-I{Sprout.td.parent}", f"-I{include}", f"-D{build}", f"-o={dump}"]
        before = children_cpu_seconds()
        subprocess.run(["llvm-tblgen-22", "--dump-json", *flags, Sprout.td], check=True)
        cost.write_text(str(children_cpu_seconds() - before))
    return dump, float(cost.read_text())


def hunt(mistake: str, mode: str, seed: int, cpu_limit: float, folder: Path) -> dict[str, Any]:
    llc = Sprout(folder).llc(mistake, dags=mode == "dags")
    records, tblgen_cpu = dump_records(mistake)
    flags = ["--llc", llc, "--profile", Sprout.profile, "--td", records, "-I", Sprout.td.parent]
    flags += ["--seed", seed, "--jobs", 1, "--max-findings", 1, "--seconds", CLOCK_LIMIT_SECONDS]
    output, errors = folder / "output", folder / "errors"
    started = time.time()
    with output.open("w") as stdout, errors.open("w") as stderr:
        command = [*DAGFUZZ, "run", "--json", *map(str, flags)]
        process = subprocess.Popen(command, cwd=folder, stdout=stdout, stderr=stderr)
        samples = list(watch(process, cpu_limit - tblgen_cpu))
    if not output.read_text():
        sys.exit(f"{mistake} ({mode}) ended with status {process.returncode}: {errors.read_text()}")
    report = json.loads(output.read_text())

    def timed(finding: dict[str, Any]) -> dict[str, Any]:
        case = folder / finding["case"]
        written = case.stat().st_mtime
        clock, cpu = next(sample for sample in samples if sample.clock >= written)
        return finding | {
            "cpu": tblgen_cpu + cpu,
            "clock": clock - started,
            "text": case.read_text(),
        }

    findings = sorted(map(timed, report["findings"]), key=lambda finding: finding["cpu"])
    return {
        "findings": [finding for finding in findings if finding["cpu"] <= cpu_limit],
        "late": [finding for finding in findings if finding["cpu"] > cpu_limit],
        "checked": report["checked"],
        "incomplete": report["incomplete"],
        "cpu": tblgen_cpu + samples[-1].cpu,
        "clock": samples[-1].clock - started,
    }


def print_result(result: dict[str, Any]) -> None:
    print(f"{result['mistake']} ({result['mode']}), {result['checked']} programs")
    for finding in result["findings"]:
        times = f"{finding['cpu']:.1f} s of CPU, {finding['clock']:.1f} s of clock"
        print(f"  {finding['oracle']} after {times} {finding.get('location', '')}".rstrip())
        print(f"    {finding['message'].splitlines()[0]}")
        print(f"    Fix: {finding['fix'] or 'none offered'}")
    if not result["findings"]:
        print(f"  NOT FOUND in {result['cpu']:.1f} s of CPU, {result['clock']:.1f} s of clock")
    for reason in result["incomplete"]:
        print(f"  incomplete: {reason}")
    sys.stdout.flush()


def print_totals(results: list[dict[str, Any]]) -> None:
    for title, names in GROUPS.items():
        for mode in MODES:
            tried = [r for r in results if r["mistake"] in names and r["mode"] == mode]
            if tried:
                missed = [r["mistake"] for r in tried if not r["findings"]]
                found = f"{mode}: {len(tried) - len(missed)} of {len(tried)} {title} found"
                print(f"{found}. Missed: {', '.join(missed) or 'none'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, metavar="RESULTS")
    parser.add_argument("mistakes", nargs="*", default=NAMES)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cpu-seconds", type=float, default=20)
    options = parser.parse_args()
    if unknown := set(options.mistakes) - set(NAMES):
        parser.error(f"Sprout has no mistake named {min(unknown)}")
    if missing := missing_tool("llc-22", "clang++-22", "make"):
        parser.error(f"Sprout cannot be built: {missing} is not installed")
    options.results.touch()
    stored = [json.loads(line) for line in options.results.read_text().splitlines()]
    results = []
    for mistake in options.mistakes:
        for mode in options.modes:
            key = {"mistake": mistake, "mode": mode}
            key |= {"seed": options.seed, "limit": options.cpu_seconds}
            result = next((each for each in stored if each | key == each), None)
            if result is None:
                with TemporaryDirectory() as folder:
                    result = key | hunt(mistake, mode, options.seed, key["limit"], Path(folder))
                with options.results.open("a") as file:
                    print(json.dumps(result), file=file)
            print_result(result)
            results.append(result)
    print()
    print_totals(results)


if __name__ == "__main__":
    main()
