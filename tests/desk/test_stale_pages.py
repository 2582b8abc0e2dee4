"""Every form of the desk, sent from a page that another tab has made stale."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tcs.desk import event_actions, game_actions
from tcs.event import event_file
from tests.desk.support import Client, forms_on, upload, words
from tests.event.support import write_entries
from tests.support import bare, write_fleet

# These only add something new, or stop a job, so no change elsewhere can make them harmful.
ONLY_ADD = {
    "act.badges",
    "act.switch_the_room",
    *("act.create", "act.open_", "game_act.start", "game_act.open_", "design.start", "score.start", "search.start"),
    *("fight.start", "fight.what_if", "fight.stop", "side_games.take", "check.explain", "earlier.load_work"),
    *("fight.go_on", "fight.weaknesses", "fight.make_a_change", "fight.to_the_designer", "fight.fight_with_orders"),
    *("search.go_on", "study.start", "study.go_on"),
}
# These send single cells as they are typed, and the page is then shown what any other tab has typed.
TYPING = {"score.taps", "score.edit", "design.type_in"}


class Tabs:
    """Two tabs on one desk. The first keeps the forms of a page, and sends them after the second has changed it."""

    def __init__(self, folder):
        self.client, self.folder, self.tried = Client(folder), folder, set()

    def stored(self):
        def content(path):
            if path.suffix not in (".tcs", ".game"):
                return path.read_bytes()
            with closing(sqlite3.connect(path)) as database:
                return list(database.iterdump())

        return {path: content(path) for path in self.folder.rglob("*") if path.is_file()}

    def forms(self, page):
        return forms_on(self.client.get(page))

    def send(self, page, action, **fields):
        """Send a form from a page that is up to date. It is the first with this action and these hidden fields."""
        form = next(
            form
            for form in self.forms(page)
            if urlsplit(form.action).path.endswith(action)
            and all(form.fields.get(name) == fields[name] for name in fields.keys() & {"table", "side", "form"})
        )
        return self.client.post(form.action, page, **form.fields | fields)

    def refuse_when_stale(self, page, change, only=("",), **fields):
        """Each of a page's forms whose action ends in one of `only` changes nothing, with an old `seen` or none."""
        forms = [form for form in self.forms(page) if urlsplit(form.action).path.endswith(only)]
        change()
        routes = self.client.app.url_map.bind("")
        for form in forms:
            endpoint, arguments = routes.match(urlsplit(form.action).path, "POST")
            if endpoint in ONLY_ADD or arguments.get("action") == "enter":
                continue
            for seen in (form.fields["seen"], None):
                self.client.get(page)
                before = self.stored()
                sent = {name: each() if callable(each) else each for name, each in fields.items()}
                answer = self.client.post(form.action, page, **form.fields | sent | {"seen": seen})
                after = self.stored()
                assert "out of date" in words(answer), form
                assert {path: after.get(path) for path in before} == before, form
            self.tried.add((endpoint, arguments.get("action")))


def stale_event_forms(tabs, tmp_path):
    client = tabs.client
    client.post("/events", name="Open", format="elimination", seed=1)
    url = client.event_url()
    rounds, entries = f"{url}/rounds", f"{url}/entries"
    illegal = write_fleet(tmp_path / "Cy.xlsx", [bare(Scoops=None)])
    client.act(
        url, "enter", files=[*map(upload, [*sorted(write_entries(tmp_path / "in", ["Ann", "Bo"]).iterdir()), illegal])]
    )
    client.act(url, "enter", files=upload(write_fleet(tmp_path / "other.xlsx", [bare(Count=7)], Player="Cy")))
    waive = {"name": "Cy", "reason": "No scoops"}
    client.act(url, "waive", **waive)
    tabs.refuse_when_stale(f"{url}/entrant?name=Cy", lambda: client.act(url, "waive", **waive, penalty=1))
    tabs.refuse_when_stale(entries, lambda: client.act(url, "remove", name="Cy"), ("answer",), reply="correction")
    tabs.refuse_when_stale(f"{url}/room", lambda: [client.act(url, "renew", name=n) for n in ("Ann", "Bo")], ("renew",))
    tabs.refuse_when_stale(entries, lambda: [client.act(url, "drop", name=n) for n in ("Ann", "Bo")], ("drop",))
    for name in ("Ann", "Bo"):
        client.act(url, "drop", name=name, undo="on")
    tabs.refuse_when_stale(entries, lambda: client.act(url, "apart", one="Ann", other="Bo"), ("apart",))
    tabs.refuse_when_stale(f"{url}/settings", lambda: tabs.send(f"{url}/settings", "set", minutes=9))
    tabs.refuse_when_stale(f"{url}/paper", lambda: client.act(url, "reveal"))
    client.act(url, "pair")
    tabs.refuse_when_stale(rounds, lambda: client.act(url, "swap", one="Ann", other="Bo"))
    client.act(url, "publish")

    def pair_again():
        for action, fields in (("unpair", {"discard": "on"}), ("pair", {}), ("publish", {"start": "2030-01-01 10:00"})):
            client.act(url, action, **fields)
        client.act(url, "rename", name="Bo", new_name="Bob")

    tabs.refuse_when_stale(rounds, pair_again)
    tabs.send(rounds, "/game")
    tabs.refuse_when_stale(rounds, lambda: tabs.send(rounds, "unreferee"), ("unreferee",))
    tabs.send(rounds, "result", lost_a=1, lost_b=1)
    tabs.refuse_when_stale(rounds, lambda: tabs.send(rounds, "decide"), ("decide", "clear", "result", "unpair"))
    grid = tabs.send(rounds, "grid").request.path
    tabs.refuse_when_stale(grid, lambda: client.type(grid, [0, "Secretclass 1", "Status", "a"]))


def stale_game_forms(tabs):
    board = tabs.client.post("/play", a="billion", b="billion").request.path

    def turn():
        tabs.send(board, "/turn")

    turn()
    tabs.refuse_when_stale(board, turn)
    tabs.refuse_when_stale(f"{board}/orders/a", lambda: tabs.send(f"{board}/orders/a", "do/orders", stock="wary"))
    tabs.refuse_when_stale("/play", lambda: tabs.send(board, "own-dice"))
    tabs.refuse_when_stale(board, lambda: tabs.send(board, "call", side="a", text="Groat 1, Fuel-1"), ("undo",))
    tabs.send(board, "undo")
    tabs.refuse_when_stale(board, lambda: tabs.send(board, "own-dice"), ("discard",))
    tabs.refuse_when_stale(board, turn)


def stale_other_forms(tabs, tmp_path):
    client = tabs.client
    fleet = client.post("/check", sample="mistakes").request.path
    match = client.post("/score", a=fleet.split("/")[2], b=fleet.split("/")[2]).request.path
    files = {"file": lambda: upload(tmp_path / "Cy.xlsx"), "files": lambda: upload(tmp_path / "Cy.xlsx")}
    tabs.refuse_when_stale(match, lambda: client.type(match, ending="concession-0"), **files)
    tabs.refuse_when_stale(
        fleet, lambda: client.post(f"{fleet}/rename", title="Mine"), ("/check",), replace="on", **files
    )
    batch = client.post("/check", files=[*map(upload, (tmp_path / "in").iterdir())]).request.path

    def change_everything():
        client.post("/check", sample="billion", batch=batch.split("/")[2])
        for form in (form for form in tabs.forms("/earlier") if form.action.endswith("rename")):
            client.post(form.action, **form.fields | {"title": "Renamed"})

    tabs.refuse_when_stale("/earlier", change_everything, title="Stale")
    odd = client.post("/check", files=upload(write_fleet(tmp_path / "odd.xlsx", [bare(Dampener=1)]))).request.path
    answer = partial(client.post, f"{odd}/headings", heading="Dampener")
    answer(meaning="Nuclear damper")
    tabs.refuse_when_stale("/", lambda: answer(meaning="Meson screen"), ("forget",))
    own = tabs.send("/scenario", "/scenario", form="scenario", name="Club").request.args["scenario"]
    page, pilots = f"/scenario?scenario={own}", iter(range(1, 9))

    def change_the_rules():
        tabs.send(page, "/scenario", form="scenario", pilots=next(pilots))

    tabs.refuse_when_stale(page, change_the_rules, ("rename", "delete"), name="Stale")
    tabs.refuse_when_stale(f"{fleet}?scenario={own}", change_the_rules, ("cure",))
    stale = next(form for form in tabs.forms(page) if form.fields["form"] == "scenario")
    change_the_rules()
    assert "out of date" in words(client.post(stale.action, page, **stale.fields))
    tabs.tried.add(("scenarios.save", None))
    draft = tabs.send(fleet, "/design").request.path
    tabs.refuse_when_stale(draft, lambda: client.type(draft, ["1", "Armor added", "1"]))
    tabs.refuse_when_stale(f"{draft}/orders", lambda: client.type(draft, ["1", "Armor added", "3"]))
    tabs.refuse_when_stale("/design", lambda: client.type(draft, ["1", "Armor added", "2"]))


@pytest.mark.slow
def test_no_form_acts_from_a_stale_page_or_without_saying_what_it_showed(tmp_path):
    tabs = Tabs(tmp_path / "desk")
    stale_event_forms(tabs, tmp_path)
    stale_game_forms(tabs)
    stale_other_forms(tabs, tmp_path)
    posts = {rule.endpoint for rule in tabs.client.app.url_map.iter_rules() if "POST" in rule.methods}
    assert {endpoint for endpoint, _ in tabs.tried} == posts - ONLY_ADD - TYPING
    for endpoint, actions in (
        ("act.act", event_actions._ACTIONS.keys() - {"enter"}),
        ("game_act.act", game_actions._ACTIONS),
    ):
        assert {action for each, action in tabs.tried if each == endpoint} == set(actions)


@pytest.fixture
def tabs(tmp_path):
    return Tabs(tmp_path / "desk")


def test_a_question_does_not_pass_to_the_next_entrant(tabs, tmp_path):
    client = tabs.client
    client.post("/events", name="Open")
    url = client.event_url()
    for name, count in (("Ann", 1), ("Ann", 2)):
        client.act(url, "enter", files=upload(write_fleet(tmp_path / "f.xlsx", [bare(Count=count)], Player=name)))
    client.act(url, "remove", name="Ann")
    page = words(client.act(url, "enter", files=upload(write_fleet(tmp_path / "b.xlsx", [bare()], Player="Bo"))))
    assert "Whose is it?" in page and "Replace the fleet" not in page


def test_a_workbook_is_not_deleted_for_one_that_cannot_be_read(tabs, tmp_path):
    fleet = tabs.client.post("/check", sample="billion").request.path
    (tmp_path / "bad.xlsx").write_bytes(b"PK\x03\x04")
    assert "is kept" in words(tabs.send(fleet, "/check", replace="on", files=upload(tmp_path / "bad.xlsx")))
    assert "billion.xlsx" in words(tabs.client.get("/earlier"))


def test_a_renamed_workbook_stays_through_its_cures(tabs):
    copy = tabs.send(tabs.client.post("/check", sample="mistakes").request.path, "cure").request.path
    tabs.client.post(f"{copy}/rename", title="Mine")
    tabs.send(tabs.send(copy, "cure").request.path, "cure")
    assert sorted(each.card.name for each in tabs.client.app.extensions["desk"].workbooks.listed()) == [
        *("Mine", "Mine (cured)", "mistakes.xlsx")
    ]


def test_starting_from_other_rules_keeps_those_just_typed(page):
    page.goto("/scenario")
    page.get_by_label("Its name").fill("Club")
    page.get_by_label("(pilots)").fill("77")
    page.get_by_label("Rule 7").uncheck()
    page.locator("#start-from").select_option("billion")
    page.get_by_text("Your changes to pilots and combat.no_repairs are kept").wait_for()
    typed = [page.get_by_label(label).input_value() for label in ("Its name", "(pilots)", "(budget_mcr)")]
    assert (typed, page.get_by_label("Rule 7").is_checked()) == (["Club", "77", "1000"], False)


def test_a_grid_follows_rule_15_and_never_prints_against_the_filed_result(tabs, tmp_path, no_pdfs):
    client = tabs.client
    client.post("/events", name="Open")
    url = client.event_url()
    client.act(url, "enter", files=[*map(upload, write_entries(tmp_path / "in", ["Ann", "Bo"]).iterdir())])
    client.act(url, "pair"), client.act(url, "publish")
    grid = tabs.send(f"{url}/rounds", "grid").request.path
    a, b = event_file.load(Path(next(tabs.folder.glob("*.tcs")))).round().at_table(1).entrants
    silenced = [[0, f"Secretclass {n}", "Silenced", "y"] for n in range(1, 3 if a.name == "Ann" else 4)]
    state = client.type(grid, *silenced, [1, "Secretclass 1", "Status", "v"]).json
    assert state["headline"] == f"{b.name} wins by automatic victory" and "no hull left" in state["remark"]
    tabs.send(grid, "/file")
    assert state["headline"] in client.get(f"{grid}/download").text
    client.type(grid, [0, "Secretclass 1", "Silenced", ""])
    assert "This grid is not the result that is filed" in client.get(f"{grid}/download").text
