"""A case as text: a header of comments, then the IR or DAG. docs/corpus.md has the format."""

import re
from collections.abc import Collection
from dataclasses import replace

from dagfuzz.errors import InputError
from dagfuzz.formats.dag import print_dag
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.run_line import print_run_line, read_run_line
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Subject
from dagfuzz.model.finding import Case, Harm
from dagfuzz.model.settings import REFERENCE, ReferenceSettings, Settings

FORMAT_VERSION = 1

_WORD = r"[a-z][a-z0-9-]*"
_VALUES = {
    "dagfuzz-case": r"\d{1,9}",
    "target": REFERENCE,
    "input": "program|dag",
    "merge": "modern|legacy",
    "tie-breaks": r"([0-9a-f]{2})*",
    "fault": _WORD,
    "oracle": _WORD,
    "summary": ".*",
    "diagnostic": ".*",
    "compiler": ".*",
    "signature": ".+",
    "assertions": "yes|no",
    "alias": ".+",  # another signature; a replay now tells the same
    "kind": "|".join(harm.value for harm in Harm),
    "proof": ".+",
    "evidence": ".+",
    "size": r"\d{1,9}",
    "duplicate-of": ".+",
    "accepted": "yes|no",
    "note": ".*",
}
_FIELD = re.compile(rf"\s*;\s*({'|'.join(_VALUES)}|RUN):(.*)")
_VERSION = re.compile(r"^[ \t]*;[ \t]*dagfuzz-case:[ \t]*(\S*)", re.MULTILINE)
_DEFINITION = re.compile(r"^\s*define\b", re.MULTILINE)
_CONFLICT = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7})(?: |$)", re.MULTILINE)
_COMMENT = re.compile(r'^((?:[^;"\n]|"[^"\n]*")*+)(;.*)?', re.MULTILINE)


def is_case(text: str) -> bool:
    return _VERSION.search(text) is not None


def print_case(case: Case) -> str:
    fields = [("dagfuzz-case", str(FORMAT_VERSION))]
    if isinstance(case.settings, ReferenceSettings):
        fields += [
            ("target", REFERENCE),
            ("input", "dag" if case.is_dag else "program"),
            ("merge", case.settings.merge),
            ("tie-breaks", case.settings.tie_breaks.hex()),
            ("fault", case.settings.fault or ""),
        ]
    fields += [
        ("oracle", case.oracle),
        ("kind", case.stated_harm.value if case.stated_harm else ""),
        ("summary", case.summary),
        ("diagnostic", case.diagnostic),
        ("compiler", case.compiler),
        ("assertions", "" if case.assertions else "no"),
        ("signature", case.signature),
        *(("proof", line) for line in case.proof),
        *(("evidence", line) for line in case.evidence),
        ("size", str(case.size)),
        ("duplicate-of", case.duplicate_of),
        ("accepted", "yes" if case.accepted else "no"),
        ("note", case.note),
    ]
    header = [f"; {key}: {one_line(value)}" for key, value in fields if value]
    header[:0] = filter(None, [print_run_line(case.settings)])
    return "\n".join(header) + "\n\n" + case.body.strip("\n") + "\n"


def print_subject(subject: Subject) -> str:
    if isinstance(subject, str):
        return subject
    return print_dag(subject) if isinstance(subject, Dag) else print_program(subject)


def one_line(text: str) -> str:
    """Compiler output as a header value: it can end no comment, and start no lit directive."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return re.sub(r"\b(RUN|XFAIL|REQUIRES|UNSUPPORTED):", r"\1", " ".join(printable.split()))


def read_case(text: str, trusted: Collection[str] = ()) -> Case:
    """`trusted` lists the options that the user vouches for, should the RUN line have them."""
    _check_version(text)
    if conflict := _CONFLICT.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise InputError("damaged case: a merge conflict is left in it", line)
    fields, repeated, body = _split(text)
    for key in ("oracle", "signature", "size"):
        if key not in fields:
            raise InputError(f"damaged case: the header has no '; {key}:' line", 1)
    settings: Settings | ReferenceSettings | None
    if "target" in fields:
        settings = ReferenceSettings(
            fields.get("merge", "modern"),
            bytes.fromhex(fields.get("tie-breaks", "")),
            fields.get("fault"),
        )
    elif (settings := read_run_line(text, trusted=trusted)) is None or not settings.triple:
        raise InputError("damaged case: no '; RUN: llc -mtriple=...' line", 1)
    is_dag = fields.get("input") == "dag"
    if not (body.strip() if is_dag else _DEFINITION.search(body)):
        raise InputError("damaged case: nothing to compile", len(text.splitlines()))
    return Case(
        body=body,
        settings=settings,
        oracle=fields["oracle"],
        signature=fields["signature"],
        summary=fields.get("summary", ""),
        size=int(fields["size"]),
        diagnostic=fields.get("diagnostic", ""),
        compiler=fields.get("compiler", ""),
        assertions=fields.get("assertions") != "no",
        evidence=tuple(repeated["evidence"]),
        is_dag=is_dag,
        accepted=fields.get("accepted") == "yes",
        note="; ".join(filter(None, repeated["note"])),
        stated_harm=Harm(fields["kind"]) if "kind" in fields else None,
        proof=tuple(repeated["proof"]),
        duplicate_of=fields.get("duplicate-of", ""),
    )


def program_of(case: Case) -> tuple[str, ...]:
    """The words of the body, without comments."""
    return tuple(_COMMENT.sub(r"\1", case.body).split())


def with_acceptance(text: str, note: str | None, keep_notes: bool) -> str:
    """A case's text, accepted. A new note takes the place of the others, unless they are kept."""
    notes = _split(text)[1]["note"] if keep_notes or note is None else []
    return _with_marks(text, True, [*notes, one_line(note or "")])


def with_case(text: str, case: Case) -> str:
    """The text of `case`, with the mark, the notes and the comments of the one that it replaces."""
    fields, lists, old_body = _split(text)
    known = set(_comments(case.body))
    lost = [comment for comment in _comments(old_body) if comment not in known]
    printed = print_case(replace(case, body="\n".join([*lost, case.body])))
    aliases = "".join(f"; alias: {alias}\n" for alias in lists["alias"])
    printed = printed.replace("\n; size: ", f"\n{aliases}; size: ", 1)
    return _with_marks(printed, fields.get("accepted") == "yes", lists["note"])


def merged_text(ours: str, theirs: str) -> str:
    """Our copy of a case, with the acceptance, the notes and the comments of their copy too."""
    (our_fields, our_lists, our_body), (fields, lists, body) = _split(ours), _split(theirs)
    accepted = "yes" in (our_fields.get("accepted"), fields.get("accepted"))
    notes = sorted({*our_lists["note"], *lists["note"]})
    if set(notes) != set(our_lists["note"]) or accepted != (our_fields.get("accepted") == "yes"):
        ours = _with_marks(ours, accepted, notes)
    known = set(_comments(our_body))
    added = [comment for comment in _comments(body) if comment not in known]
    return "\n".join([ours.rstrip(), *added, ""]) if added else ours


def _comments(body: str) -> list[str]:
    return [comment.rstrip() for _, comment in _COMMENT.findall(body) if comment]


def _with_marks(text: str, accepted: bool, notes: list[str]) -> str:
    lines = text.split("\n")
    keys = [(field := _FIELD.match(line)) and field[1] for line in lines[: _header_end(lines)]]
    after = max(number for number, key in enumerate(keys) if key) + 1
    kept = [
        line
        for line, key in zip(lines[:after], keys, strict=False)
        if key not in ("accepted", "note")
    ]
    marks = [f"; accepted: {'yes' if accepted else 'no'}"]
    marks += [f"; note: {note}" for note in dict.fromkeys(notes) if note]
    return "\n".join([*kept, *marks, *lines[after:]])


def _header_end(lines: list[str]) -> int:
    code = (number for number, line in enumerate(lines) if line.strip()[:1] not in ("", ";"))
    return next(code, len(lines))


def body_offset(text: str, case: Case) -> int:
    """What to add to a line number within the body, to get that line's number in the file."""
    return len(text.rstrip().split("\n")) - len(case.body.rstrip().split("\n"))


def _check_version(text: str) -> None:
    version = _VERSION.search(text)
    if version is None:
        raise InputError("not a case, or a damaged one: no '; dagfuzz-case:' line", 1)
    if re.fullmatch(_VALUES["dagfuzz-case"], version[1]) and int(version[1]) > FORMAT_VERSION:
        raise InputError(
            f"this case has format {version[1]}, newer than the format {FORMAT_VERSION} that "
            "this dagfuzz reads; upgrade dagfuzz",
            text.count("\n", 0, version.start()) + 1,
        )


def _split(text: str) -> tuple[dict[str, str], dict[str, list[str]], str]:
    """Comments that people add among the header's lines are kept, as the start of the body."""
    fields: dict[str, str] = {}
    repeated: dict[str, list[str]] = {"note": [], "evidence": [], "proof": [], "alias": []}
    comments: list[str] = []
    lines = text.rstrip().split("\n")
    end = _header_end(lines)
    for number, line in enumerate(lines[:end], start=1):
        field = _FIELD.match(line)
        if field is None or _is_comment(field[1], field[2].strip(), fields):
            if comments or line.strip():
                comments.append(line)
            continue
        key, value = field[1], field[2].strip()
        if not re.fullmatch(_VALUES.get(key, ".*"), value):
            raise InputError(f"damaged case: {value!r} is not a valid {key}", number)
        if key in repeated:
            repeated[key].append(value)
        fields[key] = value
    return fields, repeated, "\n".join(comments + lines[end:]) + "\n"


def _is_comment(key: str, value: str, earlier: dict[str, str]) -> bool:
    """`kind` and `proof` were not always keys, so people's own comments may start with them."""
    if key == "kind":
        return not re.fullmatch(_VALUES[key], value)
    if key == "proof":
        return "kind" not in earlier or "size" in earlier
    return key == "RUN" and key in earlier
