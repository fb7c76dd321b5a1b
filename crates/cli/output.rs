//! Where results go. Nothing else in the program writes to standard output or standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice, StripStream};
use anyhow::{Context, Result, bail};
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

/// Fails if `output` is one of the `inputs` of a job, or lies in one. Neither need exist yet.
pub fn refuse_to_replace(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    output: &Path,
    job: &str,
) -> Result<()> {
    let real = |path: &Path| {
        path.canonicalize().ok().or_else(|| {
            let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
            Some(folder.join(path.file_name()?))
        })
    };
    let Some(written) = real(output) else { return Ok(()) };
    if inputs.into_iter().filter_map(|it| real(it.as_ref())).any(|it| written.starts_with(it)) {
        bail!("{} is read for this {job}, so it cannot be the output too", output.display());
    }
    Ok(())
}

fn finish(mut out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}
