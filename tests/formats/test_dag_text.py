"""Nodes, DAGs, schedules and machine code, one at a time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagfuzz.errors import InputError
from dagfuzz.formats.dag import print_dag, read_dag
from dagfuzz.formats.dag.node import print_node, read_node
from dagfuzz.formats.dag.schedule import print_schedule
from dagfuzz.formats.log import read_log
from dagfuzz.formats.machine import print_machine_function, read_machine_function
from dagfuzz.formats.machine.instruction import read_instruction
from dagfuzz.formats.paste import Paste
from dagfuzz.formats.syntax.memory_operand import print_memory_operand, read_memory_operands
from dagfuzz.model.dag import Dag, Leaf, MemoryOperand, Node, Use
from dagfuzz.model.trace import Schedule, Unit
from dagfuzz.strategies.dags import dags

LEAVES = [
    Leaf("Register", "i32", " $eax"),
    Leaf("Register", "i64", " %3"),
    Leaf("Constant", "i64", "<-4>"),
    Leaf("TargetGlobalAddress", "i64", '<ptr @"a, t3>"> + 8 [TF=7]'),
    Leaf("TargetConstantPool", "i64", "<<2 x i32> <i32 0, i32 -1>> 0"),
    Leaf("TargetExternalSymbol", "i32", "'a, b'"),
    Leaf("BasicBlock", "ch", "<if.then, ( 0x55d0>"),
    Leaf("ValueType", "ch", ":i32"),
    Leaf("RegisterMask", "Untyped"),
    Leaf("MOV32r0", "i32,i32"),
]
memory_operands = st.builds(
    lambda access, **fields: MemoryOperand(*access, **fields),
    st.sampled_from([(True, False), (False, True), (True, True)]),
    size=st.none() | st.integers(1, 64),
    base=st.sampled_from(["", "%ir.m1", '%ir."a, t3>"', "@g", "%stack.0", "got"]),
    offset=st.integers(-99, 99),
    volatile=st.booleans(),
    ordering=st.sampled_from(["", "acquire", "seq_cst"]),
    invariant=st.booleans(),
)


@st.composite
def any_dags(draw):
    """Not well formed, but with every kind of text that a node can hold."""
    names = [f"t{number}" for number in range(draw(st.integers(1, 8)))]
    operands = st.sampled_from(LEAVES) | st.builds(Use, st.sampled_from(names), st.integers(0, 2))
    nodes = {}
    for name in names:
        memory = tuple(draw(st.lists(memory_operands, max_size=2)))
        detail = draw(st.sampled_from(["", " nuw nsw", "[5 -> 0]", "<0,u,2>"]))
        if memory:
            detail = f"<Mem:{' '.join(map(print_memory_operand, memory))}>"
        nodes[name] = Node(
            name,
            draw(st.sampled_from(["add", "X86ISD::CALL", "llvm.toy.out", "<<Deleted Node!>>"])),
            tuple(draw(st.lists(st.sampled_from(["i32", "v4f32", "ch", "glue"]), max_size=3))),
            tuple(draw(st.lists(operands, max_size=4))),
            detail,
            memory,
            draw(st.none() | st.integers(1, 999)),
        )
    return Dag(nodes, draw(st.sampled_from(names)), draw(st.sampled_from(["Initial", "Selected"])))


@given(any_dags() | dags())
def test_printing_then_reading_a_dag_gives_it_back(dag):
    text = print_dag(dag)
    (logged,), (pasted,) = read_log(text), Paste(text.splitlines())
    for read in read_dag(text), *logged.blocks[0].dags, *pasted.blocks[0].dags:
        assert vars(read) == vars(dag)


@given(any_dags())
def test_verbose_marks_change_no_node(dag):
    for node in dag.nodes.values():
        head = print_node(node._replace(operands=()))
        assert read_node(f"{head} [ID=7] # D:1{print_node(node).removeprefix(head)}") == node


@given(any_dags(), st.integers(1, 3))
def test_printing_then_reading_a_schedule_gives_it_back(dag, run):
    nodes = tuple(dag.nodes.values())
    units = (Unit(99, ()), *(Unit(n, nodes[n : n + run]) for n in range(0, len(nodes), run)))
    (trace,) = read_log(print_dag(dag) + print_schedule(Schedule(units)))
    assert vars(trace.blocks[0].schedule) == vars(Schedule(units))


@given(memory_operands)
def test_printing_then_reading_a_memory_operand_gives_it_back(memory):
    assert read_memory_operands(print_memory_operand(memory)) == (memory,)


def test_a_node_of_llvm_3():
    node = read_node("0x2b: ch = store 0x1a:1, 0x3c, 0x4d<Volatile ST4[%p+8]> [ORD=3] [ID=9]")
    assert node.operands == (Use("0x1a", 1), Use("0x3c"), Use("0x4d"))
    assert node.memory == (MemoryOperand(False, True, 4, "%ir.p", 8, volatile=True),)
    assert node.order == 3


@pytest.mark.parametrize("ending", [", a.c:3:9", ", a.c:3:9 @[ b.c:1:2 ]", " dbg:a.c:3:9"])
def test_a_source_location_is_no_operand(ending):
    assert read_node(f"t3: i32 = add t1, t2{ending}") == Node(
        "t3", "add", ("i32",), (Use("t1"), Use("t2"))
    )


def test_deep_brackets_are_refused():
    with pytest.raises(InputError, match="nested deeper"):
        read_node("t1: i32 = load" + "<" * 40 + ">" * 40 + " t0")


@pytest.mark.parametrize(
    "line",
    [
        "%2:gr32 = nsw ADD32rr %1:gr32(tied-def 0), killed %0:gr32, implicit-def dead $eflags",
        "%2:gr32 = ADD32rr %1, killed %0, implicit-def dead $eflags, debug-location !9; a.c:1:2",
        "%vreg2<def,tied1> = ADD32rr %vreg1<tied0>, %vreg0<kill>, %EFLAGS<imp-def,dead>; GR:%vreg2",
    ],
)
def test_an_instruction_reads_alike_in_every_version(line):
    instruction = read_instruction(line)
    assert instruction.opcode == "ADD32rr"
    assert [(o.text, o.defines, o.implicit, *o.flags) for o in instruction.operands] == [
        ("%2", True, False),
        ("%1", False, False),
        ("%0", False, False, "killed"),
        ("$eflags", True, True, "dead"),
    ]


def test_printing_then_reading_machine_code_gives_it_back():
    text = """\
# Machine code for function f: IsSSA, TracksLiveness
Function Live Ins: $edi

bb.0.entry:
  successors: %bb.1
  liveins: $edi
  %0 = MOV32rm $rip, 1, @g + 4 :: (volatile load (s32) from %ir.m1 + 4)
  CALL @h, <regmask $bh $bl and more...>, implicit $rsp, implicit-def dead $eax

bb.1.pad (landing-pad):
  RET 0

# End machine code for function f.
"""
    function = read_machine_function(text)
    assert function.complete
    assert print_machine_function(function) == text


def test_the_empty_line_after_a_debug_value_does_not_end_a_dag():
    (trace,) = read_log(
        "Initial selection DAG: %bb.0 'f:entry'\nSelectionDAG has 3 nodes:\n"
        "  t0: ch,glue = EntryToken\n"
        '  t1: i64 = Constant<0> [NoOfDbgValues=1] DbgVal(Order=2)(SDNODE=t1:0):"n"'
        "!DIExpression(DW_OP_LLVM_fragment, 64, 64)\n\n"
        "  t2: ch = br t0\n\n"
    )
    assert trace.blocks[0].dags[0].root == "t2"
