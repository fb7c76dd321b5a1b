"""Where a host runs: a network namespace with nothing but loopback, and a fresh project and home."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NoReturn

from .cases import File
from .mock import Json, Mock

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
SECONDS_FOR_A_RUN = 600


class HostError(Exception):
    """The host could not be run, or did not answer in the form that the harness knows."""


def is_isolated() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def isolate(*more_arguments: str) -> NoReturn:
    """Starts this program again, in a namespace of its own."""
    unshare = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    loopback = ["sh", "-ec", 'ip link set lo up; exec "$@"', "sh"]
    environment = {
        "LANG": "C.UTF-8",
        "PATH": f"{os.environ['PATH']}:{SYSTEM_PATH}",
        "PYTHONPATH": str(Path(__file__).parent.parent),
    }
    sys.stdout.flush()
    os.execvpe("unshare", [*unshare, *loopback, sys.executable, *sys.orig_argv[1:], *more_arguments], environment)


@dataclass(frozen=True)
class Ran:
    code: int
    stdout: str
    stderr: str

    def events(self) -> list[Json]:
        """Output in JSON Lines."""
        return [json.loads(line) for line in self.stdout.split("\n") if line.startswith("{")]

    def json(self) -> Any:
        try:
            return json.loads(self.stdout)
        except ValueError as error:
            raise HostError(f"exit code {self.code} and no JSON: {self.stderr[-2000:]}") from error


class Session:
    """One project, one home and one mock model. A host may be started in it any number of times."""

    def __init__(self, folder: Path, program: Path, node: Path, log: Path | None) -> None:
        if not is_isolated():
            raise HostError("a host runs only in a network namespace with nothing but loopback")
        self.project, self.home = folder / "project", folder / "home"
        self.program, self._log = program, log
        for empty in (self.project, self.home, folder / "tmp"):
            empty.mkdir()
        self.mock = Mock()
        self.environment = {
            "DO_NOT_TRACK": "1",
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "NO_COLOR": "1",
            "PATH": f"{node}:{SYSTEM_PATH}",
            "PWD": str(self.project),
            "SHELL": "/bin/bash",
            "TMPDIR": str(folder / "tmp"),
        }
        subprocess.run(["git", "init", "--quiet"], cwd=self.project, env=self.environment, check=True)

    def path(self, written: str) -> Path:
        """`~/x` is in the home directory, and any other path starts at the project."""
        return self.home / written[2:] if written.startswith("~/") else self.project / written

    def write(self, files: Mapping[str, File]) -> None:
        for written, file in files.items():
            path = self.path(written)
            path.parent.mkdir(parents=True, exist_ok=True)
            spec: Json = {"text": file} if isinstance(file, str) else file
            if "link" in spec:
                path.symlink_to(spec["link"])
                continue
            data = spec["latin1"].encode("latin-1") if "latin1" in spec else spec["text"].encode()
            path.write_bytes(data.ljust(spec.get("size", 0), b"\n"))
            path.chmod(0o755 if spec.get("executable") else 0o644)

    def add_settings(self, written: str, settings: Json) -> None:
        """Puts `settings` in a JSON file, beside what a case has put there."""
        path = self.path(written)
        self.write({written: json.dumps(settings | (json.loads(path.read_text()) if path.exists() else {}))})

    def portable(self, text: str) -> str:
        """`text` without this session's folders, so that it is the same in every run."""
        return text.replace(f"{self.project}/", "").replace(str(self.project), ".").replace(str(self.home), "~")

    def run(self, *arguments: str, stdin: str = "") -> Ran:
        """Runs the host to its end. `mock.requests` then holds the requests of this run alone."""
        self.mock.requests.clear()
        # Some hosts exit before a pipe has drained, so their output goes to files.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            with self.start(*arguments, stdout=stdout, stderr=stderr) as process:
                try:
                    process.communicate(stdin.encode(), timeout=SECONDS_FOR_A_RUN)
                except subprocess.TimeoutExpired as error:
                    raise HostError(str(error)) from error
            ran = Ran(process.returncode, _read(stdout), _read(stderr))
        if self._log:
            with self._log.open("a") as log:
                print(json.dumps({"arguments": arguments, **vars(ran), "requests": self.mock.requests}), file=log)
        return ran

    @contextmanager
    def start(
        self, *arguments: str, stdout: IO[bytes] | int, stderr: IO[bytes] | int
    ) -> Iterator[subprocess.Popen[bytes]]:
        """Starts the host. Afterwards it is ended, with whatever it has started."""
        with subprocess.Popen(
            [self.program, *arguments],
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def last_request(self, ran: Ran) -> Json:
        if not self.mock.requests:
            raise HostError(f"exit code {ran.code} and no request to the model: {ran.stderr[-2000:]}")
        return self.mock.requests[-1]


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")
