"""The lint rules: mistakes that TableGen accepts, but that are plain in a target's records."""

from dagfuzz.model.tablegen import LintFinding, Records
from dagfuzz.oracles.records import control, coverage, effects, nodes, patterns, registers
from dagfuzz.oracles.records.rule import Rule
from dagfuzz.oracles.records.target import Target

RULES: dict[str, Rule] = {
    rule.__name__.replace("_", "-"): rule
    for family in (nodes, control, effects, registers, patterns, coverage)
    for rule in family.RULES
}


def lint(records: Records) -> list[LintFinding]:
    """At most one finding for each rule and record, in the order of the files."""
    target = Target(records)
    findings: dict[tuple[str, str], LintFinding] = {}
    for name, rule in RULES.items():
        for record, message, fix, is_likely in rule(target):
            if record.location.multiclass:
                fix += f" Its def is in a multiclass, at {record.location.multiclass}."
            finding = LintFinding(
                records.target.name,
                name,
                record.name,
                record.location,
                f"{'Likely: ' * is_likely}{record.name} {message}",
                fix,
                is_likely,
            )
            findings.setdefault((name, record.name), finding)
    return sorted(findings.values(), key=lambda finding: finding.location[:2])
