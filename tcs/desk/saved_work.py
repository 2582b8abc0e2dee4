"""The desk's workbooks, matches, designs and scenarios as one file, to keep safe or to load at another desk.

The file is a zip of those parts of the desk's folder. Loading adds to what a desk has, and replaces nothing.
"""

import io
import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tcs.desk import drafts, match
from tcs.desk.desk_folder import Desk
from tcs.desk.records import Records, key_of
from tcs.support.figures import counted, listed
from tcs.support.files import MEGABYTE, MOST_BYTES, Upload, write_atomically
from tcs.support.problems import InputError, refuse

MOST_WORK_BYTES = 9 * MOST_BYTES
_MARK = "tcs-work.txt"
_MARK_WORDS = 'Load this zip, as it is, under "Earlier" in tcs.html or at the tcs desk.\n'
_MEMBER = re.compile(
    r"(workbooks|batches|matches|drafts|scenarios/aliases|scenarios/borrowed)/[0-9a-f]{16}\.(json|data)"
    r"|scenarios/[\w -]+\.toml"
)
_LOADED = " (loaded)"
_DAMAGE = (InputError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, LookupError, TypeError, ValueError)

Fields = dict[str, Any]


def _own_matches(desk: Desk) -> dict[str, Fields]:
    """An event's grids stay with the event."""
    return {key: fields for key, _, fields in desk.matches.every() if not fields["event"]}


def _files(desk: Desk) -> Iterator[Path]:
    own = _own_matches(desk)
    workbooks = {each.key for each in desk.workbooks.listed()}
    workbooks |= {side["workbook"] for fields in own.values() for side in fields["sides"]}
    workbooks |= {key for batch in desk.workbooks.batches() for key in batch.workbooks}
    workbooks |= {desk.headings.as_dropped(key) for key in workbooks if key in desk.workbooks}
    yield from (path for path in desk.folder.glob("workbooks/*") if path.stem in workbooks)
    yield from map(desk.matches.path, own)
    for pattern in ("batches/*.json", "drafts/*.json", "scenarios/*.toml", "scenarios/*/*.json"):
        yield from desk.folder.glob(pattern)


def saved(desk: Desk) -> bytes:
    with (
        desk.match_lock,
        desk.draft_lock,
        zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        paths = sorted(_files(desk), key=lambda path: path.stat().st_mtime)
        if sum(path.stat().st_size for path in paths) > MOST_WORK_BYTES:
            message = f"The work is over the limit of {MOST_WORK_BYTES // MEGABYTE} MB for one file."
            raise refuse(message, "Delete some workbooks first.")
        archive.writestr(_MARK, _MARK_WORDS)
        for path in paths:
            archive.writestr(path.relative_to(desk.folder).as_posix(), path.read_bytes())
    return buffer.getvalue()


def _unpacked(upload: Upload, folder: Path) -> Desk:
    """The file as a desk of its own. All of it is read once, so that a damaged file is refused before any is taken."""
    fix = 'Choose a file that "Save all my work" made. A fleet\'s workbook goes on the Check page.'
    try:
        archive = zipfile.ZipFile(io.BytesIO(upload.data))
        archive.getinfo(_MARK)
        if sum(member.file_size for member in archive.infolist()) > MOST_WORK_BYTES:
            raise ValueError("no desk saves so much")
        for name in filter(_MEMBER.fullmatch, archive.namelist()):
            write_atomically(folder / name, archive.read(name))
        _read_all(other := Desk(folder))
    except _DAMAGE:
        message = "This is not a file of saved work, or it is damaged or from a later tcs."
        raise refuse(message, fix, file=upload.file) from None
    return other


def _read_all(desk: Desk) -> None:
    for path in desk.folder.rglob("*.json"):
        Records(path.parent).read(path.stem)
    for path in desk.folder.glob("workbooks/*.json"):
        desk.workbooks.upload(path.stem)
    for path in desk.folder.glob("scenarios/*.toml"):
        desk.scenarios.get(path.name)
    for key in _own_matches(desk):
        match.load(desk, key)
    for key, _, _ in desk.drafts.every():
        drafts.load(desk, key).name  # noqa: B018
    for batch in desk.workbooks.batches():
        list(map(desk.workbooks.card, batch.workbooks))


def _with_choices(value: Any, choices: Mapping[str, str]) -> Any:
    """A record in which each choice of a scenario is by the file that it has at this desk."""
    if isinstance(value, list):
        return [_with_choices(each, choices) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        name: choices.get(each, each) if name in ("choice", "came_with", "Scenario") else _with_choices(each, choices)
        for name, each in value.items()
    }


def _second_version(kind: str, fields: Fields) -> Fields:
    """A record named so that it can be told from the version that the desk has."""
    if kind == "matches":
        title = fields.get("title") or " against ".join(side["name"] for side in fields["sides"])
        return fields | {"title": title + _LOADED}
    if kind == "drafts":
        about = fields["cells"][drafts.ABOUT] | {"Name": drafts.Draft(**fields).name + _LOADED}
        return fields | {"cells": fields["cells"] | {drafts.ABOUT: about}}
    return fields


def _add_records(kind: str, ours: Desk, theirs: Desk, choices: Mapping[str, str]) -> int:
    """Add the records of one kind that a desk lacks, and count them."""
    records, added = Records(ours.folder / kind), 0
    for key, _, stored in reversed(Records(theirs.folder / kind).every()):
        fields = _with_choices(stored, choices)
        if kind == "workbooks":
            # A workbook's key is of its content, so only what is known about it can differ.
            if key in records and (ours.workbooks.card(key).listed or not fields.get("listed", True)):
                continue
            write_atomically(records.path(key, ".data"), theirs.workbooks.upload(key).data)
        elif key in records:
            if records.read(key) == fields:
                continue
            key, fields = key_of(key, json.dumps(fields, sort_keys=True)), _second_version(kind, fields)
            if key in records:
                continue
        records.write(key, fields)
        added += 1
    return added


def load(desk: Desk, upload: Upload) -> str:
    """Add a file's work to the desk, and say what was new."""
    with tempfile.TemporaryDirectory() as folder, desk.match_lock, desk.draft_lock:
        other, scenarios_before = _unpacked(upload, Path(folder)), len(desk.scenarios.own())
        choices = desk.scenarios.take_from(other.scenarios)
        kinds = ("workbooks", "batches", "matches", "drafts")
        workbooks, batches, new_matches, designs = (_add_records(kind, desk, other, choices) for kind in kinds)
    counts = (
        (workbooks, "workbook", "workbooks"),
        (batches, "table", "tables"),
        (new_matches, "match", "matches"),
        (designs, "design", "designs"),
        (len(desk.scenarios.own()) - scenarios_before, "scenario", "scenarios"),
    )
    if not (added := [counted(*each) for each in counts if each[0]]):
        return f"The desk already has all that is in {upload.file}."
    return (
        f'Loaded {listed(added)}. Nothing was replaced: a match or a design that differs is marked "{_LOADED.strip()}".'
    )
