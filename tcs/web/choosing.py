"""The fleets and the scenario that a form chose."""

from flask import request

from tcs.desk import checking, drafts
from tcs.desk.designing import Judged
from tcs.rules.scenario import Scenario
from tcs.support.files import Upload
from tcs.support.problems import gather
from tcs.web import forms
from tcs.web.forms import desk
from tcs.workbook import samples
from tcs.workbook.entry import agreed_scenario


def chosen_workbooks(side: str) -> list[str]:
    """The keys of the workbooks that a form gives for one side: those dropped, or else what was picked."""
    dropped, picked = forms.uploads(f"file_{side}"), request.form.get(side, "")
    beside = checking.keep_scenario_files(desk(), dropped)
    if workbooks := [upload for upload in dropped if not checking.is_scenario_file(upload)]:
        keys = gather(lambda upload: checking.take_in(desk(), upload, beside), workbooks)
        forms.keep_too(side, " ".join(keys))
        return keys
    if picked in (*samples.FLEETS, *samples.THREATS):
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
