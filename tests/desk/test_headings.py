"""The desk's questions about a player's own headings."""

import io
import re

import pytest

from tests.desk.support import Client, words

OWN = b"Class,# built,TL,Tons,Config,Jump,Push,Power,Computer,Scoops\nPike,900,13,5000,4,3,2,4,5,yes\n"
RIGHT = {"heading": ["# built", "Push"], "meaning": ["Count", "Maneuver"]}
AS_A_NOTE = {"heading": ["# built", "Push"], "meaning": ["a note of my own", "Maneuver"]}


def file(data=OWN, name="fleet.csv"):
    return io.BytesIO(data), name


def presets(page):
    selects = re.findall(r'<select name="meaning".*?</select>', page.text)
    return ["".join(re.findall(r"<option selected>(.*?)<", select)) for select in selects]


def answer(client, page, answers):
    return client.post(f"{page.request.path}/headings", **answers)


@pytest.fixture
def explained(client):
    return answer(client, client.post("/check", files=file()), RIGHT)


def test_only_what_is_sure_is_preset(client):
    assert presets(client.post("/check", files=file())) == ["Count", ""]


def test_an_answer_holds_for_its_own_workbook_and_no_other(client, explained):
    assert "900 hulls" in words(explained) and "ILLEGAL" in words(explained)
    assert client.post("/check", files=file()).request.path == explained.request.path
    anothers = client.post("/check", files=file(OWN.replace(b"Pike", b"Dart")))
    assert "NOT READ" in words(anothers) and presets(anothers) == ["Count", ""]


def test_an_answer_can_be_changed_and_a_batchs_row_follows(client):
    batch = client.post("/check", files=[file(), file(OWN.replace(b"900", b"2"), "other.csv")])

    def rows():
        page = client.get(batch.request.path)
        return re.findall(r"<b[^>]*>(\w*LEGAL|NOT READ)</b>", page.text), re.findall(r'href="(/fleet/\w+)', page.text)

    page = answer(client, client.get(rows()[1][0]), AS_A_NOTE)
    assert rows()[0] == ["LEGAL", "NOT READ"] and presets(page) == AS_A_NOTE["meaning"]
    page = answer(client, page, RIGHT)
    assert rows()[0] == ["ILLEGAL", "NOT READ"] and rows()[1][0] == page.request.path
    assert words(client.get("/earlier")).count("fleet.xlsx") == 2  # once among the workbooks, and once in the batch


def test_one_answer_may_bring_up_another_question(client):
    page = client.post("/check", files=file(b"Class,TL,Tons,Form,Armor\nRock,13,5000,9,10\n"))
    page = answer(client, page, {"heading": ["Form"], "meaning": ["Configuration"]})
    assert presets(page) == ["Configuration", ""]
    page = answer(client, page, {"heading": ["Form", "Armor"], "meaning": ["Configuration", "Total armor"]})
    assert "-A00000-" in words(page)


def test_a_corrected_file_keeps_the_answers_when_it_is_dropped_on_its_own_page(client, explained):
    key, corrected = explained.request.path.rpartition("/")[2], OWN.replace(b"900", b"9")
    assert "NOT READ" in words(client.post("/check", files=file(corrected, "other.csv"), replacing=key))
    assert "9 hulls" in words(client.post("/check", files=file(corrected), replacing=key))


def test_saved_work_takes_the_answers_along_and_deleting_a_workbook_forgets_them(client, explained, tmp_path):
    other = Client(tmp_path / "other")
    other.post("/work", "/earlier", file=file(client.get("/work").data, "work.zip"))
    assert "1 hull" in words(answer(other, other.get(explained.request.path), AS_A_NOTE))
    client.post(f"{explained.request.path}/delete", "/earlier")
    assert "NOT READ" in words(client.post("/check", files=file()))
