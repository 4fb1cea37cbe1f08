//! A command on a thread of its own, while the caller's thread waits for it and for signals.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tieflow::cli::{self, Culprit, Host, Memory, Refusal};
use tieflow::report::{Document, Format};
use tieflow::saom::jobs::Workers;

use crate::dask::{Cluster, TICK};
use crate::sheet::Sheet;
use crate::{ArgumentError, ClusterError, DataError, ModelError};

/// How long a cancelled command has to show what it has. Reading a file, say, cannot be cut short,
/// and is then left to end by itself.
const GRACE: Duration = Duration::from_secs(2);

const FORMATS: [(&str, Format); 4] = [
    ("tex", Format::Latex),
    ("md", Format::Markdown),
    ("html", Format::Html),
    ("csv", Format::Csv),
];

/// The JSON, the text, the HTML, and the tables in each format.
type Forms = (String, String, String, HashMap<&'static str, Vec<String>>);

enum Event {
    Told(&'static str, String),
    Shown(Forms),
    Ended(Result<bool, Refusal>),
}

struct Caller {
    events: Sender<Event>,
    is_cancelled: Arc<AtomicBool>,
    memory: Memory,
    cluster: Option<Cluster>,
}

impl Caller {
    fn send(&self, event: Event) {
        // The caller may have stopped waiting.
        _ = self.events.send(event);
    }
}

impl Host for Caller {
    fn show(&self, json: String, report: Option<&Document>) {
        let tables = FORMATS.map(|(name, format)| {
            let tables = report.iter().flat_map(|report| report.tables());
            (name, tables.map(|table| table.render(format)).collect())
        });
        let text = report.map(|report| report.terminal(None)).unwrap_or_default();
        let html = report.map(Document::html_fragment).unwrap_or_default();
        self.send(Event::Shown((json, text, html, tables.into())));
    }

    fn tell(&self, label: &'static str, message: String) {
        self.send(Event::Told(label, message));
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    fn memory(&self) -> &Memory {
        &self.memory
    }

    fn workers(&self) -> Option<&dyn Workers> {
        self.cluster.as_ref().map(|cluster| cluster as _)
    }
}

/// Runs a command without the GIL, and says whether it converged. `tell` and `show` are called on
/// this thread.
#[pyfunction]
pub fn run(
    arguments: Vec<OsString>,
    sheets: HashMap<String, Sheet>,
    texts: HashMap<String, String>,
    cluster: Option<Py<PyAny>>,
    tell: &Bound<PyAny>,
    show: &Bound<PyAny>,
) -> PyResult<bool> {
    let (sender, events) = mpsc::channel();
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let sheets = sheets.into_iter().map(|(name, sheet)| (name, sheet.0)).collect();
    let notes = sender.clone();
    let note = move |note| _ = notes.send(Event::Told("note", note));
    let (memory, cluster) = (Memory { sheets, texts }, cluster.map(|it| Cluster::new(it, note)));
    let caller =
        Arc::new(Caller { events: sender, is_cancelled: is_cancelled.clone(), memory, cluster });
    std::thread::Builder::new().spawn(move || {
        let outcome = cli::call(arguments, caller.clone());
        caller.cluster.iter().for_each(Cluster::close);
        caller.send(Event::Ended(outcome));
    })?;

    let listener = Listener { events: Mutex::new(events), tell, show };
    listener.until_ended().inspect_err(|_| {
        is_cancelled.store(true, Ordering::Relaxed);
        listener.wind_down();
    })
}

/// Removes the files that calls have not finished writing, before the process ends.
#[pyfunction]
pub fn discard_drafts(py: Python) {
    py.detach(|| drop(tieflow::io::halt_writing()));
}

struct Listener<'a, 'py> {
    events: Mutex<Receiver<Event>>,
    tell: &'a Bound<'py, PyAny>,
    show: &'a Bound<'py, PyAny>,
}

impl Listener<'_, '_> {
    /// The next event, if one comes within a tick.
    fn next(&self) -> PyResult<Option<Event>> {
        let (py, events) = (self.show.py(), &self.events);
        py.check_signals()?;
        let receive = || events.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(TICK);
        match py.detach(receive) {
            Ok(event) => Ok(Some(event)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("tieflow panicked, which is a bug; please report it"))
            }
        }
    }

    fn until_ended(&self) -> PyResult<bool> {
        loop {
            match self.next()? {
                Some(Event::Told(label, message)) => _ = self.tell.call1((label, message))?,
                Some(Event::Shown(forms)) => _ = self.show.call1(forms)?,
                Some(Event::Ended(outcome)) => return outcome.map_err(exception),
                None => {}
            }
        }
    }

    /// Waits a little for a cancelled command. A second signal ends that, as does the command's end.
    fn wind_down(&self) {
        let start = Instant::now();
        while start.elapsed() < GRACE
            && let Ok(event) = self.next()
        {
            if let Some(Event::Shown(forms)) = event {
                _ = self.show.call1(forms);
            }
        }
    }
}

fn exception(Refusal { culprit, message, location }: Refusal) -> PyErr {
    let line = location.as_ref().and_then(|location| location.line);
    let path = location.map(|location| location.path.into_os_string());
    match culprit {
        Culprit::Argument => ArgumentError::new_err((message, path, line)),
        Culprit::Data => DataError::new_err((message, path, line)),
        Culprit::Model => ModelError::new_err((message, path, line)),
        Culprit::Workers => ClusterError::new_err(message),
    }
}
