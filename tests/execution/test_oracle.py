import pytest
from executing import function, interpreted

from dagfuzz.model.trace import Trace
from dagfuzz.model.trial import Datum, Image, RunFault, Touch, Trial
from dagfuzz.model.types import I8
from dagfuzz.oracles import check_trace

BODY = (
    "store volatile i8 1, ptr %p; store volatile i8 2, ptr %q; call void @h(i8 3); "
    "store i7 5, ptr %p; ret i8 4"
)
GIVEN, EXPECTED = interpreted(function(BODY, result="i8", before="declare void @h(i8)"))
FIRST, SECOND, CALL = EXPECTED.log


def violations(**changes):
    trace = Trace(trials=[Trial(GIVEN, EXPECTED, EXPECTED._replace(**changes))])
    return check_trace(trace, ["execution"]).violations


def flipped(image, address, bits):
    data = bytearray(image.data)
    data[address - GIVEN.address] ^= bits
    return Image(bytes(data))


@pytest.mark.parametrize(
    ("changes", "rule", "words"),
    [
        ({"result": Datum(I8, (5,))}, "result", "expected i8 0x4, but got i8 0x5"),
        ({"memory": flipped(EXPECTED.memory, FIRST.address, 1)}, "memory", "%p on return"),
        ({"log": (FIRST, SECOND)}, "call", "expected @h, but got no call"),
        ({"log": (FIRST, SECOND, CALL, CALL)}, "call", "expected no call, but got @h"),
        ({"log": (SECOND, FIRST, CALL)}, "access-order", "got store %q, store %p"),
        ({"log": (FIRST, FIRST, SECOND, CALL)}, "access-order", "store %p, store %p"),
        ({"log": (FIRST, CALL, SECOND)}, "access-order", "got store %p."),
        (
            {"log": (FIRST, SECOND, CALL._replace(arguments=(Datum(I8, (9,)),)))},
            "argument",
            "argument 1 of call 1 (@h)",
        ),
        (
            {"log": (FIRST, SECOND, CALL._replace(memory=flipped(CALL.memory, SECOND.address, 2)))},
            "memory",
            "%q at call 1",
        ),
        ({"log": (), "fault": RunFault("endless", "it spins")}, "endless", "it spins"),
    ],
)
def test_each_difference_is_reported(changes, rule, words):
    (violation,) = violations(**changes)
    assert violation.rule == rule
    assert words in violation.message


def test_the_padding_of_a_stored_value_may_be_anything():
    assert violations(memory=flipped(EXPECTED.memory, FIRST.address, 0x80)) == []


def test_among_plain_accesses_the_volatile_ones_only_have_to_be_in_order():
    wide, plain = SECOND._replace(address=SECOND.address - 1, size=4), FIRST._replace(kind="load")
    assert violations(log=(plain, FIRST, plain, wide, CALL), logs_plain_accesses=True) == []
    assert violations(log=(plain, wide, FIRST, CALL), logs_plain_accesses=True)
    beside = Touch("store", SECOND.address - 1, 1)
    assert violations(log=(FIRST, beside, CALL), logs_plain_accesses=True)


def test_a_trace_without_a_run_is_not_counted_as_checked():
    assert "execution" in check_trace(Trace()).skipped
