"""A backup, restored as the operators' page says."""

import shutil
import subprocess

import pytest

from bot import config
from bot.storage import database
from tests.support.debian import require
from tests.support.irc import bot_process, ngircd
from tests.support.shell import mentorbot


def mode(file):
    return file.stat().st_mode & 0o777


@pytest.mark.parametrize(
    "written",
    ['"ca.pem"', "'certs/my ca.pem'", '"datasets/ca.pem"', '"../ca.pem"', '"{}/é/config.toml"'],
)
def test_unzip_gives_a_private_database_and_the_files_of_the_config(tmp_path, written):
    old, restored = tmp_path / "old machine", tmp_path / "restored"
    home, written = old / "home", written.format(old.as_posix())
    database.connect(home / "mentorbot.db").close()
    (certificate := home / written[1:-1]).parent.mkdir(exist_ok=True)
    certificate.write_text("the CA")
    text = f'# ca_file = "C:\\old"\n[[irc]]\nurl = "ircs://a.test"\nca_file = {written}  # ours\n'
    (home / "config.toml").write_text(text, "utf-8")
    assert mentorbot(home, "backup", tmp_path / "saved.zip").stderr == ""
    shutil.rmtree(old)
    subprocess.run([*require("unzip"), "-q", tmp_path / "saved.zip", "-d", restored], check=True)
    assert mode(restored / "mentorbot.db") == 0o600
    (settings,) = config.load(restored / "config.toml").irc
    assert (restored / settings.ca_file).read_text() == "the CA"
    assert "# ours" in (restored / "config.toml").read_text("utf-8")


def test_a_missing_file_is_named_and_the_rest_is_saved(tmp_path):
    database.connect(tmp_path / "mentorbot.db").close()
    (tmp_path / "config.toml").write_text('[[irc]]\nurl = "ircs://a.test"\nca_file = "gone.pem"')
    done = mentorbot(tmp_path, "backup")
    assert done.returncode == 0 and "gone.pem, which is missing" in done.stderr


def exposed(home):
    database.connect(home / "mentorbot.db").close()
    (home / ".env").touch()
    for name in (".env", "mentorbot.db"):
        (home / name).chmod(0o644)
    return [home / ".env", home / "mentorbot.db"]


def test_doctor_mends_what_others_can_read(tmp_path):
    files = exposed(tmp_path)
    (tmp_path / "config.toml").write_text('[web]\nlisten = "127.0.0.1:0"')
    done = mentorbot(tmp_path, "doctor")
    for file in files:
        assert mode(file) == 0o600
        assert f"Other users could read {file}." in done.stderr


async def test_the_bot_mends_what_others_can_read(tmp_path):
    files = exposed(home := tmp_path / "home")
    async with ngircd(tmp_path) as server, bot_process(home, server) as bot:
        await (await server.client("ana", "#class")).meet()
        assert {mode(file) for file in (*files, *database.files(files[1]))} == {0o600}
        assert bot.output.count("Other users could read") == 2
