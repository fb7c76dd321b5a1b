"""The makers' packages, each in a folder of its own."""

import json
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .hosts import Host
from .sandbox import HostError

PINNED: dict[str, str] = tomllib.loads((Path(__file__).parent / "versions.toml").read_text())


@dataclass(frozen=True)
class Install:
    folder: Path

    def _prefix(self, host: Host) -> Path:
        return self.folder / "hosts" / host.command

    def version(self, host: Host) -> str | None:
        manifest = self._prefix(host) / "node_modules" / host.package / "package.json"
        return str(json.loads(manifest.read_text())["version"]) if manifest.exists() else None

    def program(self, host: Host) -> Path:
        for program in sorted((self._prefix(host) / "node_modules").glob(host.program)):
            return program
        raise HostError(f"{host.package} in {self.folder} has no {host.program}")

    def node(self) -> Path:
        """The folder of Node.js: `node/bin` here, or else the one on the path."""
        found = shutil.which("node", path=self.folder / "node/bin") or shutil.which("node")
        if not found:
            raise HostError("the hosts need Node.js 24 or later")
        return Path(found).parent

    def ensure(self, host: Host, version: str) -> None:
        """Installs `version`, which may be `latest`, unless it is there already. No install script is run."""
        if self.version(host) == version:
            return
        self._prefix(host).mkdir(parents=True, exist_ok=True)
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", str(self._prefix(host))]
        npm = [self.node() / "node", self.node() / "npm"]
        subprocess.run([*npm, "install", *options, f"{host.package}@{version}"], check=True)
