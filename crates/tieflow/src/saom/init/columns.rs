//! Behaviours and covariates, from the columns of tables.

use indexmap::IndexSet;
use tieflow_io::{ColumnKind, ColumnName, ColumnSummary, Frequencies, Shape, natural_order};
use toml::Value;

use super::draft::{Draft, Role, Variable};
use super::series::{common_name, families, mentions};
use super::source::Source;

/// A behaviour's scores span at most this. A longer scale is usually grouped first.
const WIDEST_SCALE: f64 = 10.0;
/// What changes, but not by an actor's choice.
const GIVEN: [&str; 9] =
    ["age", "sex", "gender", "class", "grade", "school", "year", "present", "responded"];
/// Numbers that name, so that only their equality matters.
const NOMINAL: [&str; 9] =
    ["class", "school", "group", "team", "department", "ethnicity", "race", "religion", "program"];
/// A table under such a name has a variable in each column, and not a wave.
const MIXED: [&str; 7] =
    ["attributes", "actors", "covariates", "demographics", "nodes", "variables", "vars"];

/// Adds the variables of all tables, for a panel of so many waves.
pub(super) fn add_all(draft: &mut Draft, sources: &[Source], waves: usize) {
    let tables: Vec<_> =
        sources.iter().filter(|s| matches!(s.shape, Ok(Shape::Actors { .. }))).collect();
    let all = families(tables.iter().map(|table| table.written.as_str())).concat();
    let (by_wave, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|series| series.len() == waves);
    others.concat().into_iter().for_each(|k| add(draft, tables[k], waves));
    for series in by_wave {
        add(draft, tables[series[0]], waves);
        draft.unused.extend(series[1..].iter().map(|&k| {
            format!(
                "the columns of {}: a variable's waves must be in one table, side by side or \
                 with a column `wave`",
                tables[k].written
            )
        }));
    }
}

fn add(draft: &mut Draft, source: &Source, waves: usize) {
    let Ok(Shape::Actors { actors, waves: rows_each, columns, .. }) = &source.shape else { return };
    // Under a header, a column without a name has R's or pandas' row numbers.
    let is_named = |column: &ColumnSummary| matches!(column.name, ColumnName::Name(_));
    let has_header = columns.iter().any(is_named);
    let is_variable =
        |c: &&ColumnSummary| c.kind != ColumnKind::Nominations && is_named(c) == has_header;
    let columns: Vec<_> = columns.iter().filter(is_variable).collect();
    let table = Table { source, actors: *actors, waves, is_long: *rows_each > 1 };
    let is_actors = draft.actors.as_ref() == Some(&source.written);
    for (name, series) in table.series(&columns) {
        match table.variable(&name, &series) {
            Ok(mut variable) => {
                if !is_actors {
                    variable.keys.insert(0, ("file".into(), source.written.as_str().into()));
                }
                draft.add(variable);
            }
            Err(reason) => draft.unused.push(format!("`{name}` of {}: {reason}", source.written)),
        }
    }
}

pub(super) fn reference(column: &ColumnSummary) -> Value {
    match &column.name {
        ColumnName::Name(name) => name.as_str().into(),
        ColumnName::Number(number) => (*number as i64).into(),
    }
}

pub(super) fn heading(column: &ColumnSummary) -> String {
    match &column.name {
        ColumnName::Name(name) => name.clone(),
        ColumnName::Number(number) => number.to_string(),
    }
}

/// The distinct values of all these columns that are not codes for missing, and those that are.
fn values(columns: &[&ColumnSummary]) -> (Vec<f64>, Vec<f64>) {
    let mut all = Frequencies::default();
    columns.iter().for_each(|column| all.merge(&column.frequencies));
    let missing = all.suspect_codes(true);
    all.retain(|value| !missing.contains(&value));
    (all.values(), missing)
}

/// Whether columns have about one range, as the waves of one variable would.
fn are_alike(columns: &[&ColumnSummary]) -> bool {
    let ends = |columns: &[&ColumnSummary]| {
        let (values, _) = values(columns);
        Some([*values.first()?, *values.last()?])
    };
    ends(columns).is_some_and(|[lowest, highest]| {
        let slack = (highest - lowest) / 2.0;
        let is_near = |[low, high]: [f64; 2]| low - lowest <= slack && highest - high <= slack;
        columns.iter().all(|&column| ends(&[column]).is_some_and(is_near))
    })
}

struct Table<'a> {
    source: &'a Source,
    actors: usize,
    waves: usize,
    /// It has a row for each actor and wave.
    is_long: bool,
}

impl Table<'_> {
    /// The columns of each variable, with a name for it.
    fn series<'c>(&self, columns: &[&'c ColumnSummary]) -> Vec<(String, Vec<&'c ColumnSummary>)> {
        let headings: Vec<_> = columns.iter().map(|column| heading(column)).collect();
        let file = common_name(&[&self.source.label]);
        let mut found = Vec::new();
        for indices in families(headings.iter().map(String::as_str)).concat() {
            let series: Vec<_> = indices.iter().map(|&k| columns[k]).collect();
            let names: Vec<_> = indices.iter().map(|&k| headings[k].as_str()).collect();
            // Headings such as `1`, `V1` or `wave 1` leave it to the file to say what they are.
            let name = common_name(&names);
            let is_bare = matches!(series[0].name, ColumnName::Number(_))
                || series.len() > 1 && name.chars().count() < 2;
            let may_be_mixed = is_bare && !name.is_empty() || names[0].parse::<usize>().is_ok();
            // Beside other variables, even a letter says more than the file's name.
            let has_letter = series.len() < columns.len() && name.starts_with(char::is_alphabetic);
            let are_waves = !self.is_long
                && (self.waves - 1..=self.waves).contains(&series.len())
                && (!may_be_mixed
                    || are_alike(&series) && (has_letter || !mentions(&file, &MIXED)));
            if are_waves || series.len() == 1 {
                found.push((if is_bare && !has_letter { file.clone() } else { name }, series));
                continue;
            }
            found.extend(series.into_iter().zip(names).map(|(column, name)| {
                let name = common_name(&[name]);
                (if is_bare { format!("{file}_{name}") } else { name }, vec![column])
            }));
        }
        found
    }

    fn variable(&self, name: &str, columns: &[&ColumnSummary]) -> Result<Variable, &'static str> {
        let (values, missing) = values(columns);
        let count = if self.is_long && columns[0].changes { self.waves } else { columns.len() };
        let role = self.role(name, columns, &values, count == self.waves)?;
        let references: Vec<_> = columns.iter().map(|column| reference(column)).collect();
        let refusals: IndexSet<_> =
            columns.iter().flat_map(|own| &own.refusals).map(String::as_str).collect();
        let variable = Variable::new(name, role)
            .with("columns", references)
            .with_missing(&missing, refusals.into_iter().collect());
        Ok(match (role, &values[..]) {
            (Role::Behavior { .. }, [lowest, .., highest]) => variable.doubting(format!(
                "Its scores run from {lowest} to {highest}; list any that means no answer under \
                 `missing`. If the model is not to explain it, make it a covariate."
            )),
            _ if count > 1 && count < self.waves => variable
                .doubting(format!("Its {count} columns are taken as those of waves 1 to {count}.")),
            _ => variable,
        })
    }

    fn role(
        &self,
        name: &str,
        columns: &[&ColumnSummary],
        values: &[f64],
        has_every_wave: bool,
    ) -> Result<Role, &'static str> {
        let is_whole = columns.iter().all(|column| matches!(column.kind, ColumnKind::Whole { .. }));
        let is_scale = is_whole
            && values[..]
                .last()
                .zip(values.first())
                .is_some_and(|(highest, lowest)| highest - lowest <= WIDEST_SCALE);
        // One of several columns without a name may be anything, so it gets no effect.
        let is_named = name == common_name(&[&self.source.label])
            || matches!(columns[0].name, ColumnName::Name(_));
        let words: IndexSet<_> =
            columns.iter().flat_map(|own| &own.words).map(String::as_str).collect();
        let words = Vec::from_iter(words);
        Ok(match columns[0].kind {
            ColumnKind::Empty if columns.len() == 1 => Err("it is empty")?,
            ColumnKind::Words { distinct } if 2 * distinct > self.actors => {
                Err("most actors have a word of their own")?
            }
            ColumnKind::Words { .. }
                if has_every_wave && !mentions(name, &GIVEN) && natural_order(&words).is_some() =>
            {
                Role::Behavior { is_binary: words.len() == 2 }
            }
            ColumnKind::Words { .. } => Role::Covariate(Some("sameX")),
            _ if values.len() < 2 => Err("it does not vary")?,
            _ if has_every_wave && is_scale && !mentions(name, &GIVEN) => {
                Role::Behavior { is_binary: values.len() == 2 }
            }
            _ if !is_named || columns.len() > 1 && !has_every_wave => Role::Covariate(None),
            _ if values.len() == 2 || is_whole && mentions(name, &NOMINAL) => {
                Role::Covariate(Some("sameX"))
            }
            _ => Role::Covariate(Some("simX")),
        })
    }
}
