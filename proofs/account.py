"""How the scripts speak: sections, paragraphs, matrices, and claims that stop the run if false."""

import sys
import textwrap


def section(title):
    print(f"\n{title}\n{'-' * len(title)}")


def say(text):
    print("\n" + textwrap.fill(" ".join(text.split()), 92))


def show(name, value):
    print(f"\n{name}:\n{value}")


def claim(words, holds):
    """Print a claim that has just been computed, or exit with status 1."""
    if holds is not True:
        sys.exit(f"FAILED: {words}")
    print(textwrap.fill(words, 92, initial_indent="  ok  ", subsequent_indent=" " * 6))


def survey(family, outcomes, failing=0):
    """Claim that a statement holds in each of a family's cases, but for `failing` of them."""
    outcomes = list(outcomes)
    found = f"{family}: true in {sum(outcomes)} of {len(outcomes)} cases"
    claim(found, bool(outcomes) and outcomes.count(False) == failing)


def checked_only(sizes):
    say(f"This survey checks {sizes}, and nothing larger. It is no proof for all sizes.")
