//! Standard output and standard error. Nothing else in the program writes to them.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice, StripStream};
use anyhow::{Context, Result};
use skillsift_report::{Guarded, Syntax, sanitize};

/// Runs `write` on a guarded standard output that drops colour where it is not wanted. A closed
/// pipe is no error: the reader has seen enough.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    to_stdout_as(Syntax::Text, write)
}

pub fn to_stdout_as(
    syntax: Syntax,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let buffered =
        || -> Box<dyn Write> { Box::new(BufWriter::with_capacity(1 << 16, io::stdout())) };
    let stream: Box<dyn Write> = match AutoStream::choice(&io::stdout()) {
        _ if matches!(syntax, Syntax::Json | Syntax::Verbatim) => buffered(),
        // Stripping writes in small pieces, so the buffer goes below it.
        ColorChoice::Never => Box::new(StripStream::new(buffered())),
        // The Windows console gets colour only from a stream that knows it to be the console.
        choice => Box::new(BufWriter::new(AutoStream::new(io::stdout(), choice))),
    };
    finish(Guarded::new(stream, syntax), write)
}

/// For the program's own text, and for a fixed file that takes the place of the one piped in.
pub fn to_stdout_verbatim(bytes: &[u8]) -> Result<()> {
    finish(io::stdout(), |out| out.write_all(bytes))
}

/// A closed standard error is no failure of the job.
pub fn to_stderr(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    _ = finish(Guarded::new(anstream::stderr(), Syntax::Text), write);
}

/// One line on standard error.
pub fn tell(line: impl Display) {
    to_stderr(|out| writeln!(out, "{}", sanitize(&line.to_string())));
}

fn finish(mut out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}
