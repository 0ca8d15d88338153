"""The protocol's lines, each one XML element. No XML parser would do: PyGaze sends markers unescaped."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass

from gazed import limits
from gazed.errors import InputError

Attributes = Mapping[str, str | int | float]

LINE_BYTES = 8 * limits.MARKER_CHARACTERS
_COMMAND = re.compile(r'<(GET|SET)\s+ID\s*=\s*"(\w{1,64})"(.*)/>', re.DOTALL | re.ASCII)
_ATTRIBUTE = re.compile(r'\b(\w{1,16})\s?=\s?"([^"]*)"', re.ASCII)
_MARKER_START = re.compile(rb'\s*<SET\s+ID="USER_DATA"')
_MARKER = re.compile(r'\bVALUE="(.*)"', re.DOTALL)
_DURATION = re.compile(r'(?:\A|(?<=")\s+)DUR="(\d+)"(?=\Z|\s+VALUE=)')
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_UNSAFE = re.compile(r"""[^!-~]|[&<>"=]""")


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    id: str
    attributes: dict[str, str]


async def read_command(reader: asyncio.StreamReader) -> Command | None:
    """The next command, or None when the client has gone. Anything else raises `InputError`."""
    line = bytearray()
    while True:
        try:
            line += await reader.readuntil(b"\n")
        except asyncio.IncompleteReadError:
            return None
        except asyncio.LimitOverrunError:
            break
        if len(line) > LINE_BYTES:
            break
        if line.isspace():
            line.clear()
        elif line.rstrip().endswith(b"/>") or not _MARKER_START.match(line):  # A marker may hold line breaks.
            return parse(bytes(line))
    raise InputError(f"it sent a line of over {LINE_BYTES:,} bytes")


def parse(line: bytes) -> Command:
    if not (command := _COMMAND.fullmatch(line.decode(errors="replace").strip())):
        raise InputError("it sent a line that is not an Open Gaze GET or SET")
    verb, name, rest = command.groups()
    return Command(verb, name, _marker(rest.strip()) if name == "USER_DATA" else dict(_ATTRIBUTE.findall(rest)))


def element(tag: str, attributes: Attributes) -> bytes:
    """One line, in ASCII. A space or = in a value stops PsychoPy's reader, so those are escaped too."""
    pairs = "".join(f'{name}="{_text(value)}" ' for name, value in attributes.items())
    return f"<{tag} {pairs}/>\r\n".encode()


def _marker(rest: str) -> dict[str, str]:
    """The text runs to the last quote, whatever quotes it holds."""
    attributes = {}
    if duration := _DURATION.search(rest):
        attributes["DUR"], rest = duration[1], rest[: duration.start()] + rest[duration.end() :]
    if value := _MARKER.search(rest):
        attributes["VALUE"] = re.sub("|".join(_ENTITIES), lambda entity: _ENTITIES[entity[0]], value[1])
    return attributes


def _text(value: str | int | float) -> str:
    if isinstance(value, str):
        # Tabs and line breaks would split the rows of PyGaze's log, and XML has no other control characters.
        return _UNSAFE.sub(lambda unsafe: f"&#{ord(unsafe[0] if unsafe[0].isprintable() else ' ')};", value)
    return f"{value:.6f}" if isinstance(value, float) else f"{value:d}"
