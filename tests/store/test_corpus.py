import itertools
import multiprocessing
import shutil

import pytest
from commands import VERDICTS, dagfuzz, files_of, make_case

from dagfuzz.formats.case import print_case
from dagfuzz.model.settings import Settings
from dagfuzz.store.corpus import Corpus, accept_case, load_case
from dagfuzz.store.files import StorageError


def test_a_saved_case_is_found_again(tmp_path):
    saved = Corpus(tmp_path).save(make_case())
    assert saved.path.parent.name == "x86_64"
    assert Corpus(tmp_path).named(saved.case.signature).case == make_case()


def test_saving_keeps_an_acceptance_made_by_another_process(tmp_path):
    unaware = Corpus(tmp_path)
    accept_case(Corpus(tmp_path).save(make_case(size=3)), "reported")
    case = unaware.save(make_case(size=1)).case
    assert (case.size, case.accepted, case.note) == (3, True, "reported")


def test_an_accepted_case_that_no_longer_covers_a_bug_is_left_alone(tmp_path):
    old = Corpus(tmp_path).save(make_case(accepted=True, note="PR 1"))
    before = files_of(tmp_path)
    new = Corpus(tmp_path).save(make_case())
    assert (new.path != old.path, new.case.accepted, new.case.note) == (True, False, "")
    assert before.items() < files_of(tmp_path).items()


def test_a_draft_gives_way_to_a_smaller_case_unless_it_was_edited(tmp_path):
    corpus = Corpus(tmp_path)
    smaller = corpus.save(make_case(size=2), draft=corpus.save(make_case(size=3)))
    assert [entry.case.size for entry in Corpus(tmp_path).entries] == [2]
    accept_case(smaller, "mine")
    corpus.save(make_case(size=1), draft=smaller)
    assert [(e.case.size, e.case.note) for e in Corpus(tmp_path).entries] == [(2, "mine")]


def test_merging_keeps_both_sides_in_any_order(tmp_path):
    other = "define void @g() {\n  ret void\n}\n"
    shards = [
        [make_case("a", 3, accepted=True, note="known"), make_case("b", 2)],
        [make_case("a", 1, settings=Settings("i686-unknown-linux-gnu"))],
        [make_case("b", 2), make_case("c", 5)],
        [make_case("c", 4, body=other)],
    ]
    for number, cases in enumerate(shards):
        for case in cases:
            Corpus(tmp_path / f"shard{number}").save(case)
    corpora = [Corpus(tmp_path / f"shard{number}") for number in range(4)]
    results = []
    for number, order in enumerate(itertools.permutations(corpora)):
        for corpus in order:
            Corpus(tmp_path / str(number)).merge(corpus)
        results.append(files_of(tmp_path / str(number)))
    assert all(result == results[0] for result in results)
    merged = Corpus(tmp_path / "0")
    found = sorted((e.case.signature, e.case.size, e.case.accepted) for e in merged.entries)
    assert found == [
        ("a", 1, False),
        ("a", 3, True),
        ("b", 2, False),
        ("c", 4, False),
        ("c", 5, False),
    ]
    assert [merged.merge(corpus) for corpus in corpora] == [[]] * 4


@pytest.mark.parametrize("sides", [("mine", "theirs"), ("theirs", "mine")])
def test_merging_two_copies_keeps_both_notes_and_the_comment(sides, tmp_path):
    ours, theirs = (VERDICTS / f"merge-{side}" for side in sides)
    shutil.copytree(ours, tmp_path / "corpus")
    for _ in range(2):
        assert dagfuzz("corpus", "merge", theirs, "--corpus", tmp_path / "corpus").exit_code == 0
    (entry,) = Corpus(tmp_path / "corpus").entries
    assert entry.case.note == "PR 1234; known when fuzzing began"
    assert entry.path.read_text().count("; my analysis") == 1


def test_merging_keeps_profiles(tmp_path):
    for side, profiles in {"ours": {"a": "1"}, "theirs": {"a": "2", "b": "3"}}.items():
        (tmp_path / side / "profiles").mkdir(parents=True)
        for name, text in profiles.items():
            (tmp_path / side / "profiles" / f"{name}.toml").write_text(text)
    result = dagfuzz("corpus", "merge", tmp_path / "theirs", "--corpus", tmp_path / "ours")
    files = files_of(tmp_path / "ours" / "profiles")
    assert (files.pop("a.toml"), files.pop("b.toml"), [*files.values()]) == (b"1", b"3", [b"2"])
    assert next(iter(files)) in result.stderr


def test_accepting_changes_only_the_mark_and_the_note(tmp_path):
    text = print_case(make_case(note="mine")).replace("; oracle", "; Gr\xfc\xdfe\n; oracle")
    text = text.replace("%s", "%s | FileCheck %s")
    (tmp_path / "a.ll").write_bytes(text.encode("latin-1"))
    dagfuzz("corpus", "accept", tmp_path, "--note", "all of them")
    expected = text.replace("accepted: no", "accepted: yes")
    expected = expected.replace("mine\n", "mine\n; note: all of them\n")
    assert (tmp_path / "a.ll").read_bytes() == expected.encode("latin-1")


def test_a_merge_conflict_is_damage(tmp_path):
    shutil.copy(VERDICTS / "conflict-case.txt", tmp_path / "case.ll")
    for command in (["list"], ["accept", tmp_path]):
        result = dagfuzz("corpus", *command, "--corpus", tmp_path)
        assert result.exit_code == 2
        assert "case.ll:9: damaged case: a merge conflict" in result.stderr
    assert files_of(tmp_path) == {"case.ll": (VERDICTS / "conflict-case.txt").read_bytes()}


def test_a_case_cannot_choose_its_file(tmp_path):
    case = make_case("../../escape", settings=Settings("...-unknown"))
    assert Corpus(tmp_path / "corpus").save(case).path.resolve().parents[1] == tmp_path / "corpus"


def test_a_damaged_case_is_listed_and_never_overwritten(tmp_path):
    path = Corpus(tmp_path).save(make_case()).path
    path.write_text("half a case")
    corpus = Corpus(tmp_path)
    assert [error.source for error in corpus.damaged] == [str(path)]
    assert corpus.save(make_case()).path != path
    assert path.read_text() == "half a case"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_case_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "case.ll"
    path.write_text(print_case(make_case()), encoding, newline="\r\n")
    assert load_case(path).case == make_case()


def test_an_unwritable_place_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="cannot write"):
        Corpus(tmp_path / "file" / "corpus").save(make_case())


def _save_many(corpus, size):
    for number in range(40):
        corpus.save(make_case(f"bug {number}", size))


def test_two_writers_leave_one_whole_case_for_each_signature(tmp_path):
    context = multiprocessing.get_context("fork")
    writers = [context.Process(target=_save_many, args=(Corpus(tmp_path), size)) for size in (1, 2)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    corpus = Corpus(tmp_path)
    assert (len(corpus.entries), corpus.damaged, len(files_of(tmp_path))) == (40, [], 40)
