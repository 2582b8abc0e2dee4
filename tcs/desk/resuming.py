"""A long search at the desk stores what it has as it goes, so that it can go on after a restart."""

import time
from collections.abc import Callable

from tcs.desk.fights import JobWatcher
from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.records import Records
from tcs.support.files import Upload

_LEAST_SHARE_LEFT = 0.25


def minutes_left(minutes: float, seconds_spent: float) -> float:
    return max(_LEAST_SHARE_LEFT * minutes, minutes - seconds_spent / 60)


class KeepingWatcher(JobWatcher):
    """Adds each fleet that it is given to a record's `so_far`, and the time to its `seconds_spent`."""

    def __init__(self, desk: Desk, job: Job, records: Records, key: str, most: int) -> None:
        super().__init__(desk, job)
        self._desk, self._records, self._key, self._most, self._since = desk, records, key, most, time.monotonic()

    def keep(self, workbook: Callable[[], bytes]) -> None:
        stored, now = self._records.read(self._key), time.monotonic()
        kept = self._desk.workbooks.keep(Upload(f"so-far-{self._key}.xlsx", workbook()), listed=False)
        so_far = list(dict.fromkeys([*stored.get("so_far", ()), kept]))
        spent, self._since = stored.get("seconds_spent", 0) + now - self._since, now
        self._records.write(self._key, stored | {"so_far": so_far[-self._most :], "seconds_spent": spent})
        for outdated in so_far[: -self._most]:
            if self._desk.workbooks.card(outdated).file == f"so-far-{self._key}.xlsx":
                self._desk.workbooks.withdraw(outdated, is_needed=False)
