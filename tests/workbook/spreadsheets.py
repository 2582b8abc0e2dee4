"""Typing into a workbook as a player would, in two spreadsheet engines."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import ironcalc
from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple


class Job(NamedTuple):
    """A cell is its sheet, row and column. Each typing is all that is then filled in, as values by their cells."""

    file: Path
    typings: list[dict]
    cells: list[tuple]  # to read after each

    def changes(self):
        """For each typing, the cells that differ from the one before."""
        before = {}
        for typing in self.typings:
            cells = dict.fromkeys(before) | typing
            yield [(*cell, value) for cell, value in cells.items() if cell not in before or before[cell] != value]
            before = typing


def named_cell(file, name):
    book = load_workbook(file, read_only=True)
    ((sheet, cell),) = book.defined_names[name].destinations
    book.close()
    return sheet, *coordinate_to_tuple(cell.replace("$", ""))


def sheet_names(model):
    return [each["name"] if isinstance(each, dict) else each.name for each in model.get_worksheets_properties()]


def in_ironcalc(job):
    """What the cells show after each typing."""
    model = ironcalc.load_from_xlsx(str(job.file), "en", "UTC")
    sheets = sheet_names(model)
    found = []
    for changes in job.changes():
        for sheet, row, column, value in changes:
            if value is None:
                model.clear_cell_contents(sheets.index(sheet), row, column)
            else:
                model.set_user_input(
                    sheets.index(sheet), row, column, f"'{value}" if isinstance(value, str) else str(value)
                )
        model.evaluate()
        found.append([model.get_cell_value(sheets.index(sheet), row, column) for sheet, row, column in job.cells])
    return found


def in_libreoffice(jobs, folder):
    """The same, for each of several jobs."""
    asked = [{"file": str(job.file.resolve()), "typings": list(job.changes()), "cells": job.cells} for job in jobs]
    command = ["/usr/bin/python3", Path(__file__).with_name("libreoffice_typist.py"), folder / "profile"]
    return json.loads(
        subprocess.run(command, input=json.dumps(asked), stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def in_both(jobs, folder):
    """For each engine, what was shown after every typing of every job."""
    with ThreadPoolExecutor() as pool:
        meanwhile = pool.submit(in_libreoffice, jobs, folder)
        by_engine = {"IronCalc": [*map(in_ironcalc, jobs)], "LibreOffice": meanwhile.result()}
    return {engine: [shown for each in found for shown in each] for engine, found in by_engine.items()}
