import html
import io
import re
from contextlib import suppress
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urlsplit

from jinja2 import MemcachedBytecodeCache
from playwright.sync_api import expect

from tcs import InputError
from tcs.desk.app import create_app
from tcs.desk.event_forms import seen_key
from tcs.event import event_file


class _Memory(dict):
    def set(self, key, value):
        self[key] = value


_COMPILED_TEMPLATES = MemcachedBytecodeCache(_Memory())


def desk_app(*arguments):
    """A new desk, which shares its compiled templates with the other tests' desks."""
    app = create_app(*arguments)
    app.jinja_env.bytecode_cache = _COMPILED_TEMPLATES
    return app


def upload(path, name=None):
    return io.BytesIO(path.read_bytes()), name or path.name


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.wait_for_load_state()
    if page.locator("#more:not([open])").get_by_text(name, exact=True).count():
        page.locator("#more summary").click()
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


class Form(NamedTuple):
    action: str
    fields: dict


class _Forms(HTMLParser):
    """Each form that posts, with what a browser would send if nothing in it were touched."""

    def __init__(self):
        super().__init__()
        self.forms, self._fields, self._select = [], {}, None

    def handle_starttag(self, tag, attributes):
        its = dict(attributes)
        if tag == "form":
            self._fields = {}
            self.forms += [Form(its["action"], self._fields)] if its.get("method") == "post" else []
        elif tag == "select":
            self._select = its.get("name")
        elif tag == "option" and self._select and ("selected" in its or self._select not in self._fields):
            self._fields[self._select] = its.get("value", "")
        elif tag == "input" and "name" in its and (its.get("type") not in ("file", "checkbox") or "checked" in its):
            self._fields[its["name"]] = its.get("value", "")

    def handle_endtag(self, tag):
        if tag == "form":
            self._fields = {}


def forms_on(response):
    (parser := _Forms()).feed(response.text)
    return parser.forms


class Client:
    """Posts as the desk's own pages do."""

    def __init__(self, folder, event=None):
        self.app = desk_app(folder, event)
        self.http = self.app.test_client()
        self.token = re.search(r'name="csrf_token" value="([^"]+)"', self.get("/").text)[1]

    def get(self, url, **options):
        with self.http.get(url, **options) as response:
            response.get_data()
        return response

    def post(self, url, back="/", **fields):
        """Unless `seen` is given, it is that of a page that is up to date."""
        data = {"csrf_token": self.token, "seen": self._seen(url, back, fields), **fields}
        response = self.http.post(url, data=data, headers={"Referer": f"http://localhost{back}"})
        response.request.input_stream.close()
        return self.get(response.location) if response.location else response

    def _seen(self, url, back, fields):
        if "seen" in fields:
            return ""
        if found := re.fullmatch(r"/event/(\w+)/(?:do/)?(\w+)", url):
            with suppress(InputError, ValueError):
                return seen_key(event_file.load(self.app.extensions["desk"].event_path(found[1])), found[2], fields)
            return ""
        path = urlsplit(url).path
        for page in ("/".join(path.split("/")[:3]), back, "/earlier") if path.count("/") > 2 else (back,):
            with self.app.test_client().get(page) as shown:
                for form in forms_on(shown) if shown.mimetype == "text/html" else ():
                    if urlsplit(form.action).path == path and "seen" in form.fields:
                        return form.fields["seen"]
        return ""

    def type(self, url, *cells, **others):
        return self.http.post(url, json={"cells": cells, **others}, headers={"X-CSRFToken": self.token})

    def event_url(self):
        return re.search(r'href="(/event/\w+)"', self.get("/events").text)[1]

    def act(self, url, action, **fields):
        """Post one of an event's forms."""
        return self.post(f"{url}/do/{action}", url, **fields)
