"""What instructions are taken to compute, from Sprout's patterns and a few more."""

from dagfuzz.oracles.records.facts import facts_from_records

MORE = """
def Twice : SDNodeXForm<imm, [{ return twice(N); }]>;
def small : ImmLeaf<i32, [{ return isInt<8>(Imm); }]>;
def even : ImmLeaf<i32, [{ return Imm % 2 == 0; }]>;
def doubled : ImmLeaf<i32, [{ return isInt<8>(Imm); }], Twice>;
def or_is_add : PatFrag<(ops node:$a, node:$b), (or node:$a, node:$b), [{ return disjoint(N); }]>;
class Binary<dag pattern, DAGOperand second = GPR>
    : Inst<(outs GPR:$d), (ins GPR:$a, second:$b), "", [(set GPR:$d, pattern)]>;
class Bare : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "">;

def SMALL : Binary<(add GPR:$a, small:$b), i32imm>;
def EVEN : Binary<(add GPR:$a, even:$b), i32imm>;
def DOUBLED : Binary<(add GPR:$a, doubled:$b), i32imm>;
def DISJOINT : Binary<(or_is_add GPR:$a, GPR:$b)>;
def ANY : Inst<(outs GPR:$d), (ins mem:$a), "", [(set GPR:$d, (extloadi16 addr:$a))]>;
def DEFAULTED : Binary<(ctpop GPR:$a)>;
def REVERSED : Bare;
def : Pat<(sub GPR:$x, GPR:$y), (REVERSED GPR:$y, GPR:$x)>;
def SQUARED : Bare;
def : Pat<(mul GPR:$x, GPR:$x), (SQUARED GPR:$x, GPR:$x)>;
def : Pat<(smax GPR:$x, GPR:$y), (XORrr GPR:$x, GPR:$y)>;
"""


def test_a_pattern_gives_a_meaning_only_where_the_records_show_all_of_it(sources):
    sources.add(MORE)
    nodes = facts_from_records(sources.records()).nodes
    meanings = {key.partition("(")[0]: text.partition(" if ")[0] for key, text in nodes.items()}
    a, b = "reinterpret(x0, i32)", "reinterpret(x1, i32)"
    assert meanings["XORrr"] == f"({a} ^ {b})"
    assert meanings["REVERSED"] == f"({b} - {a})"
    assert meanings["ADDri"] == f"({a} + immediate(x1))"
    assert meanings["SMALL"] == f"({a} + immediate(x1, -128, 127))"
    assert meanings["LB"] == "zero_extend(load(ComplexPattern.addr(x0, x1), i8), i32)"
    assert meanings["SEL"] == f"SproutISD.SEL({a}, {b}, immediate(x2), glue)"
    unsound = {"EVEN", "DOUBLED", "DISJOINT", "ANY", "DEFAULTED", "SQUARED", "SH", "CALL"}
    assert unsound.isdisjoint(meanings)
