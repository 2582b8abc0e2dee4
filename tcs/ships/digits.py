"""Traveller's extended digits: 0 to 9, then the letters without I and O."""

DIGITS = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"
LETTERS = DIGITS[10:]


def digit(value: int) -> str:
    """One character. Nothing follows Z, so Z also stands for anything over 33."""
    return DIGITS[min(value, len(DIGITS) - 1)]


def digit_value(character: str) -> int | None:
    """What one extended digit stands for, or None if it is not one."""
    index = DIGITS.find(character.upper()) if len(character) == 1 else -1
    return None if index < 0 else index
