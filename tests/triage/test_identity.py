from dataclasses import replace

from commands import AARCH64, X86

from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.violation import Violation
from dagfuzz.triage.identity import signature

LOST = Violation("memory-order", "unordered", "t1 and t2", nodes=("t1", "t2"), key="rebuilt")


def test_one_back_end_has_one_signature_for_all_its_architectures():
    renamed = replace(LOST, message="t8 and t9", nodes=("t8", "t9"))
    assert signature(LOST, X86) == signature(renamed, Settings("i686-pc-windows-msvc", opt=0))


def test_a_lost_chain_is_one_bug_whether_or_not_the_access_is_volatile():
    assert signature(LOST, X86) == signature(replace(LOST, oracle="effect-order"), X86)


def test_back_ends_faults_and_keys_are_kept_apart():
    places = [X86, AARCH64, ReferenceSettings(), ReferenceSettings(fault="dropped-chain")]
    violations = [LOST, replace(LOST, key="rechained"), replace(LOST, oracle="effect-kept")]
    assert len({signature(violation, place) for violation in violations for place in places}) == 12
