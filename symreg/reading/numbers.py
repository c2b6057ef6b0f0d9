"""One number, as typed or as passed from Python."""

from fractions import Fraction

from symreg.core.errors import InputError


def read_number(value: object, what: str) -> Fraction:
    """`what` names the value in a refusal, such as "--alpha". 5% is 1/20, and the float 0.1 is 1/10."""
    typed = str(value).strip().replace("−", "-")
    try:
        return Fraction(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{what}: {typed!r} is not a number.") from None


def read_whole(value: object, what: str, least: int = 0, most: int = 10**18) -> int:
    number = read_number(value, what)
    if number.denominator != 1 or not least <= number <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {value}.")
    return number.numerator


def read_probability(value: object, what: str) -> Fraction:
    """Strictly between 0 and 1."""
    number = read_number(value, what)
    if not 0 < number < 1:
        raise InputError(f"{what} must be between 0 and 1, such as 0.05 or 5%, not {value}.")
    return number
