"""WebKitGTK's windows, for the tests. The system's Python runs this, since only that has PyGObject.

Each line of input is a call in JSON, and gets one line of answer. WebKit's own WebDriver cannot print.
"""

import json
import sys
from pathlib import Path

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import GLib, Gtk, WebKit2  # noqa: E402


def answer(value=None, fault=None):
    print(json.dumps({"value": value, "fault": fault}), flush=True)


class Windows:
    def __init__(self, folder):
        self.folder, self.views, self.to_choose = folder, [], []
        storage = WebKit2.WebsiteDataManager(base_data_directory=str(folder), base_cache_directory=str(folder))
        self.context = WebKit2.WebContext(website_data_manager=storage)
        self.context.connect("download-started", self._download)

    def _download(self, _, download):
        target = self.folder / "download"
        download.set_allow_overwrite(True)
        download.connect("decide-destination", lambda _, name: self._name_download(download, target, name))

    def _name_download(self, download, target, name):
        download.set_destination(target.as_uri())
        download.connect("finished", lambda _: target.replace(self.folder / "downloads" / name))
        return True

    def _choose(self, _, request):
        request.select_files(self.to_choose)
        return True

    def open(self, width, height, user_agent):
        view = WebKit2.WebView(web_context=self.context)
        view.get_settings().set_user_agent(user_agent)
        view.connect("run-file-chooser", self._choose)
        window = Gtk.Window(default_width=width, default_height=height)
        window.add(view)
        window.show_all()
        self.views.append(view)
        answer(len(self.views) - 1)

    def visit(self, tab, url):
        view = self.views[tab]

        def changed(_, event):
            if event == WebKit2.LoadEvent.FINISHED:
                view.disconnect(listener)
                answer()

        listener = view.connect("load-changed", changed)
        if url:
            view.load_uri(url)
        else:
            view.reload()

    def run(self, tab, body):
        def done(view, result):
            try:
                answer(json.loads(view.call_async_javascript_function_finish(result).to_json(0) or "null"))
            except GLib.Error as error:
                answer(fault=error.message)

        self.views[tab].call_async_javascript_function(body, -1, None, None, None, None, done)

    def choose(self, paths):
        """What the file chooser is to give."""
        self.to_choose = paths
        answer()

    def print(self, tab, paper, path):
        """Print to a PDF, with the margins that the print dialogue starts with."""
        settings, setup = Gtk.PrintSettings(), Gtk.PageSetup()
        settings.set_printer("Print to File")
        settings.set("output-uri", Path(path).as_uri())
        setup.set_paper_size_and_default_margins(Gtk.PaperSize.new({"a4": "iso_a4", "letter": "na_letter"}[paper]))
        self.printing = WebKit2.PrintOperation(web_view=self.views[tab], print_settings=settings, page_setup=setup)
        faults = []
        self.printing.connect("failed", lambda _, error: faults.append(error.message))
        self.printing.connect("finished", lambda _: answer(fault="".join(faults)))
        self.printing.print_()

    def take_call(self, *_):
        line = sys.stdin.readline()
        if not line:
            Gtk.main_quit()
            return False
        name, *arguments = json.loads(line)
        try:
            getattr(self, name)(*arguments)
        except Exception as error:
            answer(fault=repr(error))
        return True


if __name__ == "__main__":
    windows = Windows(Path(sys.argv[1]))
    GLib.io_add_watch(sys.stdin.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, windows.take_call)
    Gtk.main()
