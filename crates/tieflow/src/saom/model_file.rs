//! A model file, and errors traced back to its lines.

use std::path::{Path, PathBuf};

use tieflow_graph::{Panel, Suggestion};
use tieflow_io::Location;
use tieflow_saom::{Method, Model, Specification};

use super::load::Loader;
use super::schema::{Name, Schema};
use super::stored;
use crate::error::{Error, ModelFileError};

const METHODS: [(&str, Option<Method>); 4] = [
    ("auto", Some(Method::Auto)),
    ("conditional", Some(Method::Conditional)),
    ("unconditional", Some(Method::Unconditional)),
    ("likelihood", None),
];

/// A TOML file that names a study's data and effects.
pub struct ModelFile {
    pub(super) path: PathBuf,
    /// The file is a store, which has both the effects and the data.
    pub(super) is_store: bool,
    text: String,
    pub(super) schema: Schema,
    method: Method,
}

impl ModelFile {
    /// Reads a model file, or the model in a store of a panel, and checks its keys.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let is_store = tieflow_io::store::is_store(path);
        let text = if is_store { stored::read(path)?.1 } else { tieflow_io::read_text(path)? };
        let parsed = Schema::parse(&text).and_then(|schema| {
            let method = schema.estimation.method.as_ref().map_or(Ok(Method::Auto), |name| {
                method(name.as_ref()).map_err(|cause| (Some(name.span().start), cause))
            });
            Ok((method?, schema))
        });
        let (method, schema) =
            parsed.map_err(|(offset, cause)| locate(path, &text, offset, cause))?;
        Ok(Self { path: path.into(), is_store, text, schema, method })
    }

    /// The method of estimation.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Reads the data, whose paths are relative to the model file.
    pub fn panel(&self) -> Result<Panel, Error> {
        self.panel_in(self.path.parent().unwrap_or(Path::new("")))
    }

    /// Reads the data, taking their paths as relative to `folder`.
    pub fn panel_in(&self, folder: &Path) -> Result<Panel, Error> {
        match &self.schema.store {
            _ if self.is_store => stored::panel(self, &self.path),
            Some(store) => stored::panel(self, &folder.join(store.as_ref())),
            None => Loader { file: self, folder }.panel(),
        }
    }

    /// Each dependent variable with its effects.
    fn dependent(&self) -> impl Iterator<Item = (&Name, &[Name])> {
        let networks = self.schema.network.iter().map(|(name, table)| (name, &table.effects[..]));
        networks.chain(self.schema.behavior.iter().map(|(name, table)| (name, &table.effects[..])))
    }

    /// The effects.
    pub fn specification(&self) -> Specification {
        self.dependent().fold(Specification::default(), |specification, (name, effects)| {
            specification.effects(name.as_ref(), effects.iter().map(Name::as_ref))
        })
    }

    /// The file's effects on a panel.
    pub fn model(&self, panel: &Panel) -> Result<Model, Error> {
        Model::new(panel, &self.specification()).map_err(|error| self.trace(error))
    }

    /// Adds to an error the line of the variable or effect that it is about.
    pub fn trace(&self, error: tieflow_saom::Error) -> Error {
        let explanatory = self.schema.covariate.keys().chain(self.schema.dyadic.keys());
        let culprit = match &error {
            tieflow_saom::Error::Variable { variable, .. } => {
                let names = self.dependent().map(|(name, _)| name).chain(explanatory);
                names.filter(|name| name.as_ref() == variable).last()
            }
            tieflow_saom::Error::Effect { variable, effect, .. } => self
                .dependent()
                .find(|(name, _)| name.as_ref() == variable)
                .and_then(|(_, effects)| effects.iter().rfind(|text| text.as_ref() == effect)),
            _ => None,
        };
        self.error(culprit.map(|name| name.span().start), error)
    }

    pub(super) fn error(&self, offset: Option<usize>, cause: impl Into<ModelFileError>) -> Error {
        locate(&self.path, &self.text, offset, cause.into())
    }
}

fn method(name: &str) -> Result<Method, ModelFileError> {
    match METHODS.iter().find(|(known, _)| *known == name) {
        Some((_, method)) => method.ok_or_else(|| ModelFileError::NotImplemented(name.into())),
        None => {
            let nearest = Suggestion::nearest(name, METHODS.map(|(known, _)| known));
            Err(ModelFileError::UnknownMethod { name: name.into(), nearest })
        }
    }
}

fn locate(path: &Path, text: &str, offset: Option<usize>, cause: ModelFileError) -> Error {
    let line =
        offset.map(|offset| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count());
    Error::Model { location: Location { path: path.into(), line }, cause: Box::new(cause) }
}
