//! Bad input, with the place to mend it.

mod model_file;
mod setting;
mod siena;

use std::path::PathBuf;

use tieflow_graph::Setting;
use tieflow_io::{Cause, Location, Source};
use tieflow_saom::{RunError, TestError};

pub use model_file::ModelFileError;
pub use setting::SettingError;
pub use siena::SienaError;

/// Why a study could not be read or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read or written, or its data are at fault.
    #[error(transparent)]
    File(#[from] tieflow_io::Error),
    /// A file cannot be written under this name.
    #[error("{}: {reason}", path.display())]
    Output {
        /// The output.
        path: PathBuf,
        /// Why not.
        reason: &'static str,
    },
    /// An output would replace a file.
    #[error("{}: the file exists; {replaced_by:#} replaces it", path.display())]
    Exists {
        /// The output.
        path: PathBuf,
        /// What allows that.
        replaced_by: Setting,
    },
    /// A setting is at fault.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A model file, or a file of parameter values, is at fault.
    #[error("{}{cause}", location.as_ref().map_or(String::new(), |place| format!("{place}: ")))]
    Model {
        /// Where, unless the model was given as tables.
        location: Option<Location>,
        /// How.
        cause: Box<ModelFileError>,
    },
    /// RSiena's objects make no study.
    #[error(transparent)]
    Siena(#[from] SienaError),
    /// No starting model can be written.
    #[error(transparent)]
    Init(#[from] InitError),
    /// Events can be read, but not analysed as was asked.
    #[error("{}: {cause}", path.display())]
    Events {
        /// Their file.
        path: PathBuf,
        /// The model's error.
        cause: Box<Self>,
    },
    /// An actor-oriented study cannot be run.
    #[error(transparent)]
    Saom(Box<tieflow_saom::Error>),
    /// Contacts cannot be analysed.
    #[error(transparent)]
    Circle(#[from] tieflow_circle::Error),
    /// A growing network cannot be fitted or simulated.
    #[error(transparent)]
    Growth(#[from] tieflow_growth::Error),
    /// The DCFM cannot be fitted or simulated.
    #[error(transparent)]
    Dcfm(#[from] tieflow_dcfm::Error),
    /// A result cannot be written as JSON.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// The system gives no more threads.
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// A command in the background panicked.
    #[error("tieflow panicked, which is a bug; please report it")]
    Panic,
}

impl From<tieflow_saom::Error> for Error {
    fn from(error: tieflow_saom::Error) -> Self {
        Self::Saom(error.into())
    }
}

/// Why there is no starting model.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum InitError {
    #[error(
        "{}: the file exists; remove it, or give the model another name with {:#}",
        .0.display(),
        Setting::named("output")
    )]
    Exists(PathBuf),
    #[error("no two waves of a network were found{0}")]
    NoNetwork(String),
    #[error("{0}")]
    Unusable(String),
}

/// What an [`Error`] blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// A setting or an output, or several that do not go together.
    Argument,
    /// A file or its data.
    Data,
    /// A model, or the values of its parameters.
    Model,
    /// The workers of a cluster.
    Workers,
    /// This program, or the system that it runs on.
    Program,
}

impl Error {
    /// What is at fault.
    pub fn culprit(&self) -> Culprit {
        match self {
            Self::File(error) if matches!(error.cause, Cause::Output(_)) => Culprit::Argument,
            Self::File(_) | Self::Events { .. } => Culprit::Data,
            Self::Model { cause, .. } => match &**cause {
                ModelFileError::Data(_) => Culprit::Data,
                ModelFileError::Saom(error) => culprit_in_study(error),
                _ => Culprit::Model,
            },
            Self::Siena(_) => Culprit::Model,
            Self::Saom(error) => culprit_in_study(error),
            Self::Json(_) | Self::Threads(_) | Self::Panic => Culprit::Program,
            _ => Culprit::Argument,
        }
    }

    /// The file that is at fault, if one is.
    pub fn location(&self) -> Option<Location> {
        match self {
            Self::File(error) => Some(error.location.clone()),
            Self::Events { path, .. } => Some(Location { path: path.clone(), line: None }),
            Self::Model { location, cause } => match &**cause {
                ModelFileError::Data(error) => Some(error.location.clone()),
                _ => location.clone(),
            },
            _ => None,
        }
    }

    /// Adds the name of some events to a model's error, if that is about them.
    pub(crate) fn of_events(self, events: &Source) -> Self {
        use tieflow_dcfm::Error::{Cancelled, OutOfRange};
        match self {
            Self::Dcfm(OutOfRange { .. } | Cancelled) => self,
            Self::Circle(_) | Self::Growth(_) | Self::Dcfm(_) => {
                Self::Events { path: events.path().into(), cause: self.into() }
            }
            located => located,
        }
    }
}

fn culprit_in_study(error: &tieflow_saom::Error) -> Culprit {
    use tieflow_saom::Error::{Run, Test};
    match error {
        Run(RunError::Workers(_) | RunError::OtherOutput) => Culprit::Workers,
        Test(tieflow_saom::TestError::Question(_)) => Culprit::Argument,
        Run(RunError::Count { .. } | RunError::TooFewRuns) => Culprit::Argument,
        Test(TestError::Gof(_)) => Culprit::Argument,
        _ => Culprit::Model,
    }
}
