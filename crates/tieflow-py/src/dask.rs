//! Both ends of a Dask cluster: the [`Workers`] that a command sees, and what a worker runs.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyType;
use tieflow::commands::{Listener, Remark};
use tieflow::saom::RunError;
use tieflow::saom::jobs::{self, Job, ResultSink, Workers};
use tieflow::saom::message::{pack, unpack};

use crate::errors::ClusterError;

/// How often a waiting thread checks for cancellation.
pub const TICK: Duration = Duration::from_millis(50);

/// A study and the future that has it on the workers.
type Shared = (Arc<jobs::Inputs>, Arc<Py<PyAny>>);

/// A `tieflow._dask.Cluster`.
pub struct Cluster<'a> {
    object: Py<PyAny>,
    /// The last one, which all the batches of a fit use.
    shared: Mutex<Option<Shared>>,
    listener: &'a dyn Listener,
}

/// What `Cluster.wait` has to report.
#[derive(FromPyObject)]
enum News {
    JobOutput(usize, Vec<u8>),
    Note(String),
}

/// Calls Python from the command's thread.
fn python<T>(call: impl FnOnce(Python) -> PyResult<T>) -> Result<T, RunError> {
    Python::attach(|py| {
        call(py).map_err(|error| RunError::Workers(format!("on the cluster: {error}").into()))
    })
}

impl<'a> Cluster<'a> {
    /// The listener is told why the jobs are waiting.
    pub fn new(object: Py<PyAny>, listener: &'a dyn Listener) -> Self {
        Self { object, shared: Mutex::default(), listener }
    }

    fn share(&self, study: &Arc<jobs::Inputs>) -> Result<Arc<Py<PyAny>>, RunError> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, future)) = shared.as_ref().filter(|(last, _)| Arc::ptr_eq(last, study)) {
            return Ok(future.clone());
        }
        let message = pack(&**study)?;
        let future = python(|py| self.object.call_method1(py, "share", (message,)))?;
        Ok(shared.insert((study.clone(), future.into())).1.clone())
    }

    fn collect(&self, mut jobs: usize, sink: &dyn ResultSink) -> Result<(), RunError> {
        while jobs > 0 {
            if sink.is_cancelled() {
                return Err(RunError::Cancelled);
            }
            let wait = |py: Python| {
                let done = self.object.bind(py).call_method1("wait", (TICK.as_secs_f64(),))?;
                done.extract::<Option<News>>()
            };
            match python(wait)? {
                Some(News::JobOutput(job, output)) => {
                    sink.deliver(job, unpack(&output)?);
                    jobs -= 1;
                }
                Some(News::Note(note)) => self.listener.tell(Remark::Note, note),
                None => {}
            }
        }
        Ok(())
    }
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        // If the scheduler is out of reach, it has dropped this client's tasks anyway.
        _ = python(|py| self.object.call_method0(py, "close"));
    }
}

impl Workers for Cluster<'_> {
    fn width(&self) -> Result<usize, RunError> {
        python(|py| self.object.bind(py).call_method0("width")?.extract())
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        let messages = jobs.iter().map(|job| Ok((self.share(&job.inputs)?, pack(&job.task)?)));
        let messages = messages.collect::<Result<Vec<_>, RunError>>()?;
        let messages: Vec<_> = messages.iter().map(|(study, task)| (&**study, &task[..])).collect();
        python(|py| self.object.call_method1(py, "submit", (messages,)))?;
        self.collect(jobs.len(), sink)
    }
}

/// Data and effects on a worker, which builds their model once.
#[pyclass(frozen, module = "tieflow._native")]
pub struct Study(jobs::Inputs);

fn failed(error: impl ToString) -> PyErr {
    ClusterError::new_err(error.to_string())
}

#[pymethods]
impl Study {
    #[new]
    fn new(py: Python, message: &[u8]) -> PyResult<Self> {
        py.detach(|| unpack(message)).map(Self).map_err(failed)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>(), (py.detach(|| pack(&self.0)).map_err(failed)?,)))
    }

    /// Does a task on one thread, which is what Dask has set aside for it.
    fn perform(&self, py: Python, task: &[u8]) -> PyResult<Vec<u8>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(failed)?;
        let perform = || Ok::<_, RunError>(pack(&self.0.perform(&unpack(task)?, &())?)?);
        py.detach(|| pool.install(perform)).map_err(failed)
    }
}
