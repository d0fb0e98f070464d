"""Where each table lies in the text of a level file, found without parsing it."""

import re
from collections import defaultdict
from typing import NamedTuple

_HEADER = re.compile(r"^[ \t]*\[\[?[ \t]*([A-Za-z_]+)[ \t]*([].])", re.MULTILINE)


class Span(NamedTuple):
    begin: int
    end: int


def table_spans(text: str) -> dict[str, list[Span]]:
    """By key, the lines from each `[key]` or `[[key]]` to the next header that is not of a table within it.

    A header in quotes is missed, and `[inf]` in a list is taken for one, so a span must be checked before use.
    """
    if '"""' in text or "'''" in text:  # such a string could hold any line
        return {}
    spans: dict[str, list[Span]] = defaultdict(list)
    owner = None
    for header in _HEADER.finditer(text):
        key, is_whole = header[1], header[2] == "]"
        if owner and (is_whole or key != owner):
            spans[owner][-1], owner = Span(spans[owner][-1].begin, header.start()), None
        if is_whole:
            spans[owner := key].append(Span(header.start(), len(text)))
    return dict(spans)


def trimmed(text: str, span: Span) -> Span:
    """Less the blank lines and comments at its end, which belong to what follows."""
    lines, end = text[span.begin : span.end].split("\n"), span.end + 1
    while (line := lines.pop()).lstrip()[:1] in ("", "#"):
        end -= len(line) + 1
    return Span(span.begin, min(end, span.end))
