import itertools
import multiprocessing

import pytest
from commands import files_of, make_case

from dagfuzz.formats.case import print_case
from dagfuzz.model.settings import Settings
from dagfuzz.store.corpus import Corpus, accept_case, load_case
from dagfuzz.store.files import StorageError


def test_a_saved_case_is_found_again(tmp_path):
    saved = Corpus(tmp_path).save(make_case())
    assert saved.path.parent.name == "x86_64"
    assert Corpus(tmp_path).find(saved.case.signature).case == make_case()


def test_saving_keeps_an_acceptance_made_by_another_process(tmp_path):
    unaware = Corpus(tmp_path)
    accept_case(Corpus(tmp_path).save(make_case(size=3)), "reported")
    case = unaware.save(make_case(size=1)).case
    assert (case.size, case.accepted, case.note) == (1, True, "reported")


def test_merging_gives_the_same_files_in_any_order(tmp_path):
    shards = [
        [make_case("a", 3, accepted=True, note="known"), make_case("b", 2)],
        [make_case("a", 1, settings=Settings("i686-unknown-linux-gnu"))],
        [make_case("b", 2, summary="Another"), make_case("c", 5)],
        [make_case("c", 4)],
    ]
    results = []
    for number, order in enumerate(itertools.permutations(shards)):
        for cases in order:
            Corpus(tmp_path / str(number)).merge(cases)
        results.append(files_of(tmp_path / str(number)))
    assert all(result == results[0] for result in results)
    merged = Corpus(tmp_path / "0")
    found = {e.case.signature: (e.case.size, e.case.accepted) for e in merged.entries}
    assert found == {"a": (1, True), "b": (2, False), "c": (4, False)}
    assert merged.merge(itertools.chain(*shards)) == []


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


def _save_many(root, size):
    corpus = Corpus(root)
    for number in range(40):
        corpus.save(make_case(f"bug {number}", size))


def test_two_writers_leave_one_whole_case_for_each_signature(tmp_path):
    context = multiprocessing.get_context("fork")
    writers = [context.Process(target=_save_many, args=(tmp_path, size)) for size in (1, 2)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    corpus = Corpus(tmp_path)
    assert (len(corpus.entries), corpus.damaged, len(files_of(tmp_path))) == (40, [], 40)
