import csv
import io

import aiohttp
from hypothesis import given
from hypothesis import strategies as st

from bot.core.messages import RoomId
from bot.course import report
from bot.course.engine.effects import Score
from bot.course.report import Learner, Misconception, Report
from tests.support.chat import CLASS
from tests.support.irc import bot_process, free_ports, ngircd
from tests.support.web import Whiteboard, begin_class, end_class, link_in

FORMULA = "=HYPERLINK(<b>)"
VOTES = {"ana": "b", "bo": "b", "cy": "b", "di": "b", FORMULA: "a"}


async def test_the_report_of_a_class(site):
    await begin_class(site, VOTES)
    await end_class(site)
    await site.say("!quiz sigmoid", "zed", private=True)
    found = report.of(site.env, CLASS)
    assert [each.title for each in found.classes] == ["A short class"]
    assert found.learners[:2] == (
        Learner(FORMULA, frozenset({1}), {"sigmoid": Score(0, 1)}),
        Learner("ana", frozenset({1}), {"sigmoid": Score(1, 1)}),
    )
    assert {each.name for each in found.learners} == set(VOTES)
    question = "Which of these can the sigmoid give?"
    assert found.misconceptions == (Misconception("-1 or 1", question, "sigmoid", 1),)
    assert report.of(site.env, RoomId("test", "#other")).learners == ()

    link = await site.link("!log report", "teacher")
    assert "=HYPERLINK(&lt;b&gt;)" in await site.text(link)

    async def second_row(table):
        return list(csv.reader(io.StringIO(await site.text(f"{link}{table}.csv"))))[1]

    assert await second_row("attendance") == [f"'{FORMULA}", "1", "1"]
    assert await second_row("progress") == [f"'{FORMULA}", "sigmoid", "0", "1"]
    assert await second_row("misconceptions") == ["1", "sigmoid", "'-1 or 1", question]


async def test_the_report_before_any_class(site):
    assert "No class has been held" in await site.text(await site.link("!log report", "teacher"))


@given(st.text(st.sampled_from('=+-@ \t\r\n",;a1é'), max_size=12), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_at(name, separator):
    learner = Learner(name, frozenset(), {name: Score(1, 2)})
    data = report.as_csv(Report("", (), (name,), (learner,), ()), "progress")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator))
    assert len(rows) == 2
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in rows[1])


async def test_an_irc_operators_links_follow_their_status(tmp_path):
    (port,) = free_ports(1)
    config = f'[web]\nlisten = "127.0.0.1:{port}"\npublic_url = "http://127.0.0.1:{port}"'
    async with ngircd(tmp_path) as server, aiohttp.ClientSession() as http:
        owner, ana = [await server.client(nick, "#class") for nick in ("owner", "ana")]

        async def set_mode(mode):
            owner.send(f"MODE #class {mode} ana")
            await owner.sync()
            await owner.ask("!sigmoid 0")  # so the bot has seen it

        async def link(command, page):
            ana.say(command)
            return link_in((await ana.expect(rf" ana :.*/{page}/.*"))[0])

        async with bot_process(tmp_path / "home", server, config=config):
            await owner.meet()
            await owner.ask("!add 1 1 blue")
            await set_mode("+o")
            report = await link("!log report", "report")
            page = await Whiteboard.open(http, await link("!board", "board"))
            for mode, is_mentor in (("-o", False), ("+o", True)):
                await set_mode(mode)
                async with http.get(report) as response:
                    assert response.ok == is_mentor
                assert ("error" not in await page.do("lock", locked=True)) == is_mentor
                assert ("error" not in await page.do("remove", id=1)) == is_mentor
                assert page.you["mentor"] == is_mentor
