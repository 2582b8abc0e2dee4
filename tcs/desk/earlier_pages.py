"""The Earlier page: every workbook, batch and match that the desk has, to reopen, rename or delete."""

from collections.abc import Sequence
from datetime import date
from pathlib import PurePath
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.desk import checks, forms, match, saved_work
from tcs.desk.desk_workbooks import Listed
from tcs.desk.forms import desk
from tcs.desk.records import refuse_if_changed
from tcs.paper.renderer import File
from tcs.support.text import one_line

pages = Blueprint("earlier", __name__)

MOST_RECENT = 8  # on a page other than this one


def _with_verdicts(workbooks: Sequence[Listed]) -> list[tuple[Listed, str]]:
    """Each with its last verdict, which is blank if the rules behind it have changed."""
    rules = checks.current_rules(desk())
    return [(each, each.card.verdict if each.card.rules in rules else "") for each in workbooks]


def recent_workbooks() -> list[tuple[Listed, str]]:
    return _with_verdicts(desk().workbooks.listed()[:MOST_RECENT])


@pages.get("/earlier")
def home() -> str:
    workbooks = desk().workbooks
    batches = [(batch, [workbooks.card(key).name for key in batch.workbooks[:3]]) for batch in workbooks.batches()]
    return render_template(
        "desk/earlier.html",
        workbooks=_with_verdicts(workbooks.listed()),
        batches=batches,
        matches=match.listed_matches(desk()),
    )


def _done(told: str) -> Any:
    forms.tell([told])
    return redirect(url_for(".home"), 303)


@pages.get("/work")
def save_work() -> Any:
    return forms.send([File(PurePath(f"tcs-work-{date.today()}.zip"), saved_work.saved(desk()))])


@pages.post("/work")
def load_work() -> Any:
    return _done(saved_work.load(desk(), forms.required_uploads("file", forms.MOST_REQUEST_BYTES)[0]))


@pages.post("/fleet/<key>/rename")
def rename_workbook(key: str) -> Any:
    refuse_if_changed(request.form.get("seen"), desk().workbooks.card(key).seen)
    desk().workbooks.amend(key, title=one_line(request.form.get("title", "")))
    return _done(f"It is now called {desk().workbooks.card(key).name}.")


@pages.post("/fleet/<key>/delete")
def delete_workbook(key: str) -> Any:
    refuse_if_changed(request.form.get("seen"), (card := desk().workbooks.card(key)).seen)
    desk().withdraw_workbook(key)
    return _done(f"Deleted {card.name} from the desk.")


@pages.post("/batch/<key>/delete")
def delete_batch(key: str) -> Any:
    refuse_if_changed(request.form.get("seen"), desk().workbooks.batch(key).seen)
    desk().workbooks.keep_batch(key, [], "")
    return _done("Deleted the batch. Its workbooks are still listed.")


@pages.post("/match/<key>/rename")
def rename_match(key: str) -> Any:
    title = one_line(request.form.get("title", ""))
    with desk().lock_of(key):
        refuse_if_changed(request.form.get("seen"), match.stored_state(stored := desk().matches.read(key)))
        desk().matches.write(key, stored | {"title": title})
    return _done(f"It is now called {title}." if title else "It has its first name again.")


@pages.post("/match/<key>/delete")
def delete_match(key: str) -> Any:
    with desk().lock_of(key):
        refuse_if_changed(request.form.get("seen"), match.stored_state(desk().matches.read(key)))
        desk().matches.delete(key)
    return _done("Deleted the match. Any result that was filed from it stands.")
