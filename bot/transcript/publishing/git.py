"""Makes a folder the one commit of a remote branch, without ever asking anything."""

import asyncio
import base64
import os
import re
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE
from urllib.parse import unquote

from bot.errors import UserError

TIME_LIMIT = 300
_USER = re.compile(r"(?<=://)(\S+)@")
_INHERITED = ("GIT_SSH", "GIT_SSL", "GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM")


class Branch:
    """Ours is a branch that is absent, or is a single commit that `committer_id` made."""

    def __init__(
        self, remote: str, name: str, committer_id: str, token: str | None, cwd: Path
    ) -> None:
        self._name, self._ref, self._cwd = name, f"refs/heads/{name}", cwd
        self._email = f"{committer_id}@mentorbot.invalid"
        self._known = ("", "")  # the commit that was last seen to be ours, and its tree
        user, _, password = (match[1] if (match := _USER.search(remote)) else "").partition(":")
        # A web address may have a token in the place of the user's name.
        secret = password or (user if remote.startswith("http") else "")
        self._secrets = {each for each in (secret, unquote(secret), token) if each}
        settings = {
            "remote.site.url": os.path.expanduser(remote),  # noqa: PTH111 (it may be a URL)
            "core.autocrlf": "false",
            "core.fsmonitor": "false",
            "core.hooksPath": os.devnull,
            "gc.auto": "0",
            "maintenance.auto": "false",
            "push.gpgSign": "false",
        }
        if token:
            login = base64.b64encode(f"{user or 'x-access-token'}:{token}".encode()).decode()
            settings["http.extraHeader"] = f"Authorization: Basic {login}"
            self._secrets.add(login)
        self._env = _environment(settings, self._email)

    async def replace_with(self, site: Path, repository: Path, *, dry_run: bool = False) -> None:
        """`repository` is a new folder for git's own files. Raises UserError."""
        git = partial(self._run, f"--git-dir={repository}", f"--work-tree={site}")
        await git("init", "--quiet", "--template=")
        listed = (row.split() for row in (await git("ls-remote", "site", self._ref)).splitlines())
        tip = next((commit for commit, ref in listed if ref == self._ref), "")
        if tip and tip != self._known[0]:
            await git("fetch", "--quiet", "--depth=1", "--no-tags", "site", self._ref)
            tip = await git("rev-parse", "FETCH_HEAD")
            self._known = (tip, self._tree_if_ours(await git("cat-file", "commit", tip)))
        await git("add", "--all", "--force")
        tree = await git("write-tree")
        if (tip, tree) != self._known:
            commit = await git("commit-tree", "--no-gpg-sign", "-m", "The class record", tree)
            lease = f"--force-with-lease={self._ref}:{tip}"
            flags = ["--quiet", "--no-follow-tags", lease, *["--dry-run"] * dry_run]
            await git("push", *flags, "site", f"{commit}:{self._ref}")
            if not dry_run:
                self._known = (commit, tree)

    def _tree_if_ours(self, commit: str) -> str:
        head = dict(re.findall(r"^(\w+) (.*)", commit.partition("\n\n")[0], re.M))
        if "parent" in head or f"<{self._email}>" not in head["committer"]:
            raise UserError(
                f'the branch "{self._name}" holds work that is not this bot\'s, so it was left '
                "alone. Delete it, or name a new branch under [record]"
            )
        return str(head["tree"])

    async def _run(self, *arguments: str) -> str:
        try:
            process = await asyncio.create_subprocess_exec(
                "git",
                *arguments,
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=PIPE,
                cwd=self._cwd,
                env=self._env,
                start_new_session=True,  # with no terminal, ssh cannot ask for a passphrase
            )
        except FileNotFoundError:
            raise UserError("git is not installed") from None
        try:
            async with asyncio.timeout(TIME_LIMIT):  # on 3.11, wait_for can lose a cancellation
                out, errors = await process.communicate()
        except TimeoutError:
            raise UserError(f"the remote gave no answer in {TIME_LIMIT} s") from None
        finally:
            if process.returncode is None:
                _kill(process)
                await process.wait()
        if process.returncode:
            raise UserError(self._redacted(errors.decode(errors="replace")))
        return out.decode(errors="replace").strip()

    def _redacted(self, text: str) -> str:
        text = _USER.sub("", text)
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, "[secret]")
        return " ".join(text.split())[:500].rstrip(".")


def _environment(settings: dict[str, str], email: str) -> dict[str, str]:
    """Settings go here and not on the command line, where any user could read a password."""
    env = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_INHERITED) or not name.startswith(("GIT_", "MENTORBOT_"))
    }
    for index, (key, value) in enumerate(settings.items()):
        env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "mentorbot", f"GIT_{role}_EMAIL": email}
    return env | {
        "GIT_CONFIG_COUNT": str(len(settings)),
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "SSH_ASKPASS_REQUIRE": "never",
        "GCM_INTERACTIVE": "never",
    }


def _kill(process: asyncio.subprocess.Process) -> None:
    """Git, and where the system allows, the ssh or https helper that it started."""
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
