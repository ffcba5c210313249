"""Gradescope's "Export Submissions": numbered folders, and a YAML file that says whose they are."""

import base64
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from grader.errors import InputError
from grader.flags import Flag
from grader.i18n import ENGLISH, _
from grader.intake import limits
from grader.intake.files import File, Unreadable
from grader.intake.hand_ins import HandIn
from grader.results import Identity
from grader.text import one_line

_METADATA = "submission_metadata.yml"


class _ExportedSubmission(Struct, rename=lambda name: f":{name}"):
    """Ruby writes the file, so its keys begin with a colon."""


class _Submitter(_ExportedSubmission):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Attempt(_ExportedSubmission):
    created_at: str = ""
    score: str = ""  # As Gradescope had it.

    @property
    def has_points(self) -> bool:
        return re.match(r"[0.]*[1-9]", self.score) is not None


class _Entry(_Attempt):
    submitters: list[_Submitter] = []
    history: list[_Attempt] | str = ""  # Ruby writes nothing for a missing list.


def metadata_among(files: list[File]) -> File | None:
    return next((file for file in files if file.parts == (_METADATA,)), None)


def by_submitter(folders: list[HandIn], files: list[File]) -> list[HandIn]:
    """Turn one hand-in for each folder into one for each student, so that a pair has two."""
    metadata = metadata_among(files)
    assert metadata is not None  # The layout was recognised by it.
    entries = _entries(metadata)
    by_folder = {folder.student.id: folder for folder in folders}
    found: list[HandIn] = []
    for name in sorted(by_folder.keys() | entries.keys()):
        # An entry with no folder is a student too: one whose files did not come with the export.
        folder = by_folder.get(name) or HandIn(Identity(name, name))
        if name in entries and entries[name].submitters:
            found += _members(folder, entries[name])
            continue
        if not folder.is_stray:
            folder.flags += (Flag("no-submitter", _("The export does not say whose it is.")),)
        found.append(folder)
    return found


def _members(folder: HandIn, entry: _Entry) -> Iterator[HandIn]:
    name, flags = folder.student.id, tuple(_doubts_of_the_attempt(entry))
    for submitter in entry.submitters:
        logins = tuple(one_line(text, 250) for text in (submitter.sid, submitter.email) if text)
        full_name = one_line(submitter.name, 250)
        id_ = logins[0] if logins else full_name or name
        student = Identity(
            id_,
            full_name or id_,
            submitted_at=one_line(entry.created_at) or None,
            group=name if len(entry.submitters) > 1 else None,
        )
        yield HandIn(student, folder.files, logins=logins, folder=name, flags=flags)


def _doubts_of_the_attempt(entry: _Entry) -> Iterator[Flag]:
    """The export has only the files of the attempt that counts, but the scores of them all."""
    others = entry.history if isinstance(entry.history, list) else []
    better = next((attempt for attempt in others if attempt.has_points), None)
    if better and not entry.has_points:
        note = _(
            "Gradescope gave this attempt no points, but it gave some to that of {time}. Is this "
            "one the wrong file?",
            time=one_line(better.created_at),
        )
        yield Flag("earlier-attempt", note, one_line(better.created_at))


def _entries(metadata: File) -> dict[str, _Entry]:
    import yaml  # Slow to import, and no other platform needs it.

    class TextLoader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
        """It keeps every value as text, so that an id such as 0123 is not taken for a number."""

    def from_binary(_loader: Any, node: yaml.Node) -> str:
        return base64.b64decode(node.value).decode(errors="replace")

    TextLoader.add_constructor("!binary", from_binary)
    try:
        data, depth = metadata.data(), 0
        for event in yaml.parse(data, TextLoader):  # Loading recurses, and parsing does not.
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.METADATA_NESTING:
                raise ValueError("it is nested too deeply")
        return msgspec.convert(yaml.load(data, TextLoader), dict[str, _Entry])
    except Unreadable as error:
        raise InputError(f"cannot read {_METADATA}. {ENGLISH(error.reason)}") from error
    except (yaml.YAMLError, ValueError, msgspec.ValidationError) as error:
        cause = one_line(" ".join(str(error).split()))
        raise InputError(f"{_METADATA} is damaged ({cause}). Export it again.") from error
