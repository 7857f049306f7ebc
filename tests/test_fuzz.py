"""A short, seeded run of fuzz.py: damaged input is read or refused, and never crashes."""

import fuzz
import pytest

CASES = {"expression": 200, "design": 150, "workbook": 20, "certificate": 200}


@pytest.mark.parametrize("target", [name for name in fuzz.TARGETS if name != "network"])
def test_damaged_input_is_read_or_refused(target, tmp_path):
    outcomes = {fuzz.run_case(target, seed, tmp_path) for seed in range(CASES.get(target, 80))}
    assert outcomes == {True, False}


def test_a_false_claim_would_be_noticed():
    wrong = fuzz.ei.certify("example:xor").certificate | {"claim": {"verdict": "not-covered"}}
    with pytest.raises(AssertionError, match="a false verdict"):
        fuzz.assert_true(wrong, None)
