"""The rules of call-agreement for work that one side relies on the other to do.

Either side may extend a narrow integer or copy a `byval` argument: it is wrong if neither does.
"""

from dagfuzz.model.signature import Variable, is_narrow, least_size
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.machine_locations import Location, brief_text
from dagfuzz.oracles.analysis.transfers import registers_read, registers_written
from dagfuzz.oracles.convention.handover import NAME, Comparison, Handover
from dagfuzz.oracles.convention.routes import InRegister, InSlot, ValuePiece
from dagfuzz.oracles.oracle import MACHINE_CODE

_EXTENDED = {"sext": "sign-extended", "zext": "zero-extended"}
_OPPOSITE = {"signext": "zext", "zeroext": "sext"}


def check(both: Comparison) -> Violation | None:
    found = [_extension(each) for each in both.handovers if is_narrow(each.passed.type)]
    found += (_byval(each) for each in both.handovers if each.passed.attributes.byval)
    return next(filter(None, found), None) or _unsaved_register(both)


def _extension(handover: Handover) -> Violation | None:
    """A receiver relies on an extension if it extends the value with no instruction."""
    if not handover.sender or not handover.receiver:
        return None
    sending, receiving = handover.sending, handover.receiving
    sent_at, sent = handover.sender.computed.get(Variable(handover.value), (None, None))
    opposite = next(filter(None, map(_OPPOSITE.get, handover.passed.attributes.flags)), "")
    extend = f"In {sending.hook}, use SIGN_EXTEND for signext (SExt) and ZERO_EXTEND for zeroext."
    assume = f"In {receiving.hook}, use AssertSext only for signext, and AssertZext for zeroext."
    for kind, extended in _EXTENDED.items():
        place, received = handover.receiver.computed.get(
            Variable(handover.value, kind), (None, None)
        )
        if received is None:
            continue
        relies = f"the {receiving.name} takes {handover} to be {extended} already"
        if not received.steps and kind == opposite:
            return handover.violation("wrong-extension", f"{relies}.", assume, taken=place)
        if not received.steps and sent and not sent.steps:
            message = f"{relies}, but the {sending.name} does not extend it."
            fix = extend if opposite else assume
            return handover.violation("not-extended", message, fix, sent_at, place)
        if kind == opposite and sent and sent.steps == received.steps:
            message = f"the {sending.name} passes {handover} {extended}."
            return handover.violation("wrong-extension", message, extend, sent_at)
    return None


def _byval(handover: Handover) -> Violation | None:
    caller, callee, pointee = handover.sender, handover.receiver, handover.passed.attributes.byval
    if not caller or not pointee:
        return None
    size, piece = least_size(pointee), ValuePiece(handover.value)
    fix = "In LowerCall, make room for getByValSize bytes, and copy that many."
    for name, held in caller.contents.items():
        room = caller.side.selected.frame.get(name)
        is_only_its = all(each == piece for each in held if type(each) is ValuePiece)
        if piece in held and is_only_its and room and room.size is not None and room.size < size:
            message = f"the caller copies {handover} to {name}, which has only {room.size} bytes."
            return handover.violation("byval-too-small", message, fix, caller.loaded.get(piece))
    if not handover.is_followed:
        return None
    copied = caller.bytes_read[handover.value]
    if 0 < copied < size:
        message = f"the caller copies only {copied} bytes of {handover}."
        return handover.violation("byval-too-small", message, fix, caller.loaded[piece])
    if caller.facts.ignores_byval:
        return None
    address = callee.written_through.get(handover.value) if callee else None
    received = [each for each in address or () if isinstance(each, InRegister | InSlot)]
    if not copied and received and received == address:
        return handover.violation(
            "byval-not-copied",
            f"neither side copies {handover}, so the callee writes to the caller's own object.",
            "In LowerCall, copy an argument that isByVal to a stack object or to its slot.",
            caller.loaded[piece],
            received[0].place,
        )
    return None


def _unsaved_register(both: Comparison) -> Violation | None:
    """The caller has the convention of its callee, so it must keep what its call's mask keeps."""
    caller, facts = both.caller, both.facts
    framed = caller and caller.side.framed
    if not (caller and caller.transfer and framed and framed.complete) or facts.register_window:
        return None
    if both.signature.convention or any(a.attributes.flags for a in both.signature.arguments):
        return None
    operands = caller.transfer.place.instruction.operands
    kept = {name for each in operands if each.kind == "mask" for name in each.text.split()}
    block = framed.blocks[0]
    saved = {*block.live_ins, *facts.reserved, *caller.stack_pointers}
    written = {name for each in block.instructions for name in registers_written(each)}
    if not facts.knows_aliases and not written.issuperset(block.live_ins):
        return None  # one may be saved for the sake of an unknown alias
    for position, instruction in enumerate(block.instructions):
        saved.update(registers_read(instruction))
        for name in registers_written(instruction):
            if name in kept and saved.isdisjoint((name, *facts.aliases.get(name, ()))):
                return Violation(
                    NAME,
                    "register-not-saved",
                    f"The mask of a call says that {name} survives it, but a function of the same "
                    "convention overwrites that register and does not save it.",
                    MACHINE_CODE,
                    excerpt=(brief_text(Location(block, position).instruction),),
                    fix="getCalleeSavedRegs must list every register that getCallPreservedMask "
                    "keeps, and determineCalleeSaves must start from the base class's choice.",
                )
    return None
