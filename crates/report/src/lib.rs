//! Findings to the terminal, JSON, SARIF and CI formats.
