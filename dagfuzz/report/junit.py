"""A campaign as JUnit XML: a suite for each target, and a test for each oracle and finding."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dagfuzz.model.finding import Finding
from dagfuzz.model.summary import Summary, TargetSummary
from dagfuzz.model.tablegen import LINT, LintFinding
from dagfuzz.report.escaping import visible, visible_line
from dagfuzz.report.terminal import finding_text
from dagfuzz.report.text import count


def junit_xml(
    findings: Iterable[Finding], summary: Summary, linted: Sequence[LintFinding] = ()
) -> str:
    """A new finding fails, an accepted one is skipped, and an oracle with neither passes.

    Runs that were not checked are skipped, and an incomplete campaign is an error.
    """
    by_target: dict[str, list[Finding]] = defaultdict(list, {name: [] for name in summary.targets})
    broken: dict[str, set[str]] = defaultdict(set)
    for finding in findings:
        by_target[finding.case.target].append(finding)
        for each in finding.with_duplicates:
            broken[each.case.target].add(each.case.oracle)
    suites = Element("testsuites", name="dagfuzz", time=f"{summary.seconds:.3f}")
    for target, found in by_target.items():
        run = summary.targets.get(target)
        suites.append(_suite(visible_line(target), found, run, broken[target]))
    if linted:
        suites.append(_lint_suite(linted))
    if summary.incomplete:
        suite = SubElement(suites, "testsuite", name="campaign")
        for shortfall in summary.incomplete:
            test = SubElement(suite, "testcase", classname="dagfuzz", name="complete")
            SubElement(test, "error", message=visible_line(shortfall)).text = visible(shortfall)
        _count_tests(suite)
    _count_tests(suites)
    indent(suites)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(suites, encoding="unicode")}\n'


def _suite(
    target: str, findings: list[Finding], run: TargetSummary | None, broken: set[str]
) -> Element:
    suite = Element("testsuite", name=target)
    group = f"dagfuzz.{target}"
    for finding in findings:
        case = finding.case
        test = SubElement(suite, "testcase", classname=group, name=visible_line(case.signature))
        test.set("time", f"{finding.found_after:.3f}")
        if finding.path:
            test.set("file", visible_line(str(finding.path)))
        if case.accepted:
            message = f"accepted: {case.note or case.summary}"
            SubElement(test, "skipped", message=visible_line(message))
        else:
            message = visible_line(case.summary)
            failure = SubElement(test, "failure", type=visible_line(case.oracle), message=message)
            failure.text = visible(finding_text(finding))
    for oracle, runs in sorted(run.oracles.items()) if run else ():
        if runs and oracle not in broken:
            test = SubElement(suite, "testcase", classname=group, name=visible_line(oracle))
            SubElement(test, "system-out").text = f"Checked {count(runs, 'run')}."
    for reason, runs in sorted((run.not_checked + run.not_executed).items()) if run else ():
        test = SubElement(suite, "testcase", classname=group, name=visible_line(reason))
        SubElement(test, "skipped", message=f"{count(runs, 'run')} not checked")
    _count_tests(suite)
    return suite


def _lint_suite(findings: Sequence[LintFinding]) -> Element:
    suite = Element("testsuite", name=LINT)
    for finding in findings:
        name, message = visible_line(finding.signature), visible_line(finding.message)
        test = SubElement(suite, "testcase", classname=f"dagfuzz.{LINT}", name=name)
        result = SubElement(test, "skipped" if finding.accepted else "failure", message=message)
        result.text = visible(f"{finding.location}: {finding.fix}")
    _count_tests(suite)
    return suite


def _count_tests(element: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
