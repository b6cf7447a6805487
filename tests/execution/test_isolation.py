import os
import signal
from contextlib import closing
from multiprocessing import Pipe

import pytest

from dagfuzz.execution.runners import isolation
from dagfuzz.execution.runners.isolation import Isolation
from dagfuzz.semantics.values import CannotRun


def work(item):
    if item == "pid":
        return os.getpid()
    if item == "crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    while item == "hang":
        pass
    return 10 // item


@pytest.fixture
def isolated():
    with closing(Isolation()) as process:
        yield lambda *items: process.each(work, items)


def test_a_crash_or_a_hang_costs_one_item(isolated, monkeypatch):
    monkeypatch.setattr(isolation, "SECONDS_EACH", 0.1)
    for _ in ("in a new process", "in a used one"):
        results = isolated(1, "crash", 2, "hang", 5)
        assert results[::2] == [10, 5, 2]
        assert all(isinstance(result, CannotRun) for result in results[1::2])


def test_a_fault_of_our_own_is_not_taken_for_a_skip(isolated):
    with pytest.raises(ZeroDivisionError):
        isolated(1, 0, 2)
    assert isolated(5) == [2]


def test_a_process_serves_several_requests_and_is_then_replaced(isolated, monkeypatch):
    monkeypatch.setattr(isolation, "REQUESTS_PER_PROCESS", 2)
    first, second, third = (isolated("pid")[0] for _ in range(3))
    assert os.getpid() != first == second != third


def test_a_process_that_died_while_idle_costs_nothing(isolated):
    os.kill(isolated("pid")[0], signal.SIGKILL)
    assert isolated(1, 2) == [10, 5]


def test_closing_leaves_no_process():
    with closing(Isolation()) as process:
        (pid,) = process.each(work, ["pid"])
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_it_keeps_none_of_our_pipes_open(isolated):
    reader, writer = Pipe(duplex=False)
    isolated(1)
    writer.close()
    with reader:
        assert reader.poll(5)
