"""What every page shares: reading a form, telling the outcome on the next page, and sending files."""

import io
import re
import secrets
import zipfile
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from flask import Response, current_app, g, request, send_file, session

from tcs.desk import checks, drafts
from tcs.desk.designer import Judged
from tcs.desk.desk_folder import Desk
from tcs.desk.desk_remedies import WAYS
from tcs.desk.records import OutOfDate
from tcs.fleet.scenario import Scenario
from tcs.paper.counter_sheets import CounterOptions, counter_options
from tcs.paper.renderer import File, rendered
from tcs.paper.style import PAPERS, Style
from tcs.support.figures import clipped, listed
from tcs.support.files import MOST_BYTES, Upload
from tcs.support.problems import InputError, Problem, Told, gather, refuse
from tcs.support.text import one_line
from tcs.workbook import samples
from tcs.workbook.entry import agreed_scenario

MOST_REQUEST_BYTES = 10 * MOST_BYTES
_MOST_WAITING = 100


def desk() -> Desk:
    """The desk that this request is for."""
    found: Desk = current_app.extensions["desk"]
    return found


def worded(problem: Problem | InputError) -> str:
    """A problem as the desk says it, naming its own controls."""
    return str(problem.worded(WAYS))


@dataclass
class Notice:
    """What a form did, and if it failed, what was typed in it. It is too long for a cookie, so it waits here."""

    said: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    typed: dict[str, str] = field(default_factory=dict)


_WAITING: OrderedDict[str, Notice] = OrderedDict()


def tell(told: Iterable[Told], typed: dict[str, str] | None = None) -> None:
    """Say these on the next page. If any is an error, that page's form gets back what was typed."""
    notice = Notice()
    for item in told:
        if isinstance(item, InputError):
            notice.errors += map(worded, item.problems)
            notice.typed = {} if isinstance(item, OutOfDate) else typed or {}
        else:
            notice.said += (item if isinstance(item, str) else worded(item)).splitlines()
    _WAITING[key := secrets.token_hex(8)] = notice
    session["notice"] = key
    while len(_WAITING) > _MOST_WAITING:
        _WAITING.popitem(last=False)


def keep_too(name: str, value: str) -> None:
    """Have a field come back with this value if its form fails, as a list does with the files that were dropped."""
    g.setdefault("kept_too", {})[name] = value


def as_typed() -> dict[str, str]:
    """What a form that has failed gets back."""
    return {**request.form.to_dict(), **g.get("kept_too", {})}


def files_to_choose_again(error: InputError) -> list[str]:
    """A browser forgets a form's files, so a second try would go on without them. An error in a file needs no word."""
    forgotten = (name for name in request.files if name.removeprefix("file_") not in g.get("kept_too", {}))
    names = [upload.file for name in forgotten for upload in uploads(name, 0)]
    is_about_a_file = any(problem.file for problem in error.problems)
    return [f"Choose {clipped(listed(names), 200)} again too."] if names and not is_about_a_file else []


def notice() -> Notice:
    if "notice" not in g:
        g.notice = _WAITING.pop(session.pop("notice", ""), None) or Notice()
    found: Notice = g.notice
    return found


def kept(form: str, name: str, otherwise: Any = "") -> Any:
    """What was typed in a field of the form that has just failed."""
    typed = notice().typed
    return typed.get(name, "") if typed.get("form") == form else otherwise


def uploads(name: str, most: int = MOST_BYTES) -> list[Upload]:
    """The files of a field. Each is read to one byte past the limit, which is enough for the usual refusal."""
    files = [file for file in request.files.getlist(name) if file.filename]
    files = [file for file in files if not str(file.filename).startswith("~$")] or files  # Excel's owner files
    return [
        Upload(one_line(re.split(r"[/\\]", file.filename or "")[-1]) or "file", file.read(most + 1)) for file in files
    ]


def required_uploads(name: str, most: int = MOST_BYTES) -> list[Upload]:
    if not (found := uploads(name, most)):
        raise refuse("No file was chosen.", "Choose one, or drop it on the box.")
    return found


def whole(name: str) -> int | None:
    if not (typed := request.values.get(name, "").strip()):
        return None
    if not re.fullmatch(r"[0-9]{1,12}", typed):
        raise refuse(f'{name.capitalize()} "{typed}" is not a whole number.', "Type one, or leave it blank.")
    return int(typed)


def minutes() -> float | None:
    if (typed := request.form.get("minutes", "").strip()) and not re.fullmatch(r"[0-9]{0,6}[.,]?[0-9]{1,6}", typed):
        raise refuse(f'Minutes "{typed}" is not a number.', "Type one, such as 2.")
    return float(typed.replace(",", ".")) if typed else None


def chosen_style() -> Style:
    """The paper options of a form. Its paper size becomes the desk's."""
    if (paper := request.values.get("paper", "")) in PAPERS:
        desk().remember_paper(paper)
    return Style(desk().paper(), "ink_saving" in request.values)


def chosen_counters() -> CounterOptions:
    get = request.values.get
    backs = get("backs", "none")
    face = get("back_face") if backs != "none" else None
    extras, has_tanks = (whole("decoys") or 0, whole("groups") or 0), "tanks" in request.values
    return counter_options(get("size", "3/4"), backs, face, get("offset") or "0,0", *extras, has_tanks=has_tanks)


def send(files: Iterable[File], zip_name: str = "papers") -> Response:
    """One file as it is, or several as a zip. Print-ready HTML opens in the browser."""
    done = [rendered(file) for file in files]
    if len(done) == 1:
        name = done[0].path.name
        return send_file(io.BytesIO(done[0].data), download_name=name, as_attachment=not name.endswith(".html"))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in done:
            archive.writestr(file.path.as_posix(), file.data)
    return send_file(io.BytesIO(buffer.getvalue()), download_name=f"{zip_name}.zip", as_attachment=True)


def chosen_workbooks(side: str) -> list[str]:
    """The keys of the workbooks that a form gives for one side: those dropped, or else what was picked."""
    dropped, picked = uploads(f"file_{side}"), request.form.get(side, "")
    beside = checks.keep_scenario_files(desk(), dropped)
    if workbooks := [upload for upload in dropped if not checks.is_scenario_file(upload)]:
        keys = gather(lambda upload: checks.take_in(desk(), upload, beside), workbooks)
        keep_too(side, " ".join(keys))
        return keys
    if picked in (*samples.FLEETS, *samples.EVERY_THREAT):
        return [desk().workbooks.keep(Upload(f"{picked}.xlsx", samples.data(picked)), listed=False)]
    kind, _, key = picked.partition(":")
    if kind == "design":
        draft = drafts.load(desk(), key)
        return [
            desk().workbooks.keep(
                Judged(desk(), draft).workbook(), listed=False, came_with=draft.cells[drafts.ABOUT]["Scenario"]
            )
        ]
    return list(desk().studies.read(key)["threats"]) if kind == "study" else picked.split()


def chosen_scenario(keys: list[str]) -> Scenario:
    """The scenario that a form chose, or else the one that all these workbooks name."""
    named = gather(lambda key: desk().scenario_for(key, request.form.get("scenario")), keys)
    return agreed_scenario([desk().workbooks.entry(key) for key in keys], named)
