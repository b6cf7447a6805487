"""The page, the job summary and JUnit, as documents."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from report_samples import ARM, HOSTILE, X86, campaign, dagfuzz, made_up_case, write_corpus

from dagfuzz.model.finding import Finding, Harm
from dagfuzz.model.violation import Violation
from dagfuzz.report import markdown
from dagfuzz.report.digest import Digest, Item
from dagfuzz.report.escaping import visible, visible_line
from dagfuzz.report.html.plots import plot
from dagfuzz.report.job_summary import job_summary
from dagfuzz.report.junit import junit_xml
from dagfuzz.store.corpus import Entry

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
awkward_text = st.text("`*_~[]()<>&|\\#!@:/.-=$ \n\t\x1baZ1") | st.text()


def finding_of(case):
    return Finding(case, Violation(case.oracle, "rule", case.summary), case.diagnostic)


def report(root, name, *flags):
    result = dagfuzz("report", "--corpus", root, "-o", root / name, *flags)
    assert result.exit_code == 0, result.output
    return (root / name).read_text()


def test_new_comes_before_accepted_and_wrong_code_before_a_crash_before_latent(tmp_path):
    cases = [
        made_up_case("a-accepted", accepted=True),
        made_up_case("b-crash", oracle="crash", diagnostic="Assertion failed"),
        made_up_case("c-latent"),
        made_up_case("d-wrong", stated_harm=Harm.CODE),
    ]
    write_corpus(tmp_path, cases, campaign())
    for name in ("report.html", "summary.md"):
        named = re.findall(r"Summary of ([\w-]+)", report(tmp_path, name, "--explain", 0))
        assert list(dict.fromkeys(named)) == ["d-wrong", "b-crash", "c-latent", "a-accepted"]


def test_a_clean_run_shows_what_it_was_worth(tmp_path):
    write_corpus(tmp_path, [], campaign())
    page = report(tmp_path, "report.html")
    assert "Nothing was found in 1,200 runs." in page
    assert "<th>memory-order</th><td>900</td>" in page
    assert '<th>verifier</th><td class="none">' in page
    assert "<th>calls</th><td>700</td>" in page
    assert "<title>Coverage: 130 after 30 s</title>" in page
    assert "<title>Findings: 3 after 30 s</title>" in page


def test_a_case_that_now_passes_is_not_called_new(tmp_path):
    write_corpus(tmp_path, [made_up_case("old")], campaign())
    assert "nothing new" in report(tmp_path, "summary.md")
    assert "<failure" not in report(tmp_path, "junit.xml")


def test_what_the_last_campaign_found_stays_new_under_a_compiler_that_passes_it(tmp_path):
    write_corpus(tmp_path, [made_up_case("fresh")], campaign("fresh"))
    assert "1 new finding" in report(tmp_path, "summary.md")


def test_a_damaged_case_is_named_and_the_rest_are_reported(tmp_path):
    write_corpus(tmp_path, [made_up_case("whole")])
    (tmp_path / "broken.ll").write_text("nonsense")
    result = dagfuzz("report", "--corpus", tmp_path, "-o", tmp_path / "r.html", "--explain", 0)
    assert result.exit_code == 2
    page = (tmp_path / "r.html").read_text()
    assert "broken.ll:1" in page
    assert "Summary of whole" in page


@pytest.mark.parametrize(
    ("corpus", "name", "complaint"),
    [("missing", "r.html", "no such folder"), (".", "r.pdf", "must end in .html, .md or .xml")],
)
def test_bad_usage_is_refused(tmp_path, corpus, name, complaint):
    result = dagfuzz("report", "--corpus", tmp_path / corpus, "-o", tmp_path / name)
    assert result.exit_code == 2
    assert complaint in result.output


def test_junit_fails_new_findings_skips_accepted_ones_and_passes_clean_oracles():
    cases = [made_up_case("new"), made_up_case("known", ARM, accepted=True, note="bug 7")]
    suites = ElementTree.fromstring(junit_xml(map(finding_of, cases), campaign()).encode())
    assert [suites.get(name) for name in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert [
        (suite.get("name"), test.get("name"), test[0].tag) for suite in suites for test in suite
    ] == [(X86, "new", "failure"), (X86, "acyclic", "system-out"), (ARM, "known", "skipped")]


@given(st.text(st.characters()))
@example(HOSTILE + "\ud800\uffff")
def test_any_text_leaves_junit_well_formed(text):
    case = made_up_case(text, summary=text, diagnostic=text, body=text)
    suites = ElementTree.fromstring(junit_xml([finding_of(case)], campaign()).encode())
    assert suites.find(".//failure").get("message") == visible_line(text)


@given(awkward_text)
@example(HOSTILE)
def test_markdown_prose_is_only_words_and_code(text):
    _, inline, _ = MARKDOWN.parse(f"Said {markdown.prose(text)}")
    assert {token.type for token in inline.children} <= {"text", "code_inline"}
    assert "".join(t.content for t in inline.children) == f"Said {visible_line(text)}".strip()
    words = "".join(token.content for token in inline.children if token.type == "text")
    assert not re.search(r"[@#$]|://|www\.\w", words)


@given(awkward_text)
@example(HOSTILE)
def test_no_text_ends_a_markdown_block(text):
    (fence,) = MARKDOWN.parse(markdown.block(text))
    assert fence.content == visible(text).strip("\n") + "\n"


def test_the_job_summary_of_a_large_hostile_corpus_is_text_and_fits_github():
    case = made_up_case("s", summary=HOSTILE * 9, body=HOSTILE * 20)
    item = Item(Entry(Path("<b>.ll"), case), finding_of(case), found_last=True)
    text = job_summary(Digest([item] * 10_000, campaign()))
    assert len(text.encode()) < 1 << 20
    assert "And 9,975 more." in text
    tags = set(re.findall(r"<(\w+)", MARKDOWN.render(text)))
    assert not tags & {"script", "img", "a", "b", "em"}


@pytest.mark.parametrize("points", [[], [(0.0, 0)], [(n * 9.0, n**2) for n in range(5000)]])
def test_a_plot_stays_inside_its_frame(points):
    curve = plot("Coverage", points).curve
    numbers = json.loads(f"[{re.sub('[L ]', ',', curve[1:])}]")
    assert all(0 <= x <= 380 for x in numbers[::2])
    assert all(0 <= y <= 190 for y in numbers[1::2])
    assert len(numbers) < 1000
