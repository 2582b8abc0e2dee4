import html
import io
import re

from tcs.web.app import create_app


def upload(path, name=None):
    return io.BytesIO(path.read_bytes()), name or path.name


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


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
