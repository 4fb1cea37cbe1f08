//! What a signal does to the command.
//!
//! It ends the command at once, without a temporary file. While signals are [deferred](defer), it
//! only asks the command to save what it has.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

/// How often signals are looked for.
const TICK: Duration = Duration::from_millis(20);
/// How long the command has for saving after a second signal. `timeout` and schedulers signal a
/// job and then its group, so a second one need not mean that anybody is in a hurry.
const GRACE: Duration = Duration::from_secs(10);

#[cfg(target_os = "linux")]
const STOPPING: &[c_int] = &[SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM];
/// Without a way to see that `nohup` has set SIGHUP to be ignored, it is left as it is.
#[cfg(not(target_os = "linux"))]
const STOPPING: &[c_int] = &[SIGINT, SIGTERM];

/// The last signal that the watching thread has not seen, or 0.
static UNSEEN: AtomicUsize = AtomicUsize::new(0);
static IS_STOPPED: AtomicBool = AtomicBool::new(false);
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// Takes over the signals that would end the process, but for those that it was started to ignore.
pub fn watch() -> std::io::Result<()> {
    std::thread::Builder::new().stack_size(256 << 10).spawn(end_when_due)?;
    let ignored = ignored();
    for &signal in STOPPING.iter().filter(|&signal| ignored >> (signal - 1) & 1 == 0) {
        flag::register(signal, &IS_STOPPED)?;
        flag::register_usize(signal, &UNSEEN, signal as usize)?;
    }
    #[cfg(unix)]
    {
        // With a handler, a write past `ulimit -f` fails as it does on a full disk.
        static IS_PAST_LIMIT: AtomicBool = AtomicBool::new(false);
        flag::register(SIGXFSZ, &IS_PAST_LIMIT)?;
    }
    Ok(())
}

/// The mask of the ignored signals, which Linux shows as text.
fn ignored() -> u128 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

fn end_when_due() {
    let (mut first, mut second) = (None, None::<Instant>);
    loop {
        std::thread::sleep(TICK);
        match (UNSEEN.swap(0, SeqCst), first) {
            (0, _) => {}
            (signal, None) => first = Some(signal as c_int),
            (_, Some(_)) => _ = second.get_or_insert_with(Instant::now),
        }
        if let Some(signal) = first
            && (DEFERRALS.load(SeqCst) == 0 || second.is_some_and(|time| time.elapsed() > GRACE))
        {
            let _halt = crate::io::halt_writing();
            // A shell stops its loop only if the command is ended by the signal itself.
            _ = low_level::emulate_default_handler(signal);
            low_level::exit(128 + signal);
        }
    }
}

/// Whether a signal has come.
pub fn is_stopped() -> bool {
    IS_STOPPED.load(SeqCst)
}

/// Lets the command go on after a signal, from now until it ends.
pub fn defer() {
    DEFERRALS.fetch_add(1, SeqCst);
}

/// [`defer`], for the time that `save` takes, or to the end if a signal comes in that time.
pub fn deferring<T>(save: impl FnOnce() -> T) -> T {
    defer();
    let saved = save();
    if !is_stopped() {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
    saved
}
