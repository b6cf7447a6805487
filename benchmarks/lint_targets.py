"""What `dagfuzz lint` finds in each back end of an LLVM tree, and its cost beside TableGen's own.

python benchmarks/lint_targets.py llvm-project/llvm [--only X86] [--tblgen PATH]

Both are run as processes. The cost of lint includes the TableGen that it runs.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from dagfuzz.llvm.tblgen import find_tblgen

DEFINES_TARGET = re.compile(r"^def \w+\s*:\s*Target\b", re.MULTILINE)


def measure(command, output):
    """CPU seconds, and the peak memory in MB of the process or of any child."""
    with output.open("wb") as written:
        process = subprocess.Popen(command, stdout=written)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="the folder that has include/ and lib/Target/")
    parser.add_argument("--only", action="append", help="the name of a top .td file, without .td")
    parser.add_argument("--tblgen")
    arguments = parser.parse_args()
    tblgen = find_tblgen(arguments.tblgen)

    print("| target | TableGen s | MB | lint's time | memory | findings |\n" + "|---" * 6 + "|")
    for td in sorted(arguments.tree.glob("lib/Target/*/*.td")):
        if arguments.only and td.stem not in arguments.only:
            continue
        if not DEFINES_TARGET.search(td.read_text(errors="replace")):
            continue
        with TemporaryDirectory() as scratch:
            output = Path(scratch, "output")
            dump = [tblgen, "--dump-json", f"-I{td.parent}", f"-I{arguments.tree / 'include'}", td]
            _, seconds, memory = measure([*dump, "-o", Path(scratch, "dump")], output)
            lint = [sys.executable, "-m", "dagfuzz", "lint", td, "--tblgen", tblgen, "--json"]
            status, our_seconds, our_memory = measure([*lint, "--corpus", scratch], output)
            if status not in (0, 1):
                print(f"| {td.stem} | | | | | not read |")
                continue
            rules = Counter(each["rule"] for each in json.loads(output.read_text())["findings"])
        found = ", ".join(f"{number} {rule}" for rule, number in rules.items()) or "none"
        ratios = f"{our_seconds / seconds:.2f}x | {our_memory / memory:.2f}x"
        print(f"| {td.stem} | {seconds:.1f} | {memory:,.0f} | {ratios} | {found} |", flush=True)


if __name__ == "__main__":
    main()
