"""An unofficial companion for Trillion Credit Squadron. The names in `__all__` are the public API; see docs/api.md."""

from tcs.api import check, fight, read, score
from tcs.support.problems import InputError

__all__ = ["InputError", "check", "fight", "read", "score"]
