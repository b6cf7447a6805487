"""How many distinct failures the peer finds on the targets of `--target all`.

The budget is CPU time, so a busy machine changes nothing. Each job keeps a journal in FOLDER,
so that the run can be stopped, continued and counted again. Failures are told apart, and told
from missing features, by the rules of a campaign.
"""

import json
from collections import Counter, defaultdict
from multiprocessing import Pool
from pathlib import Path

import click
from peer import LLC, children_cpu_seconds, stress_program

from dagfuzz.checking.checker import DIAGNOSTIC_ORACLES
from dagfuzz.checking.failure_place import place_of
from dagfuzz.errors import InputError
from dagfuzz.formats.diagnostics import declines
from dagfuzz.llvm import Output, open_compiler, read_output
from dagfuzz.llvm.compiler import failure
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace


def fuzz(journal: Path, first_seed: int, budget: float) -> None:
    last = read(journal)[-1] if journal.exists() else {"seed": first_seed, "cpu": 0.0}
    triples = list(TRIPLES.values())
    spent = dict.fromkeys(triples, 0.0)
    with open_compiler(LLC) as compiler, journal.open("a", buffering=1) as file:
        seed, cpu = last["seed"], last["cpu"]
        while cpu < budget:
            seed += 1
            triple = min(triples, key=spent.get)  # a target that hangs gets no more than its share
            before = children_cpu_seconds()
            settings = Settings(triple, whole_pipeline=True)
            try:
                output = compiler.compile(stress_program(seed), settings, Detail.VERDICT)
            except InputError:  # AMDGPU refuses the peer's allocas
                output = Output()
            cost = children_cpu_seconds() - before
            spent[triple] += cost
            cpu += cost
            record = {"seed": seed, "cpu": round(cpu, 2), "triple": triple}
            if output.diagnostics:
                record |= {"hung": output.hung, "log": output.log[-6000:]}
            file.write(json.dumps(record) + "\n")


def read(journal: Path) -> list[dict]:
    return [json.loads(line) for line in journal.read_text().splitlines()]


def signature_of(output: Output, settings: Settings) -> str | None:
    verdict = check_trace(read_output(output, settings)[-1], DIAGNOSTIC_ORACLES)
    if not verdict.violations or declines(output.diagnostics[0]):
        return None
    return str(place_of(verdict.violations[0], settings))


def count(journals: list[Path]) -> None:
    runs = [read(journal) for journal in journals]
    alike = defaultdict(list)
    for record in (record for run in runs for record in run if "log" in record):
        output = failure(record["log"], None if record["hung"] else 1)
        alike[signature_of(output, Settings(record["triple"]))].append(record)
    alike.pop(None, None)
    seen = Counter()
    with open_compiler(LLC) as compiler:
        # The journal has only the end of each log, so one of each kind is compiled again.
        for records in alike.values():
            settings = Settings(records[0]["triple"], whole_pipeline=True)
            output = compiler.compile(stress_program(records[0]["seed"]), settings, Detail.VERDICT)
            seen[signature_of(output, settings)] += len(records)
    seen.pop(None, None)
    for name, times in sorted(seen.items()):
        print(f"{times:6} {name[:150]}")
    cpu = sum(run[-1]["cpu"] for run in runs)
    print(f"{sum(map(len, runs)):,} programs in {cpu:.0f} CPU s: {len(seen)} signatures")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--cpu-seconds", default=1800.0, help="For each job.")
@click.option("--jobs", default=2)
def main(folder: Path, cpu_seconds: float, jobs: int) -> None:
    folder.mkdir(exist_ok=True)
    journals = [folder / f"{job}.jsonl" for job in range(jobs)]
    with Pool(jobs) as pool:
        pool.starmap(fuzz, [(path, job << 24, cpu_seconds) for job, path in enumerate(journals)])
    count(journals)


if __name__ == "__main__":
    main()
