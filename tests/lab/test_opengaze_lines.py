import asyncio
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazed.errors import InputError
from gazed.outputs.opengaze.lines import LINE_BYTES, element, parse, read_command

FUZZ = settings(max_examples=200, derandomize=True, deadline=None, database=None)
PIECES = [
    b"<SET ",
    b"<GET ",
    b'ID="USER_DATA" ',
    b'ID="X" ',
    b'VALUE="',
    b'DUR="1" ',
    b'"',
    b"/>",
    b"\r\n",
    b"\n",
    b" ",
]


def read_all(data):
    async def read():
        reader = asyncio.StreamReader(limit=LINE_BYTES)
        reader.feed_data(data)
        reader.feed_eof()
        commands = []
        while command := await read_command(reader):
            commands.append(command)
        return commands

    return asyncio.run(read())


@FUZZ
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=8), max_size=30).map(b"".join))
def test_any_bytes_give_commands_that_can_be_echoed_or_a_refusal(data):
    try:
        commands = read_all(data)
    except InputError:
        return
    for command in commands:
        echo = element("ACK", {"ID": command.id, "VALUE": command.attributes.get("VALUE", "")})
        assert ElementTree.fromstring(echo).get("ID") == command.id


@FUZZ
@given(st.text(st.sampled_from('"<>&= /\té') | st.characters(codec="utf-8", exclude_characters="\n;")))
def test_a_marker_arrives_as_pygaze_wrote_it(text):
    (command,) = read_all(f'<SET ID="USER_DATA" VALUE="{text}" DUR="1" />\r\n'.encode())

    assert command.attributes == {"VALUE": text, "DUR": "1"}


@FUZZ
@given(st.text(st.characters()))
def test_any_text_makes_one_line_that_both_clients_can_split(text):
    line = element("REC", {"USER": text})

    assert line.isascii() and line.endswith(b" />\r\n")
    assert [line.count(mark) for mark in (b" ", b"=", b"\n", b"/>")] == [2, 1, 1, 1]
    assert ElementTree.fromstring(line).get("USER") == "".join(c if c.isprintable() else " " for c in text)


def test_a_marker_may_span_lines_be_escaped_or_follow_its_duration():
    lines = b'<SET ID="USER_DATA" VALUE="a\nb" DUR="1" />\r\n\r\n<SET ID="USER_DATA" DUR="1" VALUE="c &amp;lt; d"/>\n'

    assert [command.attributes for command in read_all(lines)] == [
        {"VALUE": "a\nb", "DUR": "1"},
        {"VALUE": "c &lt; d", "DUR": "1"},
    ]


def test_other_commands_keep_each_attribute():
    assert parse(b'<SET ID="CALIBRATE_ADDPOINT"  X="0.1" Y="0.9" />').attributes == {"X": "0.1", "Y": "0.9"}


@pytest.mark.parametrize("data", [b"<" * 2 * LINE_BYTES, b'<SET ID="USER_DATA" VALUE="' + b"a\n" * LINE_BYTES], ids=len)
def test_a_line_without_end_is_refused(data):
    with pytest.raises(InputError, match="bytes"):
        read_all(data)
