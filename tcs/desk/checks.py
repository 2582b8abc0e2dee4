"""Checking at the desk: taking in what was dropped, judging it, and curing it in a copy."""

from collections.abc import Sequence
from pathlib import PurePath

from tcs.desk.desk_folder import Desk
from tcs.desk.desk_scenarios import rules_key
from tcs.desk.desk_workbooks import workbook_key
from tcs.desk.records import key_of, refuse_if_changed
from tcs.fleet.findings import Offer
from tcs.fleet.scenario import DEFAULT, PRESETS
from tcs.fleet.verdict import Verdict
from tcs.support.files import Upload
from tcs.support.problems import InputError, refuse
from tcs.workbook.cured_copy import cured
from tcs.workbook.usp_text import import_text, imported_workbook, is_usp_text

_CURED = " (cured)"


def is_scenario_file(upload: Upload) -> bool:
    return upload.file.casefold().endswith(".toml")


def keep_scenario_files(desk: Desk, uploads: Sequence[Upload]) -> list[str]:
    """Store the scenario files among the uploads, and give their choices."""
    return [desk.scenarios.keep_beside(upload) for upload in uploads if is_scenario_file(upload)]


def take_in(desk: Desk, upload: Upload, beside: Sequence[str] = (), choice: str | None = None) -> str:
    """Store a workbook, or one made from USP text, and give its key. `beside` are the scenarios dropped with it."""
    if is_usp_text(upload):
        return take_in_text(desk, [upload], choice)
    copy, answers = desk.headings.applied(upload)
    known = {"answers": answers, "original": workbook_key(upload)} if answers else {}
    key = desk.workbooks.keep(copy, listed=True, **known)
    try:
        named = desk.workbooks.entry(key).about.values.get("Scenario", "")
    except InputError:
        return key
    if came_with := [file for file in desk.scenarios.called(named) if file in beside]:
        desk.workbooks.amend(key, came_with=came_with[0])
    return key


def explain(desk: Desk, key: str, answers: dict[str, str]) -> str:
    """Say what a workbook's own headings mean. Gives the key of the copy, which takes the place of any earlier one."""
    original, card = desk.headings.as_dropped(key), desk.workbooks.card(key)
    desk.workbooks.amend(original, meanings=answers)
    copy = take_in(desk, desk.workbooks.upload(original))
    desk.workbooks.amend(copy, title=card.title, choice=card.choice, came_with=card.came_with)
    for earlier in (original, *desk.workbooks.copies_of(original)):
        if earlier != copy:
            desk.workbooks.withdraw(earlier, is_needed=True, successor=copy)
    return copy


def hand_on_answers(desk: Desk, key: str, upload: Upload) -> None:
    """Let a corrected workbook keep the answers about the one on whose page it is dropped, if it has the same name."""
    answers = desk.headings.answers(key)
    if answers and upload.file == desk.workbooks.card(desk.headings.as_dropped(key)).file:
        desk.workbooks.keep(upload, listed=False, meanings=answers)


def take_in_text(desk: Desk, uploads: Sequence[Upload], choice: str | None, sheets: Sequence[str] = ()) -> str:
    """Store the one workbook that some files of USP text describe, joined with any `sheets`, and give its key."""
    imported = import_text(uploads, [desk.workbooks.entry(key) for key in sheets])
    scenario = desk.scenario_for(sheets[0], choice) if sheets else desk.scenarios.get(choice) or DEFAULT
    name = "Joined fleet" if sheets else PurePath(uploads[0].file).stem if len(uploads) == 1 else "Imported ships"
    guesses = list(imported.notes)
    for design, guessed, remarks in imported.ships:
        guesses += (f"{design.name}, {label}: {why}" for label, why in guessed.items())
        guesses += (f"{design.name}: {remark}" for remark in remarks)
    data = imported_workbook(imported, scenario, choice or scenario.name)
    return desk.workbooks.keep(Upload(f"{name}.xlsx", data), guesses=guesses, left_out=list(map(str, imported.refused)))


def verdict_of(desk: Desk, key: str, choice: str | None) -> Verdict:
    return desk.workbooks.entry(key).verdict(desk.scenario_for(key, choice))


def judge(desk: Desk, key: str, choice: str) -> Verdict | InputError:
    """The verdict, or why there is none. The workbook reopens under the same choice."""
    try:
        verdict = verdict_of(desk, key, choice)
    except InputError as error:
        return error
    said = f"{verdict.word} under {verdict.scenario.title}"
    desk.workbooks.amend(key, choice=choice, verdict=said, rules=rules_key(verdict.scenario))
    return verdict


def current_rules(desk: Desk) -> set[str]:
    """The keys of the desk's scenarios. A remembered verdict holds only while its rules are among them."""
    return {rules_key(scenario) for scenario in (*PRESETS.values(), *desk.scenarios.own().values())}


def offer_key(verdict: Verdict, offer: Offer) -> str:
    return key_of(offer, rules_key(verdict.scenario))


def cure(desk: Desk, key: str, choice: str | None, finding: int, number: int, seen: str | None) -> tuple[str, Offer]:
    """Make one offer's change in a copy, so that the upload stays as it was. Gives the copy's key, and the offer."""
    verdict, card = verdict_of(desk, key, choice), desk.workbooks.card(key)
    offers = verdict.findings[finding].offers if finding < len(verdict.findings) else ()
    refuse_if_changed(seen, offer_key(verdict, offers[number]) if number < len(offers) else "")
    if number >= len(offers):
        raise refuse("That cure no longer applies.", "Reload the page.")
    entry = desk.workbooks.entry(key)
    copy = cured(entry, desk.workbooks.upload(key).data, offers[number].edits, verdict.scenario)
    stem = PurePath(card.file).stem.removesuffix("-cured")
    is_named_by_its_file = not entry.about.values.get("Name")
    name = f"{stem}{copy.suffix}" if is_named_by_its_file else f"{stem}-cured{copy.suffix}"
    lacks = list(dict.fromkeys([*card.lacks, *copy.lacks]))
    known = {
        "came_with": card.came_with,
        "guesses": card.guesses,
        "answers": card.answers,
        "lacks": lacks,
        "is_cured_copy": True,
    }
    if card.title:
        known["title"] = f"{card.title.removesuffix(_CURED)}{_CURED}"
    copy_key = desk.workbooks.keep(Upload(name, copy.data), listed=True, **known)
    # One step of a run of cures makes way for the next, unless it has been given a name of its own.
    is_a_step = card.is_cured_copy and (not card.title or card.title.endswith(_CURED))
    if is_a_step and copy_key != key:
        desk.workbooks.amend(key, listed=False)
    return copy_key, offers[number]
