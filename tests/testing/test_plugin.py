import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from commands import ROOT, VERDICTS, make_case, needs

from dagfuzz.store.corpus import Corpus

pytestmark = pytest.mark.usefixtures("in_empty_folder")

FAULTY = ("--dagfuzz-fault", "reused-glue", "--dagfuzz-seed", "1")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-ra", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, timeout=300)


def saved_signatures():
    return [entry.case.signature for entry in Corpus(Path("corpus")).entries]


def planted_case():
    return Corpus(ROOT / "corpus" / "reference").entries[0].case


def test_the_plugin_is_silent_until_asked_for():
    Corpus(Path("corpus")).save(planted_case())
    Path("test_own.py").write_text(
        "import sys\ndef test_own():\n    assert 'dagfuzz.campaign' not in sys.modules\n"
    )
    assert re.search(r"= 1 passed in", run_pytest().stdout)


def test_accepted_cases_are_expected_to_fail_and_tell_when_they_are_fixed():
    corpus = Corpus(Path("corpus"))
    corpus.save(replace(planted_case(), accepted=True))
    fixed = corpus.save(make_case(accepted=True))
    Path("corpus/damaged.ll").write_text("?")
    output = run_pytest("--dagfuzz-corpus", "corpus").stdout
    assert "2 failed, 1 xfailed" in output
    assert f"Fixed: {fixed.path} no longer fails" in output
    assert "damaged.ll:1: not a case" in output


def test_two_workers_run_the_corpus_and_a_campaign_and_save_each_bug_once():
    Corpus(Path("corpus")).save(planted_case())
    result = run_pytest("-n", "2", *FAULTY, "--dagfuzz-examples", "200")
    assert result.returncode == 1, result.stdout + result.stderr
    assert "1 xfailed" in result.stdout
    assert "200 runs in" in result.stdout
    signatures = saved_signatures()
    assert len(signatures) == len(set(signatures))
    assert any("reused-glue/glue-user" in signature for signature in signatures)


def start_gateway(stack, folder):
    """An execnet server on a free loopback port, in a working directory of its own."""
    folder.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, "-u", "-m", "execnet.script.socketserver", address]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=ENVIRONMENT)
    stack.callback(server.wait)
    stack.callback(server.kill)
    while server.poll() is None and "Accept loop" not in (folder / "log").read_text():
        time.sleep(0.05)
    return server, ["--tx", f"socket={address}//chdir={folder}"]


def test_gateways_need_no_shared_disk_and_one_can_die(tmp_path):
    with ExitStack() as stack:
        victim, first = start_gateway(stack, tmp_path / "one")
        _, second = start_gateway(stack, tmp_path / "two")
        (tmp_path / "controller").mkdir()
        os.chdir(tmp_path / "controller")
        command = [sys.executable, "-m", "pytest", "-d", *first, *second, *FAULTY]
        command += ["--dagfuzz-seconds", "4"]
        run = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT)
        while run.poll() is None and not saved_signatures():
            time.sleep(0.05)
        victim.kill()
        output = run.communicate(timeout=300)[0]
    assert run.returncode == 1, output
    assert "node down" in output
    assert "runs in" in output
    assert any("reused-glue/glue-user" in signature for signature in saved_signatures())
    assert not (tmp_path / "two" / "corpus").exists()


def test_an_empty_corpus_is_a_usage_error():
    result = run_pytest("--dagfuzz-corpus", ".")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "no case in ." in result.stderr


@needs("llc-22")
@pytest.mark.parametrize(
    ("llc", "word"), [("llc-22", "1 skipped"), (VERDICTS / "compilers" / "always-errs", "1 failed")]
)
def test_a_case_that_was_not_checked_is_not_called_fixed(llc, word):
    Path("corpus").mkdir()
    shutil.copy(ROOT / "corpus" / "x86_64" / "crash-08e8f0ce.ll", "corpus")
    output = run_pytest("--dagfuzz-corpus", "corpus", "--dagfuzz-llc", str(llc)).stdout
    assert word in output and "not checked" in output and "Fixed" not in output


def test_warnings_can_be_errors():
    flags = ("--dagfuzz-target", "msp430", "--dagfuzz-examples", "2", "--dagfuzz-oracle", "hang")
    result = run_pytest("-W", "error", *flags)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout


def test_a_bad_flag_is_a_usage_error():
    result = run_pytest("--dagfuzz-target", "arch64")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "did you mean 'aarch64'" in result.stderr
