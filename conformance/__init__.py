"""Runs real hosts on small projects and records what they did. docs/conformance.md has the method."""
