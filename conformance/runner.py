"""Runs cases on a host, as many to a project as can share one."""

import importlib
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .cases import Case
from .hosts import Host
from .install import Install
from .mock import Json
from .sandbox import HostError, Session

Observer = Callable[["Runner", Session, Sequence[Case]], Mapping[str, Json]]


@dataclass(frozen=True)
class Runner:
    host: Host
    install: Install
    log: Path | None = None

    @contextmanager
    def session(self, cases: Sequence[Case]) -> Iterator[Session]:
        """A project with the files of `cases`, in which the host is ready to start."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            session = Session(Path(folder).resolve(), self.install.program(self.host), self.install.node(), self.log)
            try:
                for case in cases:
                    session.write(case.files)
                self.host.prepare(session)
                yield session
            finally:
                session.mock.close()

    def observe(self, cases: Sequence[Case]) -> dict[str, Json]:
        """The facts for each case, by its name."""
        seen: dict[str, Json] = {}
        while waiting := [case for case in cases if case.name not in seen]:
            first = waiting[0]
            sharing = [case for case in waiting if case.observe == first.observe and not case.alone]
            batch = [first] if first.alone else sharing[: self.host.cases_in_a_project]
            observer: Observer = importlib.import_module(f"{__package__}.observations.{first.observe}").observe
            with self.session(batch) as session:
                # An observer that answers for only some cases gets the others again, without those.
                found = observer(self, session, batch)
            if not any(case.name in found for case in batch):
                raise HostError(f"nothing was observed for {first.name}")
            seen |= found
        return seen
