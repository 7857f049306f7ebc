"""Files that a release wrote still open, whole. Those in released/ are never written again."""

import json
import shutil
from pathlib import Path

import pytest

import exactident as ei

FOLDER = Path(__file__).parent / "released" / "1"
CERTIFICATES = sorted(FOLDER.glob("*.certificate.json"))


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.name)
def test_a_certificate_holds_for_the_file_that_it_is_about(path):
    subject = path.name.split(".")[0]
    files = [file for file in FOLDER.glob(f"{subject}.*") if file not in CERTIFICATES]
    verdict = ei.check(path, *files)
    assert verdict.valid, verdict.statement


def test_each_kind_of_certificate_is_kept():
    kinds = {json.loads(path.read_text())["kind"] for path in CERTIFICATES}
    assert kinds == {"rank", "certify", "recover", "parameters"}


@pytest.mark.parametrize("name", ["directed.toml", "machine.json"])
def test_a_model_file_gives_the_model_that_it_gave(name):
    stored = json.loads((FOLDER / f"{name.split('.')[0]}.rank.certificate.json").read_text())
    assert ei.load(FOLDER / name) == ei.Model(stored["model"])


def test_the_tensor_file_opens():
    assert ei.load_tensor(FOLDER / "toy.csv") == ei.load("example:toy").tensor()


def test_the_census_file_is_read_and_left_as_it_is(tmp_path):
    copy = shutil.copy(FOLDER / "census.jsonl", tmp_path)
    assert ei.census(2, 5, family="dina", output=copy, workers=1).graphs == 11
    assert Path(copy).read_bytes() == (FOLDER / "census.jsonl").read_bytes()
