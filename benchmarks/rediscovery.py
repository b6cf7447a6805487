"""The time to find each known bug again, from an empty corpus.

A campaign is given the target, the compiler and the flags of the bug's RUN line. It has found
the bug when it saves a case that fails in the place that `dagfuzz check` gives the bug's own file.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import click
from campaigns import DAGFUZZ
from peer import children_cpu_seconds

from dagfuzz.formats.run_line import read_run_line
from dagfuzz.store.corpus import Corpus

BUGS = Path(__file__).parent.parent / "tests" / "data" / "bugs"
COMPILERS = {  # the bundled LLVM 22 where it has the bug
    "aarch64-byval-memcpy": None,
    "ppc-i128-compare-chain": None,
    "systemz-strict-rint": None,
    "x86-fast-sched-flags": None,
    "x86-tokenfactor-self": None,
    "x86-call-fold-glue": "llc-19",
    "x86-tls-gd-arg": "llc-19",
    "m68k-libcall-chain": "llc-22",
}


def flags_of(path: Path) -> list[str]:
    settings = read_run_line(path.read_text())
    options = {"-mcpu": settings.cpu, "-mattr": settings.features}
    options |= {"-relocation-model": settings.relocation, "-code-model": settings.code_model}
    words = [f"{name}={value}" for name, value in options.items() if value]
    words += [f"-O{settings.opt}", *settings.arguments]
    return ["--target", settings.triple, *(f"--llvm-arg={word}" for word in words)]


def rediscover(name: str, flags: list[str], keep: Path | None) -> str:
    path = BUGS / f"{name}.ll"
    compiler = ["--llc", COMPILERS[name]] if COMPILERS[name] else []
    checked = subprocess.run([*DAGFUZZ, "check", path, "--json", *compiler], capture_output=True)
    signature = json.loads(checked.stdout)["findings"][0]["signature"]

    def is_it(other: str) -> bool:
        return other.partition(" [")[0] == signature.partition(" [")[0]

    cpu = children_cpu_seconds()
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *DAGFUZZ,
            "run",
            "--json",
            "--corpus",
            folder,
            *compiler,
            *flags_of(path),
            *flags,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None and not any(
                is_it(e.case.signature) for e in Corpus(Path(folder)).entries
            ):
                try:
                    run.communicate(timeout=1)
                except subprocess.TimeoutExpired:
                    continue
            run.terminate()
            result = json.loads(run.communicate()[0])
        if keep:
            shutil.copytree(folder, keep / name, dirs_exist_ok=True)
    cost = f"{result['checked']:,} runs, {children_cpu_seconds() - cpu:.0f} CPU s"
    for finding in (each for bug in result["findings"] for each in (bug, *bug["twins"])):
        if is_it(finding["signature"]):
            return f"{finding['found_after']:.0f} s, {finding['size']} operations ({cost})"
    return f"not found ({cost}): {signature}"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(COMPILERS)))
@click.option("--seconds", default=600)
@click.option("--jobs", default=2)
@click.option("--seed", default=1)
@click.option("--keep", type=click.Path(path_type=Path), help="Copy each corpus to this folder.")
def main(names: list[str], keep: Path | None, **flags: int) -> None:
    words = [f"--{name}={value}" for name, value in flags.items()]
    for name in names or COMPILERS:
        print(f"{name:24} {rediscover(name, words, keep)}", flush=True)


if __name__ == "__main__":
    main()
