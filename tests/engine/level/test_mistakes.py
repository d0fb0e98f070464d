"""One run lists every mistake, each with its file, line and key."""

import re

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.file import parse_level

# A comment that begins with ! gives the key, and words of the message, that are due on its line.
SECTIONS = """
nmae = "Yard"               # ! nmae: did you mean 'name'?
size = [20, 12]

[grid]
tick = nan                  # ! grid.tick: finite number, not nan

[player]
start = [4.5, 1]            # ! player.start: inside a wall, walls[0]
speed = -1                  # ! player.speed: at least 0.001, not -1
health = "100"              # ! player.health: must be a number

[[walls]]
rect = [4, 0, 1, 8]

[[enemies]]
name = "twin"
at = [7, 10]
fov = 361                   # ! enemies[0].fov: at most 360
patrol = [
  { to = [16, 10] },
  # a comment, and a blank line

  { wiat = 2 },             # ! enemies[0].patrol[1].wiat: did you mean 'wait'?
  { to = [1, 1], face = 3 },  # ! enemies[0].patrol[2]: exactly one of
  { to = [7, true] },       # ! enemies[0].patrol[3].to[1]: not true
  {},                       # ! enemies[0].patrol[4]: exactly one of
]

[[walls]]
polygon = [[9, 3], [14, 9], [14, 3], [9, 9]]  # ! walls[1].polygon: crosses itself at (11.5, 6)

[[health_packs]]
at = [21, 1]                # ! health_packs[0].at: outside the level

[[enemies]]
name = "twin"               # ! enemies[1].name: also belongs to enemies[0]
at = [4.5, 5]               # ! enemies[1].at: inside a wall

[[walls]]
rect = [
  1,
  1,
  -2,                       # ! walls[2].rect[2]: more than 0
  1,
]

[[enemies]]                 # ! enemies[2].at: is missing
alarm = 1                   # ! enemies[2].alarm: true or false

[[enemies.patrol]]
wait = -1                   # ! enemies[2].patrol[0].wait: at least 0

[[walls]]                   # ! walls[3]: exactly one of
see_through = true

[[zones]]
kind = "grass"              # ! zones[0].kind: 'cover'
rect = [1, 1, 1]            # ! zones[0].rect: [x, y, width, height]

[goal]
att = [19, 11]              # ! goal.att: did you mean 'at'?

[[enemys]]                  # ! enemys: did you mean 'enemies'?
at = [1, 1]
"""
INLINE = """
size = [20, 12]
player.start = [1, 1]
player.radius = -1          # ! player.radius: at least 0
goal = { radius = 1 }       # ! goal.at: is missing
grid = 0.25                 # ! grid: must be a table, written [grid]
walls = [
  { rect = [1, 5, 1, 1] },
  { rect = [1, 5, 1, 1], colour = "red" },  # ! walls[1].colour: the keys here are rect, polygon
  7,                        # ! walls[2]: must be a table
]

[enemies]                   # ! enemies: each written [[enemies]]
at = [1, 1]
"""
# Each table has a mistake in a key that it cannot do without, which must not hide its others.
LAYERED = """
size = [20, 12]
player = { start = [1, 1] }
goal = { at = [19, 11] }

[[enemies]]
name = "twin"
at = "here"                 # ! enemies[0].at: must be [x, y]

[[enemies]]
name = "twin"               # ! enemies[1].name: also belongs to enemies[0]
at = [5, 5]
patrol = 3                  # ! enemies[1].patrol: must be a list

[[zones]]
kind = "covr"               # ! zones[0].kind: 'cover'
polygon = [[0, 0], [2, 2], [2, 0], [0, 2]]  # ! zones[0].polygon: crosses itself

[[walls]]
polygon = [[0, 0], [2, 2], [2, 0], [0, 2]]  # ! walls[0].polygon: crosses itself
holes = 3                   # ! walls[0].holes: must be a list

[[walls]]
polygon = [[17, 9], [21, 9], [21, 13], [17, 13]]
hole = [[[18, 10], [20, 10], [20, 12], [18, 12]]]  # ! walls[1].hole: did you mean 'holes'?
"""
# A value of several lines that is itself a mistake must not move the lines after it.
SPANNING = '''
name = """A yard with
a long name"""
size = [20, 12]
player = { start = [1, 1] }
zones = [
]
walls = [
  { rect = [
  ] },
]
[goal]
at = [19, 11]
radius = 0                  # ! goal.radius: more than 0
'''


def mistakes(text):
    with pytest.raises(InputError) as caught:
        parse_level(text, "yard.toml")
    return str(caught.value).split("\n")


@pytest.mark.parametrize("text", [SECTIONS, INLINE, LAYERED], ids=["sections", "inline", "layered"])
def test_every_mistake_is_listed_in_order_at_its_line(text):
    marks = [(n, re.search(r"# ! (\S+): (.*)", line)) for n, line in enumerate(text.split("\n"), 1) if "# !" in line]
    found = mistakes(text)
    assert [line.split(": ")[:2] for line in found] == [[f"yard.toml:{n}", mark[1]] for n, mark in marks]
    for line, (_, mark) in zip(found, marks, strict=True):
        assert mark[2] in line


def test_a_wrong_value_of_several_lines_moves_no_other():
    places = [line.split(": ")[:2] for line in mistakes(SPANNING)]
    assert places == [["yard.toml:2", "name"], ["yard.toml:9", "walls[0].rect"], ["yard.toml:14", "goal.radius"]]


def test_a_newer_format_is_the_only_thing_reported():
    [only] = mistakes("# from the future\nformat = 2\ndoors = 3\n")
    assert only.startswith("yard.toml:2: format: is 2, newer than")


def test_a_key_with_a_line_break_keeps_its_mistake_to_one_line():
    [only] = mistakes('size = [9, 9]\nplayer.start = [1, 1]\ngoal.at = [2, 2]\n"two\\nlines" = 1\n')
    assert only.startswith('yard.toml:4: "two\\nlines": unknown key')
