"""Types into workbooks in one LibreOffice, and says what some cells then show. It runs under the system's Python.

It reads a list of jobs as JSON: each has a `file`, some `typings` to make one after another, and `cells` to read.
"""

import json
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def desktop(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            context = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def runs(typing):
    """Cells that stand side by side are typed at once, which is much quicker."""
    found = []
    for sheet, row, column, value in sorted(typing, key=lambda cell: cell[:3]):
        if not (found and found[-1][:2] == (sheet, row) and found[-1][2] + len(found[-1][3]) == column):
            found.append((sheet, row, column, []))
        found[-1][3].append("" if value is None else value)
    return found


def results(office, job):
    book = office.loadComponentFromURL(Path(job["file"]).as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),))

    sheet_called = cache(book.Sheets.getByName)

    def cell(sheet, row, column):
        return sheet_called(sheet).getCellByPosition(column - 1, row - 1)

    for typing in job["typings"]:
        book.enableAutomaticCalculation(False)
        for sheet, row, first, values in runs(typing):
            cells = sheet_called(sheet).getCellRangeByPosition(first - 1, row - 1, first + len(values) - 2, row - 1)
            cells.setDataArray((tuple(values),))
        book.enableAutomaticCalculation(True)
        book.calculate()
        yield [cell(*place).getDataArray()[0][0] for place in job["cells"]]
    book.close(True)


def main(profile):
    pipe = f"typist{time.time_ns()}"
    command = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--norestore"]
    with subprocess.Popen([*command, f"--accept=pipe,name={pipe};urp;"], stdout=subprocess.DEVNULL):
        office = desktop(pipe)
        try:
            json.dump([list(results(office, job)) for job in json.load(sys.stdin)], sys.stdout)
        finally:
            office.terminate()


main(sys.argv[1])
