import io
import re
import zipfile

import pytest

from tests.desk.support import Client, upload, words
from tests.support import write_scenario


def saved(client):
    return io.BytesIO(client.get("/work").data), "work.zip"


def test_work_is_added_to_another_desk_and_replaces_nothing(client, tmp_path):
    other = Client(tmp_path / "other")
    for desk, pilots in ((client, 5), (other, 6)):
        rules = write_scenario(tmp_path / "club.toml", {"name": "Club", "pilots": pilots})
        desk.post("/scenario", "/scenario", form="file", file=upload(rules))
    design = client.post("/design", "/design", blank="", scenario="Club-rules.toml").request.path
    match = client.post("/score", "/score", sample="battle").request.path
    assert "Loaded 2 workbooks, 1 match, 1 design and 1 scenario" in words(other.post("/work", file=saved(client)))
    assert "of 5" in words(other.get(design))
    assert "already has all" in words(other.post("/work", file=saved(client)))

    for desk, crew in ((client, "111"), (other, "122")):
        desk.type(match, [0, "Menhir 9", "Crew lost", crew])
    page = other.post("/work", file=saved(client))
    assert "Loaded 1 match." in words(page)
    pages = [other.get(url).text for url in re.findall(r'href="(/match/\w+)"', page.text)]
    assert [('value="111"' in text, 'value="122"' in text, "(loaded)" in text) for text in pages] == [
        (True, False, True),
        (False, True, False),
    ]
    assert "already has all" in words(other.post("/work", file=saved(client)))


@pytest.mark.parametrize("spoil", ["workbooks/", "matches/", "tcs-work"])
def test_a_damaged_file_of_work_is_refused_whole(client, tmp_path, spoil):
    client.post("/score", "/score", sample="battle")
    with zipfile.ZipFile(saved(client)[0]) as whole, zipfile.ZipFile(buffer := io.BytesIO(), "w") as spoilt:
        for name in whole.namelist():
            if not name.startswith(spoil):
                spoilt.writestr(name, whole.read(name))
            elif name.startswith("matches/"):
                spoilt.writestr(name, '{"format": 1}')
    other = Client(tmp_path / "other")
    said = words(other.post("/work", "/earlier", file=(io.BytesIO(buffer.getvalue()), "work.zip")))
    assert "work.zip: This is not a file of saved work, or it is damaged" in said and "granite" not in said
