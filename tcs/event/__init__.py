"""A tournament: its file, entries, rounds, results, standings and paper."""
