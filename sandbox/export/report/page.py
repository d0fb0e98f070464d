"""A page from plain values: findings first, then sections of figures, pictures and tables.

Every string is text, never markup. The page holds its own style and pictures, has no script, and forbids the browser
to fetch or run anything.
"""

import base64
import io
import tomllib
from collections.abc import Collection, Sequence
from enum import StrEnum
from importlib.resources import files
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image

from stealthlab import assets
from stealthlab.sandbox.wording import Finding

REPORT = "report.html"
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
PAGE_COLOURS = ("backdrop", "panel", "card", "rule", "text", "muted", "accent", "warning", "goal", "fight")
WEBP_OPTIONS = {"quality": 88, "method": 2}  # a fifth of a PNG's size, so that the page can go by mail


class Tone(StrEnum):
    PLAIN = "plain"
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"


class Statement(NamedTuple):
    """A finding in plain words."""

    text: str
    detail: str = ""
    tone: Tone = Tone.PLAIN


class Figures(NamedTuple):
    """Cards, each with one large number."""

    findings: Sequence[Finding]


class Picture(NamedTuple):
    image: bytes | Image.Image  # the bytes of a PNG, or the picture itself
    caption: str


class Gallery(NamedTuple):
    """Pictures two abreast, where there is room."""

    pictures: Sequence[Picture]


class Swatch(NamedTuple):
    """A table's cell with a dot before it, to tie its row to a line in a picture."""

    text: str
    colour: Sequence[int]  # red, green, blue


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Swatch]]
    numbers: Collection[int] = ()  # the columns to align right


class Abreast(NamedTuple):
    """Pictures and tables side by side, where there is room."""

    blocks: Sequence[Picture | Table]


Block = str | Figures | Picture | Gallery | Table | Abreast  # a string is a paragraph


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]
    subsections: Sequence["Section"] = ()


def page(title: str, subtitle: str, findings: Sequence[Statement], sections: Sequence[Section]) -> bytes:
    """The whole file. Empty paragraphs, tables and sections are left out."""
    root = Element("html", lang="en")
    head, body = _add(root, "head"), _add(root, "body")
    _add(head, "meta", charset="utf-8")
    _add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": POLICY})
    _add(head, "title", f"{title} · stealthlab")
    _add(head, "style", _style())

    header, main = _add(body, "header"), _add(body, "main")
    _add(header, "p", "stealthlab report", kind="brand")
    _add(header, "h1", title)
    _add(header, "p", subtitle)
    listing = _add(main, "ul", kind="findings")
    for finding in findings:
        item = _add(listing, "li", kind=finding.tone)
        _add(item, "strong", finding.text)
        if finding.detail:
            _add(item, "p", finding.detail)

    contents = _add(main, "nav")
    for number, section in enumerate(filter(_is_filled, sections), 1):
        _add(contents, "a", section.title, href=f"#part-{number}")
        _add_section(_add(main, "section", id=f"part-{number}"), "h2", section)
    return b"<!doctype html>\n" + tostring(root, "unicode", method="html").encode(errors="replace") + b"\n"


def _add(parent: Element, tag: str, text: str | None = None, /, kind: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {**attributes, "class": kind} if kind else attributes)
    element.text = text
    return element


def _style() -> str:
    colours = tomllib.loads((assets.FOLDER / "theme.toml").read_text("utf-8"))["colours"]
    variables = " ".join(f"--{name}: {colours[name]};" for name in PAGE_COLOURS)
    return f"\n:root {{ {variables} }}\n" + files(__package__).joinpath("page.css").read_text("utf-8")


def _has_content(block: Block) -> bool:
    return bool(block.rows if isinstance(block, Table) else block if isinstance(block, str) else block[0])


def _is_filled(section: Section) -> bool:
    return any(map(_has_content, section.blocks))


def _add_section(parent: Element, heading: str, section: Section) -> None:
    _add(parent, heading, section.title)
    for block in filter(_has_content, section.blocks):
        _add_block(parent, block)
    for subsection in filter(_is_filled, section.subsections):
        _add_section(parent, "h3", subsection)


def _add_block(parent: Element, block: Block) -> None:
    match block:
        case str():
            _add(parent, "p", block)
        case Figures(findings):
            cards = _add(parent, "dl", kind="figures")
            for label, value, detail in findings:
                card = _add(cards, "div")
                _add(card, "dt", label)
                if value:
                    _add(card, "dd", value, kind="value")
                _add(card, "dd", detail)
        case Picture():
            _add_picture(parent, block)
        case Gallery(blocks) | Abreast(blocks):
            gallery = _add(parent, "div", kind="gallery")
            for each in filter(_has_content, blocks):
                _add_block(gallery, each)
        case Table():
            _add_table(_add(_add(parent, "div", kind="scrolls"), "table"), block)


def _add_picture(parent: Element, picture: Picture) -> None:
    image = Image.open(io.BytesIO(picture.image)) if isinstance(picture.image, bytes) else picture.image
    content = io.BytesIO()
    image.save(content, "WEBP", **WEBP_OPTIONS)
    source, figure = f"data:image/webp;base64,{base64.b64encode(content.getvalue()).decode()}", _add(parent, "figure")
    _add(figure, "img", alt=picture.caption, width=str(image.width), height=str(image.height), src=source)
    _add(figure, "figcaption", picture.caption)


def _add_table(parent: Element, table: Table) -> None:
    def add_row(group: Element, tag: str, cells: Sequence[str | Swatch]) -> None:
        row = _add(group, "tr")
        for column, cell in enumerate(cells):
            element = _add(row, tag, kind="number" * (column in table.numbers))
            if isinstance(cell, Swatch):
                _add(element, "i", style=f"background: #{bytes(cell.colour[:3]).hex()}").tail = cell.text
            else:
                element.text = cell

    add_row(_add(parent, "thead"), "th", table.headings)
    rows = _add(parent, "tbody")
    for cells in table.rows:
        add_row(rows, "td", cells)
