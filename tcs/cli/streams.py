"""Standard output and standard error that cannot stop a command."""

import errno
import io
import os
from typing import Any, TextIO

# The reader has gone, as when the report is piped to `head`. Windows says EINVAL.
_READER_GONE = (errno.EPIPE, errno.EINVAL, errno.EBADF)


class Stream:
    """Passes text on until a write fails, and then drops it, so that the command still ends its work."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()
        self.failure: OSError | None = None  # why text that somebody wanted was lost
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the console lacks must not stop a report

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._give_up(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if error.errno not in _READER_GONE:
            self.failure = error
        # What is still buffered must go somewhere, or Python reports the failure again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
