"""Users' text, lists and numbers as parts of a sentence."""

import re
from collections.abc import Iterable
from unicodedata import east_asian_width

LONGEST_QUOTE = 60
MOST_DIGITS = 15
# They could steer a terminal, turn the text around, or be no text at all.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def one_line(text: str) -> str:
    """Users' text without line breaks, or control characters that could steer a terminal."""
    if text.isprintable():
        return text
    return without_controls(re.sub(r"\s", " ", text))


def without_controls(text: str) -> str:
    """The text with each control character replaced, but for tabs and line breaks."""
    return _CONTROLS.sub("\ufffd", text)


def escaping_controls(source: str) -> str:
    """JSON or JavaScript source with each control character as an escape."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", source)


def shorten(text: str, longest: int = LONGEST_QUOTE) -> str:
    """One line of at most `longest` characters. The end is kept, as names often differ only there."""
    if len(text) <= longest:
        return one_line(text)
    tail = longest // 4
    return one_line(f"{text[: longest - tail - 1]}…{text[-tail:]}")


def width(text: str) -> int:
    """A text's width in Latin letters, of which a Chinese character takes two."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(each) in "WF" for each in text))


def quoted(text: str) -> str:
    return f"“{shorten(text)}”"


def in_full(texts: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    """A list of quoted names that are never shortened, as they may have to be pasted into an option."""
    return listed((f"“{one_line(text)}”" for text in texts), most, joiner)


def listed(parts: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    """The parts as "a, b and c", cut to "a, b and 5 more" past `most`."""
    parts = list(parts)
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} more"]
    return f"{', '.join(parts[:-1])} {joiner} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def names(texts: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    return listed(map(quoted, texts), most, joiner)


def formatted(number: float, form: str) -> str:
    """A number as text, with an exponent where it would run to more digits than a float holds."""
    text = format(number, form)
    is_long = len(text) > MOST_DIGITS and sum(map(str.isdigit, text)) > MOST_DIGITS
    return format(number, "+.3g" if form.startswith("+") else ".3g") if is_long else text


def counted(number: float, noun: str, plural: str | None = None) -> str:
    return f"{formatted(number, ',.0f')} {noun if number == 1 else plural or noun + 's'}"


def span_of(values: Iterable[float | None], form: str = "z.2f") -> str:
    """The lowest and the highest of the defined values, as in "0.20 to 0.41"."""
    defined = [value for value in values if value is not None]
    return (
        " to ".join(dict.fromkeys(formatted(pick(defined), form) for pick in (min, max)))
        if defined
        else "undefined"
    )
