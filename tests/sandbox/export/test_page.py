import pytest
from PIL import Image

from stealthlab.sandbox.export.picture import png_of
from stealthlab.sandbox.export.report.page import Figures, Gallery, Picture, Section, Statement, Swatch, Table, page
from stealthlab.sandbox.wording import Finding
from tests.pages import Page

RED = Image.new("RGB", (40, 30), (200, 0, 0))


def page_saying(text):
    picture, table = Picture(RED, text), Table([text, text], [[text, Swatch(text, (1, 2, 3))]], [1])
    blocks = [text, Figures([Finding(text, text, text)]), picture, Gallery([picture]), table]
    return Page(page(text, text, [Statement(text, text)], [Section(text, blocks)]))


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", '" onload="x', "</title><b>", "=1+1", "a &amp; b", "門"])
def test_words_stay_words_wherever_they_stand(text):
    odd, plain = page_saying(text), page_saying("WORD")
    assert odd.tags == plain.tags and odd.is_inert
    assert odd.texts == [words.replace("WORD", text) for words in plain.texts]
    assert ("alt", text) in odd.attributes


def test_findings_come_first_and_pictures_are_inside():
    sections = [Section("Maps", [Picture(png_of(RED), "Red")])]
    result = Page(page("Level", "", [Statement("It can be done.")], sections))
    assert result.text.index("It can be done.") < result.text.index("Maps")
    (picture,) = result.pictures
    assert picture.size == RED.size and picture.getpixel((5, 5)) == pytest.approx((200, 0, 0), abs=4)


def test_what_is_empty_is_left_out():
    sections = [Section("Nothing", ["", Table(["A"], []), Gallery([]), Figures([])]), Section("Some", ["", "Words"])]
    result = Page(page("Level", "", [], sections))
    assert "Nothing" not in result.text and "Words" in result.text and "table" not in result.tags
