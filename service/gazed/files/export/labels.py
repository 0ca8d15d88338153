"""BIDS labels, which have only ASCII letters and digits, for names that may be any text."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count


def labels_for(names: Iterable[str], entity: str) -> dict[str, str]:
    """A label for each name, unlike the others even where file names ignore case.

    The first name to claim a label keeps it, so that later recordings change no earlier labels. Others add x2, x3...
    """
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for name in dict.fromkeys(names):
        plain = re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", name.removeprefix(f"{entity}-"))) or "unnamed"
        suffixes = chain([""], (f"x{number}" for number in count(2)))
        labels[name] = next(plain + suffix for suffix in suffixes if (plain + suffix).lower() not in taken)
        taken.add(labels[name].lower())
    return labels
