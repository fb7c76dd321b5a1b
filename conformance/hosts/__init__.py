"""The hosts that run offline, one module each."""

from . import claude_code, codex, copilot, gemini, openclaw, opencode
from .base import Entry, Host, RefusedToStart

__all__ = ["HOSTS", "Entry", "Host", "RefusedToStart"]

HOSTS: dict[str, Host] = {it.HOST.id: it.HOST for it in (claude_code, codex, copilot, gemini, openclaw, opencode)}
