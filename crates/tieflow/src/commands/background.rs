//! A command on threads of its own, for a language whose interpreter must stay on the calling one.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::Serialize;
use tieflow_graph::{Spelling, with_spelling};
use tieflow_report::{Document, Format};
use tieflow_stats::{Monitor, Run};

use super::outcome::{Outcome, Status};
use super::session::{Listener, Remark, Seed, Session, Threads};
use crate::error::Error;

/// How often the caller is asked whether to go on.
const TICK: Duration = Duration::from_millis(25);
/// How long a cancelled command is waited for. After that it is left to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// The same for an estimation, whose estimates would be lost.
const ESTIMATION_GRACE: Duration = Duration::from_secs(10);

/// How to [run](Self::run) a command in the background.
pub struct Background {
    /// The seed.
    pub seed: Seed,
    /// The threads.
    pub threads: Threads,
    /// The folder for the result's files.
    pub out: Option<PathBuf>,
    /// How remarks and the report name settings.
    pub spelling: Spelling,
}

/// How a command in the background ended.
pub struct Ending<T, E> {
    /// What it computed, even if that could not be saved or was cut short.
    pub finished: Option<Finished<T>>,
    /// Why it gave no result, or why that could not be saved.
    pub error: Option<Error>,
    /// Why the caller cancelled it.
    pub interruption: Option<E>,
}

/// A result, and its written forms.
pub struct Finished<T> {
    /// The result.
    pub result: T,
    /// Whether it converged.
    pub status: Status,
    /// The forms.
    pub rendered: Rendered,
}

/// A result in each of its written forms. All but the JSON are empty if it has no report.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rendered {
    /// The JSON.
    pub json: String,
    /// The report as plain text.
    pub text: String,
    /// The report as an HTML element.
    pub html: String,
    /// Each table of the report, by the extension of its format.
    pub tables: IndexMap<&'static str, Vec<String>>,
}

impl Rendered {
    fn new(json: String, report: Option<&Document>) -> Self {
        let Some(report) = report else { return Self { json, ..Self::default() } };
        let tables = [Format::Latex, Format::Markdown, Format::Html, Format::Csv]
            .map(|form| (form.extension(), report.tables().map(|own| own.render(form)).collect()));
        Self {
            json,
            text: report.terminal(None),
            html: report.html_fragment(),
            tables: tables.into(),
        }
    }
}

type Ended<T> = (Option<Finished<T>>, Option<Error>);

enum Event<T> {
    Told(Remark, String),
    EstimationStarts,
    Ended(Box<Ended<T>>),
}

/// The command's end of the channel to its caller.
struct Caller<T> {
    events: Sender<Event<T>>,
    is_cancelled: Arc<AtomicBool>,
}

impl<T> Caller<T> {
    fn send(&self, event: Event<T>) {
        // The caller may have stopped waiting.
        _ = self.events.send(event);
    }
}

impl<T: Send> Listener for Caller<T> {
    fn tell(&self, remark: Remark, message: String) {
        self.send(Event::Told(remark, message));
    }

    fn estimation_starts(&self) {
        self.send(Event::EstimationStarts);
    }
}

impl<A, T: Send> Monitor<A> for Caller<T> {
    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

impl Background {
    /// Runs a command and saves its result, while this thread waits.
    ///
    /// `attend` is called on this thread: with each remark, and without one many times a second.
    /// If it fails, the command is cancelled and writes no file of its result.
    pub fn run<T: Serialize + Send + 'static, E>(
        self,
        command: impl FnOnce(&Session) -> Result<Outcome<T>, Error> + Send + 'static,
        mut attend: impl FnMut(Option<(Remark, String)>) -> Result<(), E>,
    ) -> Ending<T, E> {
        let (sender, events) = mpsc::channel();
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let caller = Caller { events: sender, is_cancelled: is_cancelled.clone() };
        let ending = |(finished, error), interruption| Ending { finished, error, interruption };
        if let Err(error) = self.start(command, caller) {
            return ending((None, Some(error)), None);
        }
        let mut grace = GRACE;
        let interruption = loop {
            let attended = match events.recv_timeout(TICK) {
                Ok(Event::Ended(ended)) => return ending(*ended, None),
                Ok(Event::Told(remark, message)) => attend(Some((remark, message))),
                Ok(Event::EstimationStarts) => {
                    grace = ESTIMATION_GRACE;
                    Ok(())
                }
                Err(RecvTimeoutError::Timeout) => attend(None),
                Err(RecvTimeoutError::Disconnected) => {
                    return ending((None, Some(Error::Panic)), None);
                }
            };
            if let Err(interruption) = attended {
                break interruption;
            }
        };
        is_cancelled.store(true, Relaxed);
        ending((wind_down(&events, grace, attend), None), Some(interruption))
    }

    fn start<T: Serialize + Send + 'static>(
        self,
        command: impl FnOnce(&Session) -> Result<Outcome<T>, Error> + Send + 'static,
        caller: Caller<T>,
    ) -> Result<(), Error> {
        // A pool for each call, as the global one would not survive a fork of the interpreter. A
        // panic ends the call by closing the channel.
        let pool = self.threads.pool()?.panic_handler(drop).build()?;
        pool.spawn(move || {
            let run = Run::new().seed(self.seed.seed).monitor(&caller);
            let session =
                Session { run, out: self.out.as_deref(), workers: None, listener: &caller };
            let work = || with_spelling(self.spelling, || deliver(command(&session)?, &caller));
            let ended = tieflow_io::with_cancellation(caller.is_cancelled.clone(), work);
            caller.send(Event::Ended(ended.unwrap_or_else(|error| (None, Some(error))).into()));
        });
        Ok(())
    }
}

fn deliver<T: Serialize + Send>(
    outcome: Outcome<T>,
    caller: &Caller<T>,
) -> Result<Ended<T>, Error> {
    outcome.untold.iter().for_each(|note| caller.tell(Remark::Note, note.clone()));
    let rendered = Rendered::new(outcome.json()?, outcome.report.as_ref());
    let saved = (!caller.is_cancelled.load(Relaxed))
        .then(|| outcome.save(caller).inspect_err(|_| _ = outcome.rescue(caller)));
    let status = outcome.status.clone();
    let result = if matches!(saved, Some(Ok(()))) { outcome.into_result() } else { outcome.result };
    Ok((Some(Finished { result, status, rendered }), saved.and_then(Result::err)))
}

/// Waits a little for what a cancelled command has. A second interruption ends the wait.
fn wind_down<T, E>(
    events: &Receiver<Event<T>>,
    mut grace: Duration,
    mut attend: impl FnMut(Option<(Remark, String)>) -> Result<(), E>,
) -> Option<Finished<T>> {
    let start = Instant::now();
    while start.elapsed() < grace && attend(None).is_ok() {
        match events.recv_timeout(TICK) {
            Ok(Event::Ended(ended)) => return ended.0,
            Ok(Event::EstimationStarts) => grace = ESTIMATION_GRACE,
            Err(RecvTimeoutError::Disconnected) => break,
            _ => {}
        }
    }
    None
}
