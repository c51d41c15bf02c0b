"""`!predict` with a file answers every row that it can, in the file's order."""

import pytest

from bot.core.messages import Attachment
from tests.support.chat import chatting

# rent = 100 + 10·area + 50 in Rome
RENTS = "town,area,rent\nOslo,10,200\nRome,20,350\nOslo,30,400\nRome,45,600\nOslo,50,600\n"


async def predicted(tmp_path, rows, options=""):
    async with chatting(tmp_path) as chat:
        training = (Attachment("rents.csv", RENTS.encode()),)
        await chat.say(f"!regress label=rent {options}", attachments=training)
        return await chat.reply("!predict", attachments=(Attachment("new.csv", rows.encode()),))


def answers(reply):
    rows = reply.values["predictions"]
    return [round(row["prediction"]) if row["point"] else None for row in rows]


@pytest.mark.parametrize(
    ("rows", "expected", "says"),
    [
        ("town,area\nOslo,20\nRome,\nRome,30\n", [300, None, 450], "line 3 has no area"),
        ("town,area\n,20\nRome,20\nRome,30\n", [None, 350, 450], "line 2 has no town"),
        ("town,area\nOslo,20\nRome,30\nRome,\n", [300, 450, None], "line 4 has no area"),
        ("town,area\nOslo,20\n,\nRome,30\n", [300, None, 450], "line 3 has no values"),
        ("town,area\n\nOslo,20\n\nRome,20\n\nRome,30\n", [300, 350, 450], "Fitted on"),
        ("town;area\nOslo;20,5\nBonn;1\nROME;30\n", [305, None, 450], "takes Oslo or Rome"),
        ("town,area\nOslo,20\nRome,big\nRome,30\n", [300, None, 450], '"big" for area'),
        ("town,area,note\nOslo,20,\nRome,30,new\n", [300, 450], "Fitted on"),
        ("Area (m2),Town\n20,Oslo\n30,Rome\n", [300, 450], "I took Area (m2) for area"),
        (",city,size\n0,Oslo,20\n1,Rome,30\n", [300, 450], "city for town and size for area"),
        ('[{"town": "Oslo"}, {"town": "Rome", "area": 30}]', [None, 450], "row 1 has no area"),
    ],
)
async def test_each_row_is_answered_or_named(tmp_path, rows, expected, says):
    reply = await predicted(tmp_path, rows)
    assert answers(reply) == expected
    assert says in reply.text


async def test_the_file_of_answers_has_a_line_for_each_row(tmp_path):
    areas = ["" if n == 15 else str(n) for n in range(10, 40)]
    reply = await predicted(tmp_path, "\n".join(["area", *areas]), "features=area")
    lines = reply.file.data.decode().splitlines()
    assert len(lines) == 30 and lines[5] == "no answer: line 7 has no values"
    assert lines[6].startswith("At area = 16,")
    assert "I could not answer 1 row: line 7" in reply.text


async def test_a_file_with_no_complete_row_is_refused(tmp_path):
    reply = await predicted(tmp_path, "town,area\nBonn,20\nBern,30\n")
    assert reply.refused and 'line 2 has "Bonn" for town' in reply.text
