"""Do the command and the lit test of an export fail as its report says?

Cases are drawn at random and exported both ways. Only the text of a report decides what is run, on
which compiler, and what that has to print. A version that the report says passes has to pass the
lit test.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from campaigns import DAGFUZZ
from markdown_it import MarkdownIt

from dagfuzz.llvm import open_compiler
from dagfuzz.store.corpus import case_files, load_case

HERE = Path(__file__).parent
SECONDS = 30  # after which a compile is taken to hang
LIT_CONFIG = """
import os, lit.formats
config.name = "exported"
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest()
config.environment["PATH"] = os.environ["PATH"]
config.available_features.update(os.environ["FEATURES"].split())
"""


def compilers(folder: Path, llcs: tuple[str, ...]) -> dict[str, Path]:
    """For each release, a folder in which it is `llc`."""
    found = {}
    for number, llc in enumerate([None, *llcs]):
        (home := folder / f"bin{number}").mkdir()
        program = shutil.which(llc) if llc else f"{sys.executable} {HERE / 'bundled_llc.py'}"
        (home / "llc").write_text(f'#!/bin/sh\nexec {program} "$@"\n')
        (home / "llc").chmod(0o755)
        with open_compiler(llc) as compiler:
            (home / "FEATURES").write_text("asserts" * compiler.has_assertions)
            found[compiler.release] = home
    return found


def shell(command: str, folder: Path, home: Path, tools: Path) -> tuple[int, str]:
    path = os.pathsep.join([str(home), str(tools), os.environ["PATH"]])
    done = subprocess.run(
        ["timeout", str(3 * SECONDS if "lit" in command.split() else SECONDS), "sh", "-c", command],
        cwd=folder,
        env=os.environ | {"PATH": path, "FEATURES": (home / "FEATURES").read_text()},
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


def squeezed(text: str) -> str:
    return re.sub(r"\s+|0x[0-9a-f]{8,}|\[(?:ORD|ID)=\d+\]|# D:\d", "", text)


def command_fails(report: str, folder: Path, home: Path, tools: Path) -> bool:
    fences = [(t.info, t.content) for t in MarkdownIt().parse(report) if t.type == "fence"]
    (_, ir), (_, command), *rest = fences
    (folder / "reduced.ll").write_text(ir)
    status, printed = shell(command, folder, home, tools)
    if "It does not finish." in report:
        return status == 124
    if "exits with status 0" not in report:
        return status != 0 and squeezed(rest[0][1].splitlines()[0]) in squeezed(printed)
    quoted = [text.splitlines() for language, text in rest if language == "asm"]
    quoted += [
        re.findall(r"^[+ ](.*)", text, re.M) for language, text in rest if language == "diff"
    ]
    lines = (
        quoted[0]
        if quoted
        else re.findall(r"^Wrong, in .*\n\n```text\n(?:t\d+: )?\S+ = ([\w:]+)", report, re.M)
    )
    at, printed = 0, squeezed(printed)
    for line in filter(lambda line: line != "...", map(squeezed, lines)):
        at = printed.find(line, at) + len(line) if printed.find(line, at) >= 0 else len(printed) + 1
    return status == 0 and bool(lines) and at <= len(printed)


def lit_result(folder: Path, home: Path, tools: Path) -> str:
    _, printed = shell("lit test.ll", folder, home, tools)
    return "".join(re.findall(r"^([A-Z]+): exported", printed, re.M)[:1]) or "no result"


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=10)
@click.option("--seed", default=0)
@click.option("--llc", "llcs", multiple=True, default=["llc-22", "llc-19"], help="Stock builds.")
@click.option("--tools", default="/usr/lib/llvm-22/bin", type=Path, help="Has lit and FileCheck.")
@click.option("--keep", type=Path, help="Leave the exports in this folder.")
def main(paths, count, seed, llcs, tools, keep) -> None:
    files = [file for path in paths or [HERE.parent / "corpus"] for file in case_files(path)]
    files = [file for file in files if load_case(file).case.llc_settings]
    drawn = random.Random(seed).sample(files, min(count, len(files)))
    good = fixed = passed = 0
    with tempfile.TemporaryDirectory() as name:
        homes = compilers(Path(name), llcs)
        for file in drawn:
            folder = (keep or Path(name)) / f"{file.parent.name}-{file.stem}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "lit.cfg").write_text(LIT_CONFIG)
            found_with = homes[load_case(file).case.compiler]
            llc = [] if found_with.name == "bin0" else ["--llc", found_with / "llc"]
            for output in "bug.md", "test.ll":
                export = [*DAGFUZZ, "export", file, "-o", folder / output, *llc]
                subprocess.run(export, check=True, stdout=subprocess.DEVNULL)
            report = (folder / "bug.md").read_text()
            release = re.search(r"^This .*?(LLVM [\d.]*\d).*:$", report, re.M)[1]
            fails = command_fails(report, folder, homes[release], tools)
            result = lit_result(folder, homes[release], tools)
            good += fails and result == "FAIL"
            verdict = "fails" if fails else "WRONG"
            line = f"{folder.name}: on {release}, command {verdict}, lit {result}"
            for other in re.findall(r"^\| (LLVM \S+) \| \w+ \| passes", report, re.M):
                if other in homes:
                    result = lit_result(folder, homes[other], tools)
                    fixed, passed = fixed + 1, passed + (result == "PASS")
                    line += f"; on {other}, lit {result}"
            print(line, flush=True)
    print(f"{good} of {len(drawn)} fail as their reports say.")
    print(f"On versions without the bug, {passed} of {fixed} lit tests pass.")


if __name__ == "__main__":
    main()
