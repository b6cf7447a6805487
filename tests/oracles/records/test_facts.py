import pickle

from dagfuzz.model.facts import TargetFacts
from dagfuzz.oracles.records.facts import facts_from_records, with_records

REGISTERS = """
let Namespace = "Sprout" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
  def ZERO : Register<"0"> { let isConstant = 1; }
  def PC : Register<"pc">;
  def ACC : Register<"acc"> { let Aliases = [R7]; }
}
def Pairs : RegisterTuples<[lo, hi], [(decimate (trunc GPR, 4), 2), (add R1, R3)]>;
def Wide : RegisterClass<"Sprout", [i64], 32, (add Pairs, ZERO)>;
"""


def test_flags_are_inferred_as_tablegen_does(sources):
    sources.add('def NOP : Inst<(outs), (ins), "nop">;')
    described = facts_from_records(sources.records()).instructions
    effects = {n: (i.may_load, i.may_store, i.has_side_effects) for n, i in described.items()}
    assert effects["ADDrr"] == effects["MOV"] == (False, False, False)
    assert effects["LB"] == (True, False, False)
    assert effects["SB"] == effects["SH"] == (False, True, False)
    assert effects["OUT"] == effects["NOP"] == (False, False, True)
    assert effects["IN"] == (True, True, True)
    assert "COPY" not in described


def test_operands_are_counted_as_in_machine_code(sources):
    described = facts_from_records(sources.records()).instructions
    assert (described["LW"].results, described["LW"].operands) == (1, 2)
    call = described["CALL"]
    assert (call.is_call, call.implicit_uses, call.implicit_definitions) == (
        True,
        ("$sp",),
        ("$lr",),
    )
    assert "SproutInstrControl.td:" in call.location


def test_registers(sources):
    sources.add(REGISTERS)
    facts = pickle.loads(pickle.dumps(facts_from_records(sources.records())))
    assert facts.status == {"$flags"}
    assert facts.constant == {"$zero"}
    assert facts.reserved == {"$sp", "$pc", "$zero"}
    assert facts.stack_pointer == "$sp"
    assert facts.aliases["$r2_r3"] == {"$r2", "$r3"}
    assert facts.aliases["$r1"] == {"$r0_r1"}
    assert facts.aliases["$r7"] == {"$acc"}


def test_call_frame_pseudos_are_known_by_their_patterns(sources):
    sources.replace("def ADJCALLSTACKDOWN", "def OPEN")
    sources.replace("def ADJCALLSTACKUP", "def CLOSE")
    facts = with_records(TargetFacts("sprout"), facts_from_records(sources.records()))
    assert (facts.sequence_starts, facts.sequence_ends) == (("OPEN",), ("CLOSE",))
    assert facts.may_reserve_more


def test_what_was_known_is_kept(sources):
    known = TargetFacts("sprout", reserved=frozenset({"$fp", "$sp"}))
    facts = with_records(known, facts_from_records(sources.records()))
    assert facts.reserved == {"$fp", "$sp"}
    assert not facts.may_reserve_more
