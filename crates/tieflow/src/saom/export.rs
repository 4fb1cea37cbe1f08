//! A study as the text of a model file, and as CSV files beside it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tieflow_graph::{Actors, Covariate, Panel, Spell, Wave, coded_ties};
use tieflow_io::{Frequencies, Replace, Staging, change_rows, write_csv};
use tieflow_saom::{Method, ModelRecord};
use toml::{Table, Value};

use super::categories::is_reversed;
use super::load::{is_isolate, is_one_way, leaves_response_open, lone_symmetric_wave, unmark};
use super::model_file::ModelFile;
use crate::error::{Error, ModelFileError};

/// So many missing pairs of a wave are listed, however few its ties.
const LISTED_MISSING: usize = 20_000;

/// The rows of a CSV file.
pub(crate) type Rows = Vec<Vec<String>>;

fn set(model: &mut Table, path: &[&str], value: impl Into<Value>) {
    if let [key] = path {
        model.insert((*key).into(), value.into());
    } else if let Value::Table(inner) = model.entry(path[0]).or_insert_with(|| Table::new().into())
    {
        set(inner, &path[1..], value);
    }
}

/// The effects, the rules and the method, without the paths of the data.
pub(crate) fn effects(file: &ModelFile, panel: &Panel) -> Result<Table, Error> {
    let record = ModelRecord::new(panel, &file.specification()?, Method::Auto);
    Table::try_from(record)
        .map_err(|error| file.error(None, ModelFileError::Syntax(error.to_string())))
}

/// Writes a panel with the effects of `file` as a new model file, with CSV files beside it, and
/// returns all their paths. No file is replaced.
pub fn write_study(file: &ModelFile, panel: &Panel, path: &Path) -> Result<Vec<PathBuf>, Error> {
    let staging = Staging::default();
    let paths = stage_study(&staging, file, panel, path, |_| Ok(Replace::Nothing))?;
    staging.commit()?;
    Ok(paths)
}

/// Stages the files of [`write_study`]. `replace` says what each may replace.
pub(crate) fn stage_study(
    staging: &Staging,
    file: &ModelFile,
    panel: &Panel,
    path: &Path,
    replace: impl Fn(&Path) -> Result<Replace, Error>,
) -> Result<Vec<PathBuf>, Error> {
    let (model, tables) =
        as_tables(file, panel, effects(file, panel)?, path, std::slice::from_ref(panel));
    stage(staging, (path, model), tables, replace)
}

/// The same for any number of groups, each of which gets a folder beside the model file. No file
/// is replaced.
pub(crate) fn stage_groups(
    staging: &Staging,
    file: &ModelFile,
    panels: &[Panel],
    path: &Path,
) -> Result<Vec<PathBuf>, Error> {
    let replace = |_: &Path| Ok(Replace::Nothing);
    if let [only] = panels {
        return stage_study(staging, file, only, path, replace);
    }
    let (mut model, mut tables) = (Table::new(), Vec::new());
    let folders = folders(path, panels);
    for (panel, folder) in panels.iter().zip(&folders) {
        let inside = path.with_file_name(folder).join(path.file_name().unwrap_or_default());
        let (own, files) = as_tables(file, panel, effects(file, panel)?, &inside, panels);
        tables.extend(files);
        if !merge(&mut model, own) {
            let reason =
                "the groups differ in their waves or columns, which one model file cannot describe";
            return Err(Error::Output { path: path.into(), reason });
        }
    }
    set(&mut model, &["groups"], folders);
    stage(staging, (path, model), tables, replace)
}

/// The model file's name with the last part of each group's, or with its number if two are alike.
fn folders(path: &Path, panels: &[Panel]) -> Vec<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let plain = |panel: &Panel| {
        let last = Path::new(&panel.group).file_name().unwrap_or_default().to_string_lossy();
        last.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-")
    };
    let names: Vec<_> = panels.iter().map(plain).collect();
    let distinct: HashSet<_> = names.iter().map(|name| name.to_lowercase()).collect();
    let name = |(k, name): (usize, &String)| match distinct.len() == names.len() && !name.is_empty()
    {
        true => format!("{stem}-{name}"),
        false => format!("{stem}-group-{k}"),
    };
    (1..).zip(&names).map(name).collect()
}

/// Adds a group's keys to those of the groups before, unless they disagree. What any group vouches
/// for holds for all.
fn merge(model: &mut Table, own: Table) -> bool {
    own.into_iter().all(|(key, value)| match (model.get_mut(&key), value) {
        (Some(Value::Table(earlier)), Value::Table(inner)) => merge(earlier, inner),
        (Some(Value::Array(earlier)), Value::Array(more)) if key == "valid" => {
            let new: Vec<_> = more.into_iter().filter(|own| !earlier.contains(own)).collect();
            earlier.extend(new);
            true
        }
        (Some(earlier), value) => *earlier == value,
        (None, value) => model.insert(key, value).is_none(),
    })
}

fn stage(
    staging: &Staging,
    (path, model): (&Path, Table),
    tables: Vec<(PathBuf, Rows)>,
    replace: impl Fn(&Path) -> Result<Replace, Error>,
) -> Result<Vec<PathBuf>, Error> {
    staging.write_bytes(path, replace(path)?, model.to_string())?;
    for (path, rows) in &tables {
        staging.write(path, replace(path)?, |draft| write_csv(draft, rows))?;
    }
    Ok(std::iter::once(path.into()).chain(tables.into_iter().map(|table| table.0)).collect())
}

/// The tables of a model file for `path`, and the data files that it names. The panel is one of
/// these groups, whose files all get the same columns.
fn as_tables(
    file: &ModelFile,
    panel: &Panel,
    model: Table,
    path: &Path,
    groups: &[Panel],
) -> (Table, Vec<(PathBuf, Rows)>) {
    let mut export = Export { panel, groups, path, model, files: Vec::new() };
    let mut actors = id_column(&panel.actors);
    export.add_pairs(&mut actors);
    export.vouch_for_ties();
    for z in panel.real_behaviors() {
        let waves = z.waves.iter().map(|wave| wave.iter().copied().map(cell).collect());
        export.set(&["behavior", &z.name, "columns"], add_columns(&mut actors, &z.name, waves));
        export.add_imputed(&mut actors, "behavior", &z.name);
        let scores = z.waves.iter().flatten().flatten().copied();
        export.set_valid("behavior", &z.name, likely_codes(scores, true));
    }
    export.add_covariates(&mut actors, None);
    export.add_spells(&mut actors, |own| &own.spells, &["composition"]);
    let actors = export.add_file("actors".into(), actors);
    export.set(&["actors"], actors);
    if panel.changes.is_some() {
        export.add_changes(file);
    }
    (export.model, export.files)
}

fn likely_codes(values: impl Iterator<Item = f64>, are_measurements: bool) -> Vec<f64> {
    values.collect::<Frequencies>().suspect_codes(are_measurements)
}

fn cell(value: Option<f64>) -> String {
    value.map_or("NA".into(), |value| value.to_string())
}

fn id_column(nodes: &Actors) -> Rows {
    std::iter::once("id")
        .chain(nodes.ids().iter().map(String::as_str))
        .map(|id| vec![id.into()])
        .collect()
}

/// Adds numbered columns to a table, and returns their headers.
fn add_columns(
    table: &mut Rows,
    stem: &str,
    columns: impl Iterator<Item = Vec<String>>,
) -> Vec<String> {
    let add = |(m, cells): (usize, Vec<String>)| {
        let header = format!("{stem}_{m}");
        let cells = std::iter::once(header.clone()).chain(cells);
        table.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        header
    };
    (1..).zip(columns).map(add).collect()
}

struct Export<'a> {
    panel: &'a Panel,
    groups: &'a [Panel],
    path: &'a Path,
    model: Table,
    files: Vec<(PathBuf, Rows)>,
}

impl Export<'_> {
    fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        set(&mut self.model, path, value);
    }

    /// Vouches for values that a reader would doubt.
    fn set_valid(&mut self, kind: &str, name: &str, values: Vec<impl Into<Value>>) {
        if !values.is_empty() {
            self.set(&[kind, name, "valid"], values);
        }
    }

    /// Adds a file, and returns its name.
    fn add_file(&mut self, part: String, rows: Rows) -> String {
        let name =
            format!("{}-{part}.csv", self.path.file_stem().unwrap_or_default().to_string_lossy());
        self.files.push((self.path.with_file_name(&name), rows));
        name
    }

    fn add_list(
        &mut self,
        part: String,
        ends: [Option<&Actors>; 2],
        pairs: impl Iterator<Item = (usize, usize, Option<f64>)>,
    ) -> String {
        let [sources, targets] = ends.map(|nodes| nodes.unwrap_or(&self.panel.actors).ids());
        let rows =
            pairs.map(|(i, j, value)| vec![sources[i].clone(), targets[j].clone(), cell(value)]);
        let header = ["source", "target", "value"].map(Into::into).into();
        self.add_file(part, std::iter::once(header).chain(rows).collect())
    }

    /// If a network has more missing pairs than ties, and not just a few, adds columns that say who responded, and
    /// returns its waves without the pairs of the others.
    fn add_responses(&mut self, actors: &mut Rows, network: usize) -> Option<Vec<Wave>> {
        let mut all = self.groups.iter().flat_map(|group| &group.networks[network].waves);
        all.find(|wave| wave.missing().tie_count() > LISTED_MISSING.max(wave.ties().tie_count()))?;
        let x = &self.panel.networks[network];
        let undirected =
            self.model.get("network").and_then(|all| all.get(&x.name)?.get("tie_rule"));
        let (silent, waves): (Vec<_>, _) =
            x.waves.iter().map(|wave| unmark(wave, undirected.is_some())).unzip();
        let column = |silent: &Vec<usize>| {
            let responded = |actor| u8::from(silent.binary_search(&actor).is_err()).to_string();
            (0..self.panel.actors.len()).map(responded).collect()
        };
        let name = format!("{}_responded", x.name);
        let columns = add_columns(actors, &name, silent.iter().map(column));
        self.set(&["network", &x.name, "responded"], columns);
        Some(waves)
    }

    /// Adds the networks and the dyadic covariates.
    fn add_pairs(&mut self, actors: &mut Rows) {
        let panel = self.panel;
        for (k, x) in (1..).zip(&panel.networks) {
            let answered = self.add_responses(actors, k - 1);
            let waves = (1..).zip(answered.as_ref().unwrap_or(&x.waves)).map(|(m, wave)| {
                let pairs = coded_ties(wave).map(|(i, j, code)| (i, j, code.map(f64::from)));
                self.add_list(format!("network{k}-wave{m}"), [None, x.nodes.as_ref()], pairs)
            });
            let waves: Vec<_> = waves.collect();
            self.set(&["network", &x.name, "waves"], waves);
            if let Some(mut table) = x.nodes.as_ref().map(id_column) {
                self.add_covariates(&mut table, Some(&x.name));
                self.add_spells(
                    &mut table,
                    |own| own.spells_of_nodes(&x.name),
                    &["network", &x.name],
                );
                let nodes = self.add_file(format!("network{k}-nodes"), table);
                self.set(&["network", &x.name, "two_mode"], true);
                self.set(&["network", &x.name, "nodes"], nodes);
            }
        }
        for (k, w) in (1..).zip(&panel.dyadic) {
            let network = panel.networks.iter().find(|x| Some(&x.name) == w.second_mode.as_ref());
            let periods = (1..).zip(&w.periods).map(|(m, matrix)| {
                let pairs = matrix.listed().map(|((i, j), v)| (i, j, (!v.is_nan()).then_some(v)));
                let nodes = network.and_then(|x| x.nodes.as_ref());
                self.add_list(
                    format!("dyadic{k}-wave{m}"),
                    [nodes.filter(|_| w.among_nodes), nodes],
                    pairs,
                )
            });
            let periods: Vec<_> = periods.collect();
            self.set(&["dyadic", &w.name, "waves"], periods);
            self.set_valid("dyadic", &w.name, likely_codes(w.listed_values(), false));
            if let Some(network) = network {
                let key = if w.among_nodes { "among_nodes" } else { "second_mode" };
                self.set(&["dyadic", &w.name, key], network.name.as_str());
            }
        }
    }

    /// Answers what the loader would ask of the lists of ties.
    fn vouch_for_ties(&mut self) {
        let panel = self.panel;
        for x in &panel.networks {
            if !leaves_response_open(panel, x) {
                self.set(&["network", &x.name, "non_respondents"], Vec::<Value>::new());
            }
            if x.waves.iter().any(|wave| wave.ties().tie_count() == 0) {
                self.set(&["network", &x.name, "empty_waves"], true);
            }
            if is_one_way(x) || lone_symmetric_wave(x).is_some() {
                self.set(&["network", &x.name, "directed"], true);
            }
        }
        if (0..panel.actors.len()).any(|actor| is_isolate(panel, actor)) {
            self.set(&["isolates"], true);
        }
    }

    /// Adds the covariates of one set of nodes to its table.
    fn add_covariates(&mut self, table: &mut Rows, second_mode: Option<&str>) {
        let is_of_nodes = |v: &&Covariate| v.second_mode.as_deref() == second_mode;
        for v in self.panel.covariates.iter().filter(is_of_nodes) {
            let word = |value: Option<f64>| v.categories.get(value? as usize).cloned();
            let text = |&value: &Option<f64>| word(value).unwrap_or_else(|| cell(value));
            let periods = v.periods.iter().map(|values| values.iter().map(text).collect());
            self.set(&["covariate", &v.name, "columns"], add_columns(table, &v.name, periods));
            self.add_imputed(table, "covariate", &v.name);
            if v.categories.is_empty() {
                let values = v.periods.iter().flatten().flatten().copied();
                self.set_valid("covariate", &v.name, likely_codes(values, true));
            }
            self.set_valid("covariate", &v.name, v.categories.clone());
            if is_reversed(v) {
                let codes: Table =
                    v.categories.iter().cloned().zip((0..).map(Value::from)).collect();
                self.set(&["covariate", &v.name, "codes"], codes);
            }
            if let Some(network) = second_mode {
                self.set(&["covariate", &v.name, "second_mode"], network);
            }
        }
    }

    fn add_changes(&mut self, file: &ModelFile) {
        let panel = self.panel;
        let waves = panel.networks.iter().map(|x| x.waves.len());
        let waves = waves.chain(panel.behaviors.iter().map(|z| z.waves.len())).max().unwrap_or(0);
        let name = self.add_file("changes".into(), change_rows(panel));
        self.set(&["changes", "file"], name);
        self.set(&["changes", "times"], (1..=waves as i64).collect::<Vec<_>>());
        // The file's own method was chosen for waves alone.
        if file.schema.changes.is_none() {
            self.set(&["estimation", "method"], "continuous");
        }
    }

    fn add_imputed(&mut self, table: &mut Rows, kind: &str, name: &str) {
        if let Some(values) = self.panel.imputed_for(name) {
            let columns = values.iter().map(|own| own.iter().copied().map(cell).collect());
            let headers = add_columns(table, &format!("{name}_imputed"), columns);
            self.set(&[kind, name, "imputed"], headers);
        }
    }

    /// Adds the spells of a table's actors or nodes, and names their columns under `place`.
    fn add_spells(&mut self, table: &mut Rows, of: impl Fn(&Panel) -> &[Spell], place: &[&str]) {
        let mut spells = vec![Vec::new(); table.len() - 1];
        of(self.panel).iter().for_each(|spell| spells[spell.actor].push([spell.from, spell.to]));
        let most_of_one = |panel| {
            let mut actors: Vec<_> = of(panel).iter().map(|spell| spell.actor).collect();
            actors.sort_unstable();
            actors.chunk_by(|a, b| a == b).map(<[_]>::len).max()
        };
        let most = self.groups.iter().filter_map(most_of_one).max().unwrap_or(0);
        for (end, key) in ["joins", "leaves"].into_iter().enumerate().filter(|_| most > 0) {
            let column =
                |k| spells.iter().map(|own| cell(own.get(k).map(|s: &[f64; 2]| s[end]))).collect();
            let headers = add_columns(table, &format!("composition_{key}"), (0..most).map(column));
            self.set(&[place, &[key]].concat(), headers);
        }
    }
}
