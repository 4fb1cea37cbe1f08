//! A command on threads of its own, for a language whose interpreter must stay on the calling one.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::Serialize;
use tieflow_graph::{Spelling, with_spelling};
use tieflow_report::{Document, Format};
use tieflow_stats::{Monitor, Progress, Run};

use super::outcome::{Outcome, Status};
use super::session::{Listener, Question, Remark, Seed, Session, Threads};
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

/// What the caller is told while it waits.
pub enum News {
    /// A remark.
    Told(Remark, String),
    /// The work waits for an answer.
    Asked(Question),
    /// The work goes on. It has come this far, if it has reported since the last news.
    Waiting(Option<Progress<String>>),
}

/// How work in the background ended.
pub struct Ending<T, E> {
    /// What it computed, even if that could not be saved or was cut short.
    pub finished: Option<T>,
    /// Why it gave no result, or why that could not be saved.
    pub error: Option<Error>,
    /// Why the caller cancelled it.
    pub interruption: Option<E>,
    /// Whether an estimation had started, so that what was cut short has the estimates so far.
    pub is_estimation: bool,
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

enum Event<T> {
    Told(Remark, String),
    Asked(Question),
    Ended(Box<Result<T, Error>>),
}

/// What both threads see.
#[derive(Default)]
struct Shared {
    is_cancelled: Arc<AtomicBool>,
    is_estimation: AtomicBool,
    progress: Mutex<Option<Progress<String>>>,
}

impl Shared {
    fn waiting(&self) -> News {
        News::Waiting(self.progress.lock().ok().and_then(|mut latest| latest.take()))
    }

    fn grace(&self) -> Duration {
        if self.is_estimation.load(Relaxed) { ESTIMATION_GRACE } else { GRACE }
    }
}

/// The command's end of the channel to its caller.
struct Caller<T> {
    events: Sender<Event<T>>,
    shared: Arc<Shared>,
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

    fn ask(&self, question: Question) {
        self.send(Event::Asked(question));
    }

    fn estimation_starts(&self) {
        self.shared.is_estimation.store(true, Relaxed);
    }
}

impl<A: Display, T: Send> Monitor<A> for Caller<T> {
    fn report(&self, &Progress { ref activity, done, runs }: &Progress<A>) {
        // If another thread is reporting, its report will do.
        if let Ok(mut latest) = self.shared.progress.try_lock() {
            *latest = Some(Progress { activity: activity.to_string(), done, runs });
        }
    }

    fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Relaxed)
    }
}

impl Background {
    /// Runs a command and saves its result, while this thread waits.
    ///
    /// `attend` is called on this thread: with each remark, and many times a second between them.
    /// If it fails, the command is cancelled and writes no file of its result.
    pub fn run<T: Serialize + Send + 'static, E>(
        self,
        command: impl FnOnce(&Session) -> Result<Outcome<T>, Error> + Send + 'static,
        attend: impl FnMut(News) -> Result<(), E>,
    ) -> Ending<Finished<T>, E> {
        let Ending { finished, error, interruption, is_estimation } =
            self.compute(|session| deliver(command(session)?, session), attend);
        let (finished, unsaved) = finished.unzip();
        let error = error.or(unsaved.flatten().filter(|_| interruption.is_none()));
        Ending { finished, error, interruption, is_estimation }
    }

    /// The same for any work, whose result is neither rendered nor saved.
    pub fn compute<T: Send + 'static, E>(
        self,
        work: impl FnOnce(&Session) -> Result<T, Error> + Send + 'static,
        mut attend: impl FnMut(News) -> Result<(), E>,
    ) -> Ending<T, E> {
        let ((sender, events), shared) = (mpsc::channel(), Arc::new(Shared::default()));
        let ending = |finished, error, interruption| {
            let is_estimation = shared.is_estimation.load(Relaxed);
            Ending { finished, error, interruption, is_estimation }
        };
        if let Err(error) = self.start(work, Caller { events: sender, shared: shared.clone() }) {
            return ending(None, Some(error), None);
        }
        let interruption = loop {
            let news = match events.recv_timeout(TICK) {
                Ok(Event::Ended(ended)) => match *ended {
                    Ok(result) => return ending(Some(result), None, None),
                    Err(error) => return ending(None, Some(error), None),
                },
                Ok(Event::Told(remark, message)) => News::Told(remark, message),
                Ok(Event::Asked(question)) => News::Asked(question),
                Err(RecvTimeoutError::Timeout) => shared.waiting(),
                Err(RecvTimeoutError::Disconnected) => {
                    return ending(None, Some(Error::Panic), None);
                }
            };
            if let Err(interruption) = attend(news) {
                break interruption;
            }
        };
        shared.is_cancelled.store(true, Relaxed);
        ending(wind_down(&events, &shared, attend), None, Some(interruption))
    }

    fn start<T: Send + 'static>(
        self,
        work: impl FnOnce(&Session) -> Result<T, Error> + Send + 'static,
        caller: Caller<T>,
    ) -> Result<(), Error> {
        // A pool for each call, as the global one would not survive a fork of the interpreter. A
        // panic ends the call by closing the channel.
        let pool = self.threads.pool()?.panic_handler(drop).build()?;
        pool.spawn(move || {
            let run = Run::new().seed(self.seed.seed).monitor(&caller);
            let session =
                Session { run, out: self.out.as_deref(), workers: None, listener: &caller };
            let work = || with_spelling(self.spelling, || work(&session));
            let ended = tieflow_io::with_cancellation(caller.shared.is_cancelled.clone(), work);
            caller.send(Event::Ended(ended.into()));
        });
        Ok(())
    }
}

/// Renders and saves a result. It also gives the reason why that could not be saved.
fn deliver<T: Serialize>(
    outcome: Outcome<T>,
    Session { run, listener, .. }: &Session,
) -> Result<(Finished<T>, Option<Error>), Error> {
    outcome.untold.iter().for_each(|note| listener.tell(Remark::Note, note.clone()));
    let rendered = Rendered::new(outcome.json()?, outcome.report.as_ref());
    let saved = (!Monitor::<&str>::is_cancelled(run))
        .then(|| outcome.save(*listener).inspect_err(|_| _ = outcome.rescue(*listener)));
    let status = outcome.status.clone();
    let result = if matches!(saved, Some(Ok(()))) { outcome.into_result() } else { outcome.result };
    Ok((Finished { result, status, rendered }, saved.and_then(Result::err)))
}

/// Waits a little for what cancelled work has. A second interruption ends the wait.
fn wind_down<T, E>(
    events: &Receiver<Event<T>>,
    shared: &Shared,
    mut attend: impl FnMut(News) -> Result<(), E>,
) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < shared.grace() && attend(shared.waiting()).is_ok() {
        match events.recv_timeout(TICK) {
            Ok(Event::Ended(ended)) => return ended.ok(),
            Err(RecvTimeoutError::Disconnected) => break,
            _ => {}
        }
    }
    None
}
