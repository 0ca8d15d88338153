"""Names that users give to people and tasks."""

import unicodedata

from gazed import limits
from gazed.errors import InputError


def check_name(name: str) -> str:
    """Any text will do that can stand as one part of a URL's path, and as one line of a log."""
    if not 0 < len(name) <= limits.NAME_CHARACTERS or not name.strip(". "):
        raise InputError(
            f"A name has 1 to {limits.NAME_CHARACTERS} characters, not all dots or spaces. Choose another."
        )
    if "/" in name or any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise InputError(f"The name {name!r} has a slash or a control character. Choose one without.")
    return name
