//! Standard output.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};

/// Runs `write` on a buffered standard output that drops colour where it is not wanted. A closed
/// pipe is no error: the reader has seen enough.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // The stream that strips colour writes in small pieces, so the buffer goes below it.
    let choice = anstream::AutoStream::choice(&io::stdout());
    let buffered: Box<dyn Write> = Box::new(BufWriter::with_capacity(1 << 16, io::stdout()));
    let mut out = BufWriter::new(anstream::AutoStream::new(buffered, choice));
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}
