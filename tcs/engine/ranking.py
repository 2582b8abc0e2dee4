"""Sorting, which compiled code does in its own way."""


def rank(keys: list[float], ranking: list[int], count: int) -> None:
    """Put the first `count` hulls of `ranking` in order of their keys, the least first. Ties keep their order."""
    ranking[:count] = sorted(ranking[:count], key=keys.__getitem__)
