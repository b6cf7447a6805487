import random
import subprocess
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from report_samples import DATA, HOSTILE, dagfuzz, real_case, tool

from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.dag import read_dag
from dagfuzz.formats.machine import read_machine_function
from dagfuzz.model.dag import Dag, Leaf, Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.reference import FAULTS, run_reference
from dagfuzz.report.picture.boxes import dag_boxes
from dagfuzz.report.picture.layout import lay_out
from dagfuzz.report.picture.machine_panel import machine_panel
from dagfuzz.report.picture.panels import panels_of
from dagfuzz.report.picture.scene import LOST
from dagfuzz.report.show import FORMATS, draw
from dagfuzz.strategies.dags import random_dag

SVG = "{http://www.w3.org/2000/svg}"

CALL = """
t0: ch,glue = EntryToken
t1: ch,glue = callseq_start t0, TargetConstant:i32<0>, TargetConstant:i32<0>
t2: ch,glue = CopyToReg t1, Register:i32 $r0, Constant:i32<1>
t3: ch,glue = ToyISD::CALL t2, TargetGlobalAddress:i32<ptr @g> 0, t2:1
t4: ch,glue = callseq_end t3, TargetConstant:i32<0>, TargetConstant:i32<0>, t3:1
t5: ch = ToyISD::RET t4
"""


def trace_of(*dags):
    return Trace("f", blocks=[BlockTrace("bb.0", dags=list(dags))])


def stores(stage, chains):
    """t1, t2 and so on, each chained to the node that `chains` gives, under one TokenFactor."""
    nodes = [Node("t0", "EntryToken", ("ch",))]
    nodes += [Node(f"t{n}", "store", ("ch",), (Use(f"t{c}"),)) for n, c in enumerate(chains, 1)]
    ends = sorted({*range(1, len(nodes))} - {*chains})
    nodes.append(Node("root", "TokenFactor", ("ch",), tuple(Use(f"t{n}") for n in ends)))
    return Dag({node.name: node for node in nodes}, "root", stage)


def reordered(*nodes):
    return Violation(
        "effect-order", "lost", "Lost.", "Legalized", nodes, 0, (), "Initial", earlier_nodes=nodes
    )


def test_runs_and_sequences_are_boxed():
    (panel,) = panels_of(trace_of(read_dag(CALL)), None)
    assert [(box.kind, sorted(box.members)) for box in panel.boxes] == [
        ("sequence", ["t1", "t2", "t3", "t4"]),
        ("run", ["t2", "t3", "t4"]),
    ]


def test_chains_are_blue_and_dashed_and_glue_is_red():
    dot = draw(trace_of(read_dag(CALL)), None, "dot")
    assert dot.count("color=blue, style=dashed") == 5
    assert dot.count("color=red") == 2
    svg = ElementTree.fromstring(draw(trace_of(read_dag(CALL)), None, "svg"))
    edges = [path.get("class") for path in svg.find(f"{SVG}g").iter(f"{SVG}path")]
    assert (edges.count("edge ch"), edges.count("edge glue")) == (5, 2)


def test_a_lost_order_is_drawn_beside_the_stage_that_had_it():
    trace = trace_of(stores("Initial", [0, 1, 2]), stores("Legalized", [0, 1, 0]))
    before, after = panels_of(trace, reordered("t1", "t3"))
    assert (before.title, after.title) == ("Before: Initial", "After: Legalized")
    assert [(e.source, e.target) for e in before.edges if e.marked] == [("t1", "t2"), ("t2", "t3")]
    assert [(e.source, e.target) for e in after.edges if e.kind == LOST] == [("t1", "t3")]


def test_an_order_that_only_the_cut_hides_is_not_called_lost():
    long_way = [0, 60, *[1], *range(3, 60)]
    trace = trace_of(stores("Initial", [0, 1]), stores("Legalized", long_way))
    _, after = panels_of(trace, reordered("t1", "t2"))
    assert len(after.cards) < 60
    assert LOST not in {edge.kind for edge in after.edges}


def test_a_large_dag_is_cut_to_the_neighbourhood():
    trace = trace_of(stores("Legalized", range(5000)))
    (panel,) = panels_of(trace, reordered("t2500", "t2501"))
    assert {card.name for card in panel.cards} == {f"t{n}" for n in range(2492, 2510)}
    assert "18 of 5,002 nodes" in panel.note


def test_the_nested_one_of_two_equal_instructions_is_marked():
    opcodes = ["ADJCALLSTACKDOWN 0, 0", "ADJCALLSTACKUP 0, 0"]
    code = [opcodes[0], opcodes[1], opcodes[0], opcodes[0], opcodes[1], opcodes[1]]
    machine = read_machine_function(
        "# Machine code for function f: IsSSA\n\nbb.0.entry:\n  " + "\n  ".join(code) + "\n"
    )
    (card,) = machine_panel(machine, ["bb.0:", opcodes[0], f"{opcodes[0]}  ; nested"]).cards
    assert [line.marked for line in card.lines] == [False, False, True, True, True, False, False]
    assert card.lines[4].text.endswith("nested")


def hostile_trace():
    leaf = Leaf("TargetExternalSymbol", "i32", f"'{HOSTILE}'")
    nodes = [
        Node("t0", "EntryToken", ("ch",)),
        Node("t1", HOSTILE, ("ch", "<b>"), (Use("t0"), leaf), detail=f"<({HOSTILE})>"),
    ]
    trace = trace_of(Dag({node.name: node for node in nodes}, "t1"))
    trace.function = HOSTILE
    return trace, Violation("acyclic", "cycle", HOSTILE, "Initial", ("t1",), 0, fix=HOSTILE)


def test_node_text_stays_text_in_svg_and_html():
    svg = ElementTree.fromstring(draw(*hostile_trace(), "svg"))
    tags = {element.tag.removeprefix(SVG) for element in svg.iter()}
    assert tags <= {"svg", "title", "style", "rect", "g", "path", "text", "tspan"}
    assert "</script><script>document.title='owned'" in "".join(svg.itertext())
    page = draw(*hostile_trace(), "html")
    assert page.count("<script") == page.count("</script") == 1
    assert "<img" not in page
    assert "\x1b" not in page


def test_node_text_stays_text_in_graphviz():
    dot = draw(*hostile_trace(), "dot").encode()
    drawn = subprocess.run([tool("dot"), "-Tsvg"], input=dot, capture_output=True, timeout=60)
    assert (drawn.returncode, drawn.stderr) == (0, b"")
    text = "".join(ElementTree.fromstring(drawn.stdout).itertext())
    assert "</script><script>" in text
    assert "\\N" in text


def overlap(a, b):
    return (
        a.x < b.x + b.width
        and b.x < a.x + a.width
        and a.y < b.y + b.height
        and b.y < a.y + a.height
    )


@pytest.mark.parametrize("fault", [None, *FAULTS])
def test_broken_traces_are_drawn_with_no_card_on_another_or_in_a_wrong_box(fault):
    for seed in range(3):
        dag = random_dag(random.Random(seed), steps=4)
        trace = run_reference(dag, ReferenceSettings("legacy", fault=fault))
        violation = next(iter(check_trace(trace).violations), None)
        panels = panels_of(trace, violation)
        assert panels
        for panel in panels:
            layout = lay_out(panel)
            assert not any(overlap(*pair) for pair in combinations(layout.cards.values(), 2))
            for box, frame in layout.boxes.items():
                inside = {card.name for card, at in layout.cards.items() if overlap(frame, at)}
                assert inside == box.members
            if panel.in_order:
                assert all(a.y < b.y for a, b in pairwise(map(layout.cards.get, panel.cards)))
        if violation is None:
            break


# These hold a diagnostic or a few matcher steps, and no DAG.
NO_DAG = (
    "cannot-select-elided-address",
    "forum-table",
    "scavenger-two-lines",
    "trace-self-operand",
)
DRAWABLE = [path for path in sorted(DATA.glob("dumps/*.txt")) if path.stem not in NO_DAG]


@pytest.mark.parametrize("name", NO_DAG)
def test_a_dump_with_no_dag_is_refused(name, tmp_path):
    result = dagfuzz("show", DATA / "dumps" / f"{name}.txt", "-o", tmp_path / "picture.svg")
    assert result.exit_code == 2
    assert "there is no DAG to draw" in result.output


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("dump", DRAWABLE, ids=lambda path: path.stem)
def test_every_dump_is_drawn(dump, format, tmp_path):
    picture = tmp_path / f"picture.{format}"
    assert dagfuzz("show", dump, "-o", picture).exit_code == 0
    assert ("#ffe9ad" if format == "dot" else ' marked"') in picture.read_text()


def test_a_trace_with_nothing_in_it_is_refused():
    with pytest.raises(DagfuzzError, match="no DAG, schedule or machine code"):
        draw(Trace(), None, "svg")


def test_the_picture_in_the_readme_is_what_show_draws(tmp_path):
    real_case("ppc-i128-compare-chain")
    dagfuzz("show", DATA / "bugs/ppc-i128-compare-chain.ll", "-o", tmp_path / "picture.svg")
    published = Path(__file__).parents[2] / "docs/images/lost-chain.svg"

    def cards(path):
        groups = ElementTree.parse(path).iter(f"{SVG}g")
        return [(g.get("class"), g.findtext(f"{SVG}title")) for g in groups]

    assert cards(tmp_path / "picture.svg") == cards(published)


def test_the_order_of_boxes_does_not_follow_that_of_a_set():
    graph = Graph(random_dag(random.Random(0), steps=30))
    names = list(graph.live)
    boxes = dag_boxes(graph, TargetFacts(), names)
    assert len(boxes) > len({len(box.members) for box in boxes})  # some are equally large
    assert dag_boxes(graph, TargetFacts(), names[::-1]) == boxes
