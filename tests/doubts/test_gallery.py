import os

from tests.support.chat import Watched, chatting

NOTE = "## What do our zebras look like?\nLike this.\n\nPlot: `!train zebras`\n"
ASK = "!ask What do our zebras look like?"


async def test_a_notes_plot_is_drawn_again_only_when_the_data_changes(tmp_path):
    for folder in ("notes", "datasets"):
        (tmp_path / folder).mkdir()
    (tmp_path / "notes" / "own.md").write_text(NOTE)
    (data := tmp_path / "datasets" / "zebras.csv").write_text("size,kind\n1,a\n2,a\n3,b\n4,b\n")
    async with chatting(tmp_path, workers := Watched()) as chat:
        first, jobs = (await chat.reply(ASK)).picture, workers.jobs
        assert first and jobs
        assert (await chat.reply(ASK, "bo")).picture == first
        assert workers.jobs == jobs
        data.write_text("size,kind\n1,a\n2,b\n3,a\n9,b\n")
        os.utime(data, (0, 0))
        assert (await chat.reply(ASK)).picture.data != first.data
