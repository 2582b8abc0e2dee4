import html
import io
import re

from playwright.sync_api import expect

from tcs.web.app import create_app


def upload(path, name=None):
    return io.BytesIO(path.read_bytes()), name or path.name


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def download(page, control, folder):
    with page.expect_download() as coming:
        control.click()
    coming.value.save_as(path := folder / coming.value.suggested_filename)
    return path


def told(page, text):
    expect(page.locator("main > .notice[role]").first).to_contain_text(text)


def another_tab(page):
    (tab := page.context.new_page()).goto(page.url)
    tab.on("dialog", lambda dialog: dialog.accept())
    return tab


class Client:
    """Posts as the desk's own pages do."""

    def __init__(self, folder, event=None):
        self.app = create_app(folder, event)
        self.http = self.app.test_client()
        self.token = re.search(r'name="csrf_token" value="([^"]+)"', self.get("/").text)[1]

    def get(self, url, **options):
        with self.http.get(url, **options) as response:
            response.get_data()
        return response

    def post(self, url, back="/", **fields):
        data = {"csrf_token": self.token, **fields}
        response = self.http.post(url, data=data, headers={"Referer": f"http://localhost{back}"})
        response.request.input_stream.close()
        return self.get(response.location) if response.location else response

    def type(self, url, *cells, **others):
        return self.http.post(url, json={"cells": cells, **others}, headers={"X-CSRFToken": self.token})

    def event_url(self):
        return re.search(r'href="(/event/\w+)"', self.get("/events").text)[1]

    def act(self, url, action, **fields):
        """Post one of an event's forms."""
        return self.post(f"{url}/do/{action}", url, **fields)
