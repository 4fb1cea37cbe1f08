//! One call of a command, which releases the GIL and heeds Ctrl-C.

use std::path::PathBuf;

use pyo3::prelude::*;
use pythonize::pythonize;
use serde::Serialize;
use serde_json::{Map, Value};
use tieflow::Error;
use tieflow::commands::{Background, News, Outcome, Session, Settings, Status};

use crate::dask::Cluster;
use crate::errors::{as_keyword, exception};

/// The keywords of a call. Each command is a method.
#[pyclass(frozen, module = "tieflow._native")]
pub struct Call {
    pub settings: Map<String, Value>,
    pub out: Option<PathBuf>,
    /// A `tieflow._dask.Cluster`.
    pub cluster: Option<Py<PyAny>>,
    /// Is called with each remark, on the caller's thread.
    pub tell: Py<PyAny>,
    /// Computes the user's own statistics, on that thread too.
    pub evaluate: Option<Py<PyAny>>,
}

/// The written forms of the result if there is one, why it has not converged if it has not, and the
/// exception to raise if there is one.
pub type Ending = (Option<Py<PyAny>>, Option<String>, Option<PyErr>);

impl Call {
    pub fn run<S: Settings + Send + 'static, T: Serialize + Send + 'static>(
        &self,
        py: Python,
        command: impl FnOnce(&S, &Session) -> Result<Outcome<T>, Error> + Send + 'static,
    ) -> PyResult<Ending> {
        Ok(self.run_for_result(py, command)?.0)
    }

    /// Also gives the result itself.
    pub fn run_for_result<S: Settings + Send + 'static, T: Serialize + Send + 'static>(
        &self,
        py: Python,
        command: impl FnOnce(&S, &Session) -> Result<Outcome<T>, Error> + Send + 'static,
    ) -> PyResult<(Ending, Option<T>)> {
        let settings: S = self.settings()?;
        let (seed, threads, out) = (self.settings()?, self.settings()?, self.out.clone());
        let background = Background { seed, threads, out, spelling: as_keyword };
        let cluster = self.cluster.as_ref().map(|cluster| cluster.clone_ref(py));
        let work = move |session: &Session| {
            let cluster = cluster.map(|cluster| Cluster::new(cluster, session.listener));
            let workers = cluster.as_ref().map(|cluster| cluster as _);
            command(&settings, &Session { workers, ..session.clone() })
        };
        let ending = py.detach(|| background.run(work, |news| self.attend(news)));
        let error = ending.interruption.or(ending.error.map(exception));
        let Some(finished) = ending.finished else { return Ok(((None, None, error), None)) };
        let failure = match finished.status {
            Status::Done => None,
            Status::NotConverged(why) => why.or(Some("the result has not converged".into())),
        };
        let forms = pythonize(py, &finished.rendered)?.unbind();
        Ok(((Some(forms), failure, error), Some(finished.result)))
    }

    fn settings<S: Settings>(&self) -> PyResult<S> {
        S::from_values(&self.settings).map_err(exception)
    }

    fn attend(&self, news: News) -> PyResult<()> {
        Python::attach(|py| {
            py.check_signals()?;
            match news {
                News::Told(_, message) => self.tell.call1(py, (message,)).map(drop),
                News::Asked(question) => self
                    .evaluate
                    .as_ref()
                    .map_or(Ok(()), |function| crate::own::answer(py, function, question)),
                News::Waiting(_) => Ok(()),
            }
        })
    }
}
