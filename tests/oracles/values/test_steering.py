import pytest
from traces import trace_of

from dagfuzz.oracles import check_trace


def below(bound):
    return f"""
    t1: i32,ch = CopyFromReg t0, Register:i32 %0
    t2: i32 = mul t1, Constant:i32<40503>
    t3: i1 = setcc t2, Constant:i32<{bound}>, setult:ch
    t4: ch = CopyToReg t0, Register:i1 %1, t3
    """


@pytest.mark.parametrize("wrong", [1_999_999_999, 2_000_000_001])
def test_a_bound_that_is_off_by_one_either_way(wrong):
    trace = trace_of(below(2_000_000_000), stages={"Legalized": below(wrong)})
    trace.is_suspect = True
    assert [each.rule for each in check_trace(trace, ["dag-value"]).violations] == ["wrong-value"]
