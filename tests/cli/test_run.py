import json
import resource
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from commands import dagfuzz, dagfuzz_json, fake_llc, files_of, needs, start_dagfuzz

from dagfuzz.cli import main
from dagfuzz.store.corpus import Corpus

pytestmark = pytest.mark.usefixtures("in_empty_folder")

FAULTY = ("run", "--fault", "reused-glue", "--seed", 1, "--examples", 200)


def test_a_planted_fault_is_found_shrunk_saved_and_replayed():
    result = dagfuzz_json(*FAULTY, "--max-findings", 1, status=1)
    (finding,) = result["findings"]
    assert (finding["oracle"], finding["target"]) == ("glue-user", "reference")
    assert finding["size"] <= 4
    assert finding["nodes"]
    assert not finding["accepted"]
    assert result["checked"] >= result["oracles"]["glue-user"] >= result["failed"] > 0
    assert dagfuzz("replay", finding["case"]).exit_code == 1
    assert dagfuzz("replay", "--no-fault", finding["case"]).exit_code == 0


def test_without_a_fault_the_reference_engine_is_clean():
    result = dagfuzz_json("run", "--target", "reference", "--seed", 1, "--examples", 200, status=0)
    assert (result["checked"], result["findings"]) == (200, [])


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_same_seed_and_examples_give_the_same_cases(jobs):
    for corpus in ("one", "two"):
        dagfuzz(*FAULTY, "--jobs", jobs, "--corpus", corpus)
    one, two = ([entry.case for entry in Corpus(Path(name)).entries] for name in ("one", "two"))
    assert one == two != []


def test_only_acceptance_turns_a_run_green_and_a_new_fault_turns_it_red():
    assert dagfuzz(*FAULTY).exit_code == 1
    assert dagfuzz(*FAULTY).exit_code == 1
    assert dagfuzz("corpus", "accept", "corpus").exit_code == 0
    findings = dagfuzz_json(*FAULTY, status=0)["findings"]
    assert findings
    assert all(finding["accepted"] for finding in findings)
    assert dagfuzz(*FAULTY, "--fault", "chain-on-pure-node").exit_code == 1


def test_shards_merge_to_the_union_of_their_findings_in_any_order():
    found = set()
    for shard, fault in enumerate(
        ["reused-glue", "reused-glue", "dropped-chain", "reused-glue"], 1
    ):
        flags = ("--shard", f"{shard}/4", "--corpus", f"s{shard}", "--fault", fault)
        found |= {f["signature"] for f in dagfuzz_json(*FAULTY, *flags, status=1)["findings"]}
    dagfuzz("corpus", "merge", "s1", "s2", "s3", "s4", "--corpus", "forwards")
    for shard in ("s4", "s3", "s2", "s1", "s3"):
        dagfuzz("corpus", "--corpus", "backwards", "merge", shard)
    assert files_of(Path("forwards")) == files_of(Path("backwards"))
    listed = dagfuzz_json("corpus", "list", "--corpus", "forwards", status=0)["cases"]
    assert {case["signature"] for case in listed} == found


def test_kept_programs_are_stored_for_the_next_run():
    dagfuzz("run", "--target", "reference", "--examples", 60)
    assert Path("corpus/.state/programs/reference.jsonl").read_text().count("\n") > 5


def test_junit_has_a_failure_for_each_new_finding():
    findings = dagfuzz_json(*FAULTY, "--junit", "out.xml", status=1)["findings"]
    assert len(ElementTree.parse("out.xml").findall(".//failure")) == len(findings)


def test_real_llvm_is_checked_by_the_same_oracles():
    flags = ("--target", "riscv64", "--examples", 30, "--seed", 1)
    result = json.loads(dagfuzz("run", *flags, "--json").stdout)
    assert result["checked"] == result["oracles"]["crash"] == 30
    assert min(result["oracles"][name] for name in ("acyclic", "schedule", "terminator")) > 15


def test_oracle_narrows_the_choice():
    result = dagfuzz_json(*FAULTY, "--oracle", "node-shape", status=0)
    assert list(result["oracles"]) == ["node-shape"]


@needs("llc-22")
def test_an_oracle_that_could_check_nothing_is_no_pass():
    flags = ("--llc", "llc-22", "--target", "riscv64", "--examples", 5)
    result = dagfuzz("run", *flags, "--oracle", "acyclic")
    assert result.exit_code == 2
    assert "nothing was checked: acyclic needs" in result.stderr


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--target arch64", "unknown target 'arch64'; did you mean 'aarch64'?"),
        ("--target toy-unknown-elf", "cannot compile for toy-unknown"),
        ("--fault reuse-glue", "unknown fault 'reuse-glue'; did you mean 'reused-glue'?"),
        ("--oracle acylic", "unknown oracle 'acylic'; did you mean 'acyclic'?"),
        ("--target arm --fault reused-glue", "add --target reference"),
        ("--target arm --mcpu pentium", "'pentium' is not a recognized processor"),
        ("--secnds 3", "No such option"),
        ("--seconds 0", "seconds must be above zero"),
        ("--shard 5/4", "shard must be I/N"),
        ("--llc no-such-llc", "no such executable"),
        ("--profile missing.toml", "missing.toml: No such file"),
    ],
)
def test_bad_usage_gets_one_clear_message(flags, complaint):
    result = dagfuzz("run", *shlex.split(flags))
    assert result.exit_code == 2
    assert complaint in result.stderr
    assert not Path("corpus").exists()


def test_an_llc_that_lacks_the_target_says_so(tmp_path):
    llc = fake_llc(tmp_path, "echo \"llc: error: unable to get target for 'arm'\" >&2; exit 1")
    result = dagfuzz("run", "--llc", llc, "--target", "arm")
    assert result.exit_code == 2
    assert "cannot compile for armv7" in result.stderr


def test_a_fault_in_dagfuzz_is_status_3_and_no_finding(monkeypatch):
    monkeypatch.setattr("dagfuzz.reference.run_reference", lambda *_: 1 / 0)
    result = CliRunner().invoke(main, [str(flag) for flag in FAULTY])
    assert result.exit_code == 3
    assert "a fault in dagfuzz" in result.stderr
    assert not Corpus(Path("corpus")).entries


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_signal_ends_the_run_and_keeps_what_was_found(number, jobs):
    flags = ("--fault", "reused-glue", "--seconds", 600, "--jobs", jobs, "--json")
    with start_dagfuzz("run", *flags) as process:
        while process.poll() is None and not list(Path().glob("corpus/reference/*-*")):
            time.sleep(0.05)
        process.send_signal(number)
        stdout, stderr = process.communicate(timeout=120)
    assert process.returncode == 1, stderr
    cases = [Path(finding["case"]) for finding in json.loads(stdout)["findings"]]
    assert sorted(cases) == [entry.path for entry in Corpus(Path("corpus")).entries] != []


def test_a_full_disk_is_an_error_and_the_finding_is_printed():
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

    with start_dagfuzz(*FAULTY, preexec_fn=no_room) as process:
        stdout, stderr = process.communicate(timeout=120)
    assert process.returncode == 2
    assert "error: cannot write corpus/reference/" in stderr
    assert "could not be saved" in stdout
    assert "; dagfuzz-case: 1" in stdout
    assert not list(Path("corpus/reference").iterdir())


def test_help_loads_neither_llvm_nor_hypothesis():
    command = [sys.executable, "-X", "importtime", "-m", "dagfuzz", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "replay" in result.stdout
    assert "llvmlite" not in result.stderr
    assert "hypothesis" not in result.stderr
