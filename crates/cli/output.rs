//! Standard output.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};

/// Runs `write` on a buffered standard output that drops colour where it is not wanted. A closed
/// pipe is no error: the reader has seen enough.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // The stream that strips colour writes in small pieces, so the buffer goes below it.
    let choice = anstream::AutoStream::choice(&io::stdout());
    let buffered: Box<dyn Write> = Box::new(BufWriter::with_capacity(1 << 16, io::stdout()));
    finish(BufWriter::new(anstream::AutoStream::new(buffered, choice)), write)
}

/// [`to_stdout`] for data, which has no colour and must keep every byte.
pub fn to_stdout_verbatim(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    finish(BufWriter::with_capacity(1 << 16, io::stdout()), write)
}

fn finish(mut out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}
