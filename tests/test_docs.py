"""The examples in the README and in docs/ run, and print what they say.

A ``pycon`` block is a doctest. In a ``console`` block, each ``$ exactident`` line is run, and the
lines after it must appear in its output, with ``...`` for anything. A block whose fence says
``file=NAME`` is first written to that file.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from checking import command

import exactident as ei
from exactident import limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_console(capsys, text):
    for entry in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, _, expected = entry.partition("\n")
        program, *arguments = shlex.split(line, comments=True)
        assert program == "exactident", line
        status, out, err = command(capsys, *arguments)
        assert status not in (2, 4) or expected.startswith("error:"), f"{line}\n{err}"
        printed = " ".join((out + err).split())
        for piece in re.split(r"\.\.\.|\n", expected):
            assert " ".join(piece.split()) in printed, f"{line}\n{out}{err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, report = {}, []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for language, file, text in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "console":
            run_console(capsys, text)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(
                report
            )
            names = test.globs
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_every_page_and_public_name_is_listed():
    readme, api = (ROOT / "README.md").read_text("utf-8"), (ROOT / "docs/api.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in ei.__all__ if f"`{name}" not in api] == []


def test_the_table_of_limits_is_current():
    rows = re.findall(
        r"^\| `(\w+)` \| (\S+) \|", (ROOT / "docs/limits.md").read_text("utf-8"), re.MULTILINE
    )
    stated = {
        name: 2 ** int(value[2:]) if value.startswith("2^") else int(value.replace(",", ""))
        for name, value in rows
    }
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
