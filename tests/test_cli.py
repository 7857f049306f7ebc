import json
import os
import subprocess
import sys

import pytest
from checking import command

from exactident import limits


@pytest.mark.parametrize(
    ("arguments", "status", "keys"),
    [
        ("certify example:ecpe --family dina", 0, {"verdict": "identifiable", "scope": "generic"}),
        ("certify example:xor", 1, {"verdict": "ambiguous", "scope": "point"}),
        ("certify example:toy --set nu10=0", 1, {"verdict": "not-covered"}),
        ("rank example:toy --rows Y1,Y5 --set x00=x01", 0, {"lower": 3, "upper": 3}),
        ("rank example:toy --rows Y1,Y2 --cols Y3 --method dense", 0, {"lower": 2, "upper": 2}),
    ],
)
def test_a_result_and_its_certificate(capsys, tmp_path, arguments, status, keys):
    proof = tmp_path / "proof.json"
    found, out, err = command(capsys, *arguments.split(), "--json", "--certificate", proof)
    assert (found, err) == (status, "") and json.loads(out).items() >= keys.items()
    assert json.loads(proof.read_text())["claim"] == json.loads(out)
    found, out, _ = command(capsys, "check", proof, "--json")
    assert found == 0 and json.loads(out).keys() == {"valid", "statement", "scope"}
    assert command(capsys, "check", proof, "--explain")[1].lstrip().startswith("1. The model")
    assert len(command(capsys, *arguments.split())[1].splitlines()) <= 25


def test_an_invalid_certificate(capsys, tmp_path):
    proof = tmp_path / "proof.json"
    command(capsys, "certify", "example:xor", "--certificate", proof)
    assert command(capsys, "check", proof, "--against", "example:xor")[0] == 0
    assert command(capsys, "check", proof, "--against", "example:repeated-dina")[0] == 1
    proof.write_text(proof.read_text().replace('"ambiguous"', '"identifiable"'))
    status, out, _ = command(capsys, "check", proof)
    assert status == 1 and out.startswith("invalid")


def test_open_bounds_exit_with_three(capsys, monkeypatch):
    monkeypatch.setattr(limits, "KERNEL_SIZE", 1)
    status, out, _ = command(
        capsys, "rank", "example:xor", "--rows", "Y5,Y6", "--method", "dense", "--json"
    )
    assert status == 3 and json.loads(out).keys() >= {"probable", "error_bound"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("certify absent.toml", "absent.toml"),
        ("certify example:tyo", "did you mean 'toy'"),
        ("certify example:ecpe --family dina --link logit", "no link"),
        ("certify example:toy --set p", "p=1/3"),
        ("certify example:toy --certificate absent/proof.json", "folder"),
        ("rank example:toy", "--rows"),
        ("tensor example:ecpe", "--keep"),
        ("prove example:toy", "No such command"),
    ],
)
def test_bad_input_exits_with_two(capsys, arguments, words):
    status, out, err = command(capsys, *arguments.split())
    assert (status, out) == (2, "") and words in err and "Traceback" not in err


def test_a_crash_exits_with_four(capsys, monkeypatch):
    monkeypatch.setattr("exactident.cli.certify.certify", lambda *_, **__: 1 / 0)
    assert command(capsys, "certify", "example:toy")[0] == 4


def test_the_input_is_never_overwritten(capsys, tmp_path):
    (design := tmp_path / "design.csv").write_text("item,a\ny,1\n")
    assert command(capsys, "certify", design, "--certificate", design)[0] == 2
    assert design.read_text() == "item,a\ny,1\n"


def test_every_process_writes_the_same_bytes_and_loads_nothing_heavy(tmp_path):
    script = """if True:
        import sys
        from exactident.cli import run
        run("certify example:xor --certificate a.json".split())
        run("certify example:ecpe --family lcdm".split())
        assert not {"sympy", "networkx", "matplotlib", "openpyxl", "tqdm"} & sys.modules.keys()
        run("rank example:ecpe --rows E1,E3 --cols E7,E17 --certificate b.json".split())
        print(open("a.json").read(), open("b.json").read())
    """
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1


def test_a_name_like_a_formula_stays_text_in_an_unfolding(capsys, tmp_path):
    (path := tmp_path / "cells.csv").write_text("=A1,b,count\n0,0,1\n0,1,2\n1,0,3\n1,1,4\n")
    status, output, _ = command(capsys, "tensor", path, "--rows", "=A1")
    assert status == 0 and output.startswith("'=A1 \\ b,")
