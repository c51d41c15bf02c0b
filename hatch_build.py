"""Adds each extra to the dependencies, on the machines that it has wheels for.

Environment markers cannot tell musl from glibc, or safely compare versions of macOS. Wheel tags
can, and an install from a checkout or a git URL runs this on the machine that it installs to.
`.ci/platforms.py` checks the table against the lock file.
"""

import sys
from collections.abc import Iterable
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags

_LINUX_AND_WINDOWS = {"manylinux_2_28_x86_64", "manylinux_2_28_aarch64", "win_amd64", "win_arm64"}
# For each extra, the newest Python and the oldest platforms that its wheels support.
WHEELS = {
    "embeddings": ((3, 14), {*_LINUX_AND_WINDOWS, "macosx_14_0_arm64"}),
    "trees": ((3, 15), {*_LINUX_AND_WINDOWS, "macosx_12_0_arm64", "macosx_10_15_x86_64"}),
}


def extras_for(python: tuple[int, ...], platforms: Iterable[str]) -> list[str]:
    supported = set(platforms)
    return [
        name for name, (newest, tags) in WHEELS.items() if python <= newest and tags & supported
    ]


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["dependencies"] = list(self.config["dependencies"])
        for extra in extras_for(sys.version_info[:2], platform_tags()):
            metadata["dependencies"] += metadata["optional-dependencies"][extra]
