from itertools import chain, count, islice, repeat

import pytest

from dagfuzz.errors import InputError
from dagfuzz.formats.paste import Paste
from dagfuzz.formats.paste import function as pasted_function
from dagfuzz.oracles import check_trace

DAG = """\
Initial selection DAG: %bb.0 '{}:entry'
SelectionDAG has 4 nodes:
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t3: ch = RET t2:1
"""
CODE = """\
# Machine code for function {}: {}
bb.0:
  {}
# End machine code for function.
"""


def read(text):
    (trace,) = Paste(text.splitlines())
    return trace


def dags(trace):
    return [(d.stage, list(d.nodes), d.complete) for block in trace.blocks for d in block.dags]


def opcodes(trace):
    return [[each.opcode for each in block.instructions] for block in trace.machine.blocks]


def test_prose_holds_nothing():
    paste = Paste(["Hello,", "", "%3 = add i32 %1, %2", "What is t5 for?"])
    assert list(paste) == []
    assert (paste.read, paste.skipped) == ([], ["3 lines of other text"])


def test_functions_are_yielded_as_they_end():
    endless = chain.from_iterable(DAG.format(f"f{n}").splitlines() for n in count())
    assert [trace.function for trace in islice(Paste(endless), 3)] == ["f0", "f1", "f2"]


def test_it_says_what_it_read_and_skipped():
    paste = Paste((DAG.format("f") + DAG.format("g").replace("t2:1", "t2:1, ???")).splitlines())
    list(paste)
    assert paste.read == ["1 DAG", "1 fragment of a DAG"]
    assert paste.skipped == ["line 10, a node that cannot be read: t3: ch = RET t2:1, ???"]


@pytest.mark.parametrize("gone", ["t0: ", "t2: ", "t3: ", "SelectionDAG"])
def test_a_dag_with_a_line_missing_is_a_fragment_and_not_broken(gone):
    trace = read("\n".join(line for line in DAG.format("f").split("\n") if gone not in line))
    assert not trace.blocks[0].dags[0].complete
    assert check_trace(trace).violations == []


def test_remarks_among_the_nodes():
    text = DAG.format("f").replace("%0\n", "%0   <--- this one\nand then, of course\n")
    assert vars(read(text).blocks[0].dags[0]) == vars(read(DAG.format("f")).blocks[0].dags[0])


def test_the_chatter_after_a_dag_is_not_part_of_it():
    chatter = "Combining: t3: ch = RET t2:1\n ... into: t4: ch = RET t0\n  t2: i32 = add t3, t3\n"
    assert dags(read(DAG.format("f") + chatter)) == [("Initial", ["t0", "t2", "t3"], True)]


def test_before_and_after_are_not_mixed_into_a_cycle():
    trace = read(
        "t1: i32 = add t2, t9\nt2: i32 = neg t9\nbecomes\nt1: i32 = neg t9\nt2: i32 = ADD t1"
    )
    assert dags(trace) == [("Pasted", ["t1", "t2"], False)] * 2
    assert check_trace(trace).violations == []


def test_a_dag_of_llvm_3():
    trace = read("""\
=== main
Legalized selection DAG: BB#1 'main:loop'
SelectionDAG has 4 nodes:
  0x10: ch = EntryToken [ORD=1] [ID=0]
      0x10: <multiple use>
      0x20: i32 = Register %vreg0 [ORD=1] [ID=1]
    0x30: i32,ch = CopyFromReg 0x10, 0x20 [ORD=1] [ID=2] dbg:a.c:3:1
  0x40: ch = <<Deleted Node!>> 0x30:1, 0x10 [ID=3]
""")
    assert dags(trace) == [("Legalized", ["0x10", "0x20", "0x30", "0x40"], True)]
    assert (trace.function, trace.blocks[0].name, trace.blocks[0].label) == ("main", "bb.1", "loop")


def test_units_with_prose_between_them_are_a_fragment_of_a_schedule():
    trace = read(
        "SU(5): t3: ch = B t2:1\n  t2: ch,glue = A t0\nand next comes\nSU(2): t4: ch = C t3"
    )
    schedule = trace.blocks[0].schedule
    assert [[node.name for node in unit.nodes] for unit in schedule.units] == [["t2", "t3"], ["t4"]]
    assert not schedule.complete


def test_the_list_of_units_is_not_a_schedule():
    trace = read("SU(0): t4: ch = RET t3\n  # preds left : 1\nSU(1): t3: ch = B t0")
    assert trace.blocks[0].schedule is None
    assert dags(trace) == [("Pasted", ["t4", "t3"], False)]


def test_a_log_of_the_scheduler_alone_is_split_at_each_first_block():
    block = "**** List Scheduling %bb.{} 'x' ****\n*** Final schedule ***\nSU(0): t1: ch = R t0\n"
    traces = Paste("".join(block.format(number) for number in (0, 1, 0)).splitlines())
    assert [[b.name for b in trace.blocks] for trace in traces] == [["bb.0", "bb.1"], ["bb.0"]]


def test_an_error_ahead_of_its_dag_belongs_to_it():
    trace = read(
        "LLVM ERROR: Cannot select: intrinsic %llvm.x\nHere is the DAG:\n" + DAG.format("f")
    )
    assert [each.kind for each in trace.diagnostics] == ["cannot-select"]
    assert len(dags(trace)) == 1


def test_an_error_deep_in_a_build_log_is_found_once():
    noise = [f"[{n}/9000] Building CXX object lib/Target/File{n}.cpp.o" for n in range(6000)]
    for at in 0, 4900, 6000:
        (trace,) = Paste([*noise[:at], "LLVM ERROR: out of luck", *noise[at:]])
        assert [each.summary for each in trace.diagnostics] == ["out of luck"]


def test_of_many_listings_the_one_after_selection_is_kept():
    text = CODE.format("f", "IsSSA", "FIRST") + "# *** IR Dump After (finalize-isel) ***:\n"
    text += CODE.format("f", "IsSSA", "RIGHT") + CODE.format("f", "NoPHIs", "LATER")
    text += CODE.format("g", "IsSSA", "OTHER") + CODE.format("f", "NoPHIs", "LATER")
    paste = Paste((text + CODE.format("h", "NoPHIs, NoVRegs", "LAST")).splitlines())
    assert [opcodes(trace) for trace in paste] == [[["RIGHT"]], [["OTHER"]]]
    assert "1 listing of machine code after register allocation" in paste.skipped


def test_bare_instructions_are_not_adjacent_across_a_gap():
    down = "ADJCALLSTACKDOWN 0, 0, implicit-def $sp\n"
    trace = read(f"I see this:\n{down}%1:gpr = COPY $r0\n...\n{down}Is that right?")
    assert opcodes(trace) == [["ADJCALLSTACKDOWN", "COPY"], ["ADJCALLSTACKDOWN"]]
    assert not trace.machine.complete
    assert check_trace(trace).violations == []


def test_prose_in_machine_code_is_no_instruction():
    trace = read(CODE.format("f", "IsSSA", "NOP\nThis one reads $r0, which is wrong\nRET $r0"))
    assert opcodes(trace) == [["NOP", "RET"]]


def test_an_endless_function_is_refused(monkeypatch):
    monkeypatch.setattr(pasted_function, "MAX_FUNCTION_LINES", 100)
    with pytest.raises(InputError, match=r"line 10\d: the dumps of one function are longer"):
        list(Paste(chain(DAG.splitlines(), repeat("t5: i32 = add t2, t2"))))


def test_deep_brackets_are_refused_with_their_line():
    with pytest.raises(InputError, match="line 2: brackets are nested deeper"):
        list(Paste(["Hi", "t1: i32 = load" + "<" * 10_000]))
