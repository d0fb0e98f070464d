import re

from stealthlab.planner.studies.measures import AttemptFigure, Figure
from tests.docs.tables import DOCS, flags_of

PAGE = (DOCS / "studies.md").read_text("utf-8")


def test_the_python_examples_run():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, names)
    assert not names["change"].within_noise and len(names["after"].playthroughs) == 300


def test_every_option_and_figure_is_described():
    flags = [flag for name in ("guards", "compare", "sweep", "check") for flag in flags_of(name)]
    words = [*flags, *(f"`{figure}`" for figure in (*AttemptFigure, *Figure))]
    assert [word for word in words if word not in PAGE] == []
