//! A model file, and errors traced back to its lines.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use tieflow_graph::{Panel, Suggestion};
use tieflow_io::{InMemory, Location, SienaData};
use tieflow_saom::{
    DataError, FitError, ListedEffectError, Method, ModelError, PathError, Population,
    Specification, Study,
};
use toml::Spanned;

use super::load::Loader;
use super::rsiena::SienaModel;
use super::schema::{Listing, Multilevel, Name, Schema};
use super::{categories, stored};
use crate::error::{Error, ModelFileError};

const METHODS: [(&str, Method); 5] = [
    ("auto", Method::Auto),
    ("conditional", Method::Conditional),
    ("unconditional", Method::Unconditional),
    ("likelihood", Method::Likelihood),
    ("continuous", Method::Continuous),
];

/// The path of a model that was given as tables, which has no lines to point at.
const TABLES: &str = "<model>";

type ReadGroup = Result<Panel, Error>;

/// A TOML file that names a study's data and effects.
pub struct ModelFile {
    pub(super) path: PathBuf,
    /// The file is a store, which has both the effects and the data.
    pub(super) is_store: bool,
    /// The data, if the model is that of RSiena's objects.
    siena: Option<SienaData>,
    pub(super) text: String,
    pub(super) schema: Schema,
    method: Option<Method>,
    /// Tables in memory, by the names that they have in the text.
    pub(super) sheets: HashMap<String, InMemory>,
}

impl ModelFile {
    /// Reads a model file, the model in a store of a panel, or that of RSiena's saved data, effects
    /// and algorithm; and checks its keys.
    pub fn read(path: &Path) -> Result<Self, Error> {
        if tieflow_io::file_of(path).is_file() {
            if let Some((_, study)) = tieflow_io::read_siena_study(&[path.into()])? {
                return Self::of_siena(&SienaModel::new(&study)?, study.data);
            } else if tieflow_io::read_siena_data(path)?.is_some() {
                return Err(locate(path, "", None, ModelFileError::SienaEffects));
            }
        }
        let is_store = tieflow_io::store::is_store(path);
        let text = if is_store { stored::read(path)?.1 } else { tieflow_io::read_text(path)? };
        Ok(Self { is_store, ..Self::parse(path, text)? })
    }

    /// A model file from its text. Messages call it `path`, and its files are relative to that.
    pub fn parse(path: &Path, text: impl Into<String>) -> Result<Self, Error> {
        let text = text.into();
        let parsed = Schema::parse(&text).and_then(|schema| {
            let method = schema.estimation.method.as_ref().map(|name| {
                method(name.as_ref()).map_err(|cause| (Some(name.span().start), cause.into()))
            });
            Ok((method.transpose()?, schema))
        });
        let (method, schema) =
            parsed.map_err(|(offset, cause)| locate(path, &text, offset, *cause))?;
        Ok(Self {
            path: path.into(),
            is_store: false,
            siena: None,
            text,
            schema,
            method,
            sheets: HashMap::new(),
        })
    }

    /// A model from the tables of its file. Its paths are relative to the working directory.
    pub fn from_tables(tables: &toml::Table) -> Result<Self, Error> {
        Self::parse(TABLES.as_ref(), tables.to_string())
    }

    /// The model of RSiena's objects, whose notes its results repeat.
    pub(crate) fn of_siena(model: &SienaModel, mut data: SienaData) -> Result<Self, Error> {
        data.groups.iter_mut().take(1).for_each(|panel| panel.notes.extend(model.notes.clone()));
        Ok(Self { siena: Some(data), ..Self::from_tables(&model.tables)? })
    }

    /// Lets a table in memory stand for the file of this name. One that is for a single group is
    /// called `GROUP/NAME`.
    #[must_use]
    pub fn with_sheet(mut self, name: impl Into<String>, sheet: impl Into<InMemory>) -> Self {
        self.sheets.insert(name.into(), sheet.into());
        self
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Reads the data of each group: one panel, unless the file lists `groups` or its store has them.
    pub fn groups(&self) -> Result<Vec<Panel>, Error> {
        self.each_group()?.into_iter().map(|(_, panel)| panel).collect()
    }

    /// [`groups`](Self::groups) by name, where one that cannot be read does not stop the others.
    pub fn each_group(&self) -> Result<Vec<(String, ReadGroup)>, Error> {
        let Some(groups) = &self.schema.groups else {
            let mut panels = match self.read_panels(self.folder(), 0) {
                Ok(panels) => panels.into_iter().map(|own| (own.group.clone(), Ok(own))).collect(),
                Err(error) => vec![(String::new(), Err(error))],
            };
            return self
                .unify(panels.iter_mut().flat_map(|(_, panel)| panel).collect())
                .map(|()| panels);
        };
        let folders: Vec<_> =
            groups.as_ref().iter().map(|name| self.folder().join(name.as_ref())).collect();
        let distinct: HashSet<_> =
            folders.iter().map(|folder| folder.canonicalize().unwrap_or(folder.clone())).collect();
        if folders.is_empty() || distinct.len() < folders.len() {
            return Err(self.error(Some(groups.span().start), ModelFileError::Groups));
        }
        let read = |(group, (folder, name)): (usize, (&PathBuf, &Name))| {
            let named = |panel| Panel { group: name.as_ref().clone(), ..panel };
            (name.as_ref().clone(), self.read_group(folder, group).map(named))
        };
        let mut groups: Vec<_> =
            folders.iter().zip(groups.as_ref()).enumerate().map(read).collect();
        self.unify(groups.iter_mut().flat_map(|(_, panel)| panel).collect())?;
        Ok(groups)
    }

    /// Reads the data of a model without groups, whose paths are relative to the model file.
    pub fn panel(&self) -> Result<Panel, Error> {
        self.panel_in(self.folder())
    }

    /// Reads the data of a model without groups, taking their paths as relative to `folder`.
    pub fn panel_in(&self, folder: &Path) -> Result<Panel, Error> {
        if let Some(groups) = &self.schema.groups {
            return Err(self.error(Some(groups.span().start), ModelFileError::SeveralGroups));
        }
        let mut panel = self.read_group(folder, 0)?;
        self.unify(vec![&mut panel])?;
        Ok(panel)
    }

    /// Gives words the same numbers in all groups.
    fn unify(&self, mut panels: Vec<&mut Panel>) -> Result<(), Error> {
        categories::unify(&mut panels);
        let refusal = panels.first().and_then(|panel| categories::check_order(&self.schema, panel));
        refusal.map_or(Ok(()), |(offset, cause)| Err(self.error(Some(offset), cause)))
    }

    fn read_group(&self, folder: &Path, group: usize) -> Result<Panel, Error> {
        let offset = self.schema.store.as_ref().map(|store| store.span().start);
        let only = <[Panel; 1]>::try_from(self.read_panels(folder, group)?);
        only.map(|[panel]| panel).map_err(|_| self.error(offset, ModelFileError::SeveralGroups))
    }

    /// Only a store of RSiena's has more than one.
    fn read_panels(&self, folder: &Path, group: usize) -> Result<Vec<Panel>, Error> {
        match &self.schema.store {
            _ if let Some(data) = &self.siena => stored::siena_panels(self, data.clone()),
            _ if self.is_store => stored::panels(self, &self.path),
            Some(store) => stored::panels(self, &folder.join(store.as_ref())),
            None => Ok(vec![Loader::new(self, folder, group).panel()?]),
        }
    }

    /// The effects, the rules of change, and the method.
    pub fn specification(&self) -> Result<Specification, Error> {
        let mut specification =
            self.method.into_iter().fold(Specification::new(), Specification::method);
        if let Some(name) = &self.schema.estimation.condition_on {
            if !matches!(self.method, None | Some(Method::Auto | Method::Conditional)) {
                let keys = ModelFileError::EitherKey(["method", "condition_on"]);
                return Err(self.error(Some(name.span().start), keys));
            }
            specification = specification.condition_on(name.as_ref());
        }
        for Listing { variable, function, effects } in self.schema.listings() {
            let texts = effects.iter().map(Name::as_ref);
            let longer = specification.parse(variable.as_ref(), function, texts);
            specification = longer.map_err(|error| self.trace(error))?;
        }
        Ok(self.schema.add_rules(specification))
    }

    /// What the table `[multilevel]` says.
    pub fn population(&self) -> Population {
        let Multilevel { varying, covariates, priors } = &self.schema.multilevel;
        let texts = |names: &[Name]| names.iter().map(|name| name.as_ref().clone()).collect();
        Population {
            varying: texts(varying),
            covariates: covariates
                .iter()
                .map(|(name, own)| (name.as_ref().clone(), texts(own)))
                .collect(),
            priors: priors.iter().map(|(name, &own)| (name.as_ref().clone(), own)).collect(),
        }
    }

    /// Reads the data, and joins them with the file's effects.
    pub fn study(&self) -> Result<Study, Error> {
        self.study_of(self.groups()?)
    }

    /// The file's effects on these groups.
    pub fn study_of(&self, groups: impl IntoIterator<Item = Panel>) -> Result<Study, Error> {
        let study = Study::new(groups, self.specification()?).map_err(|error| self.trace(error))?;
        self.siena.iter().try_for_each(|data| SienaModel::check_directions(data, &study))?;
        Ok(study)
    }

    /// Adds to an error the line of the variable or effect that it is about.
    pub fn trace(&self, error: impl Into<tieflow_saom::Error>) -> Error {
        let error = error.into();
        self.error(self.span_of(&error).map(|span| span.start), error)
    }

    fn span_of(&self, error: &tieflow_saom::Error) -> Option<Range<usize>> {
        use tieflow_saom::Error::{Data, Fit, Model, Path};
        match error {
            Data(error) => self.span_in_data(error),
            Fit(FitError::NotConditional)
            | Path(PathError::NotCovered { .. } | PathError::NoChanges) => {
                self.schema.estimation.method.as_ref().map(Name::span)
            }
            tieflow_saom::Error::Multilevel(error) => {
                let Multilevel { varying, covariates, priors } = &self.schema.multilevel;
                let explained = covariates.keys().chain(covariates.values().flatten());
                let mut names = varying.iter().chain(explained).chain(priors.keys());
                names.rfind(|name| *name.as_ref() == error.name).map(Name::span)
            }
            Model(ModelError::Effect(error)) => {
                let ListedEffectError { variable, function, effect, .. } = &**error;
                let mut listings = self.schema.listings();
                let own = listings
                    .find(|l| l.variable.as_ref() == variable && l.function == *function)?;
                own.effects.iter().rfind(|text| text.as_ref() == effect).map(Name::span)
            }
            _ => None,
        }
    }

    fn span_in_data(&self, error: &DataError) -> Option<Range<usize>> {
        let schema = &self.schema;
        match error {
            DataError::Group { cause, .. } => self.span_in_data(cause),
            DataError::Spell { .. } => schema.composition.as_ref().map(Spanned::span),
            DataError::Variable { variable, .. } => {
                let names = (schema.network.keys().chain(schema.behavior.keys()))
                    .chain(schema.covariate.keys().chain(schema.dyadic.keys()));
                names.rev().find(|name| name.as_ref() == variable).map(Name::span)
            }
            _ => None,
        }
    }

    pub(super) fn error(&self, offset: Option<usize>, cause: impl Into<ModelFileError>) -> Error {
        locate(&self.path, &self.text, offset, cause.into())
    }
}

fn method(name: &str) -> Result<Method, ModelFileError> {
    match METHODS.iter().find(|(known, _)| *known == name) {
        Some(&(_, method)) => Ok(method),
        None => {
            let nearest = Suggestion::nearest(name, METHODS.map(|(known, _)| known));
            Err(ModelFileError::UnknownMethod { name: name.into(), nearest })
        }
    }
}

fn locate(path: &Path, text: &str, offset: Option<usize>, cause: ModelFileError) -> Error {
    let line =
        offset.map(|offset| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count());
    let cause = match (cause, line.and_then(|line| text.lines().nth(line - 1))) {
        (ModelFileError::Syntax(why), Some(entry)) if path == TABLES => {
            ModelFileError::Syntax(format!("in `{entry}`: {why}"))
        }
        (cause, _) => cause,
    };
    let location = (path != TABLES).then(|| Location { path: path.into(), line });
    Error::Model { location, cause: Box::new(cause) }
}
