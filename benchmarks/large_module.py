"""How the cost of `dagfuzz check` grows from a module of 150 functions to one of 1,500.

    python benchmarks/large_module.py [--llc PATH]

The exit status is 1 if ten times the functions cost more than 12 times the CPU time or memory.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT = 12
SHAPES = ("independent", "calling", "table")


def function(number, shape, total, chance):
    """Two loads through one pointer, so that it needs tags, as most real functions do."""
    calls = ""
    if shape == "calling":  # the next one, so that each reaches all the others, and two more
        callees = (number + 1) % total, chance.randrange(total), chance.randrange(total)
        calls = "".join(f"  call i32 @f{callee}(ptr %p, i32 %c)\n" for callee in callees)
    elif shape == "table":
        calls = (
            "  %slot = getelementptr ptr, ptr @table, i32 %c\n"
            "  %callee = load ptr, ptr %slot\n"
            "  call i32 %callee(ptr %p, i32 %c)\n"
        )
    return (
        f"define i32 @f{number}(ptr %p, i32 %x) {{\n"
        "  %a = load volatile i32, ptr %p\n"
        "  %b = load volatile i32, ptr %p\n"
        f"  %sum = add i32 %a, {number}\n"
        "  %c = xor i32 %sum, %b\n"
        f"{calls}  store i32 %x, ptr %p\n"
        "  ret i32 %c\n}\n"
    )


def module(shape, total):
    chance = random.Random(0)
    parts = ['target triple = "x86_64-unknown-linux-gnu"\n']
    if shape == "table":
        entries = ", ".join(f"ptr @f{number}" for number in range(total))
        parts.append(f"@table = constant [{total} x ptr] [{entries}]\n")
    return "".join(parts + [function(number, shape, total, chance) for number in range(total)])


def cost(shape, total, flags):
    """CPU seconds of all the processes, and megabytes of the largest."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "module.ll")
        path.write_text(module(shape, total))
        command = [sys.executable, "-m", "dagfuzz", "check", path, "--json", *flags]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            result = json.load(process.stdout)
            _, _, usage = os.wait4(process.pid, 0)
    if result["passed"] != total or result["skipped"]:
        sys.exit(f"{shape}: {result['passed']} of {total} passed; skipped {result['skipped'][:3]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--llc", help="in place of the bundled LLVM")
    parser.add_argument("--functions", type=int, default=150, help="in the smaller module")
    parser.add_argument("--shape", choices=SHAPES, action="append")
    options = parser.parse_args()
    flags = ["--llc", options.llc] if options.llc else []
    worst = 0
    for shape in options.shape or SHAPES:
        small, large = (cost(shape, options.functions * times, flags) for times in (1, 10))
        time, memory = large[0] / small[0], large[1] / small[1]
        worst = max(worst, time, memory)
        print(
            f"{shape:12} {small[0]:5.1f} s to {large[0]:5.1f} s: {time:4.1f} times;"
            f" {small[1]:4.0f} MB to {large[1]:4.0f} MB: {memory:3.1f} times",
            flush=True,
        )
    return worst > LIMIT


if __name__ == "__main__":
    sys.exit(main())
