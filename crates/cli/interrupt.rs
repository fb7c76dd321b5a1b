//! Holding off Ctrl+C and its like while files are being replaced.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::Result;
use signal_hook::{consts, flag, low_level};

#[cfg(unix)]
const SIGNALS: [i32; 4] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

/// Runs `work`, which may ask whether to stop. A signal ends the process only once `work` returns.
pub fn deferred<T>(work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T) -> Result<T> {
    let (is_over, caught) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for signal in SIGNALS {
        flag::register_usize(signal, caught.clone(), signal as usize)?;
        flag::register_conditional_default(signal, is_over.clone())?;
    }
    let result = work(&|| caught.load(Ordering::SeqCst) != 0);
    is_over.store(true, Ordering::SeqCst);
    match caught.load(Ordering::SeqCst) {
        0 => {}
        signal => low_level::emulate_default_handler(signal as i32)?,
    }
    Ok(result)
}
