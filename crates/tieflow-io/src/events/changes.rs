//! Lists of changes to ties and behaviours, each with its time.

use std::collections::HashSet;

use tieflow_graph::{Actors, Changed, Panel, Suggestion, TieValue, TimedChange};

use crate::codebook::{Codebook, Numbers};
use crate::dialect::Row;
use crate::error::{Cause, Error};
use crate::roster::Roster;
use crate::source::Source;
use crate::table::Table;
use crate::time::Clock;

/// The headers that each column may have. The first is the one that is written.
const HEADERS: [&[&str]; 5] = [
    &["time", "timestamp", "datetime", "date"],
    &["variable"],
    &["actor", "source", "from", "ego", "sender"],
    &["alter", "target", "to", "receiver"],
    &["value"],
];

/// A table with a row for each change: its time, variable, actor, alter and new value.
pub struct ChangeFile {
    table: Table,
    /// Follows [`HEADERS`].
    columns: [Option<usize>; 5],
    /// Each change's time and row, in order of time and then of the file.
    order: Vec<(f64, usize)>,
}

impl ChangeFile {
    /// `date_format` says how dates are written, such as `%d/%m/%Y`.
    pub fn read(source: impl Into<Source>, date_format: Option<&str>) -> Result<Self, Error> {
        let source = source.into();
        let table = Table::new(source.path(), source.sheet()?)?;
        let header = &table.rows[0];
        let mut columns = [None; 5];
        for (k, cell) in header.cells.iter().enumerate() {
            let is_named = |names: &&[&str]| names.iter().any(|n| n.eq_ignore_ascii_case(cell));
            if let Some(role) = HEADERS.iter().position(is_named)
                && columns[role].replace(k).is_some()
            {
                return Err(table.error(header, Cause::ChangeHeader));
            }
        }
        let [Some(time), _, Some(_), _, Some(_)] = columns else {
            return Err(table.error(header, Cause::ChangeHeader));
        };
        let cells: Vec<_> = table.rows[1..].iter().map(|row| &row.cells[time]).collect();
        let sample = &cells[..cells.len().min(super::SAMPLE_LINES)];
        let clock = Clock::of(sample, false, date_format).map_err(|c| table.error(header, c))?;
        let read = |(row, cell): (usize, &&str)| {
            Ok((clock.read(cell).map_err(|cause| table.error(&table.rows[row], cause))?, row))
        };
        let mut order: Vec<_> = (1..).zip(&cells).map(read).collect::<Result<_, Error>>()?;
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self { table, columns, order })
    }

    /// Gives the changes to a panel whose waves are at `times`, which must rise. A network or
    /// behaviour must have its first wave, and gets those that it lacks. `alters` has, for each
    /// network, the nodes that its ties lead to. Changes before the first time are left out, with a note.
    pub fn add_to(
        &self,
        panel: &mut Panel,
        times: &[f64],
        actors: &Roster,
        alters: &[&Roster],
    ) -> Result<(), Error> {
        if let Some(&(_, row)) = self.order.iter().find(|(time, _)| Some(time) > times.last()) {
            return Err(self.table.error(&self.table.rows[row], Cause::ChangeAfterEnd));
        }
        let first = self.order.partition_point(|(time, _)| Some(time) < times.first());
        self.check_earlier(&self.order[..first], panel, actors, alters)?;
        let note = format!("Changes before the first of the `times`: {first} left out.");
        panel.notes.extend((first > 0).then_some(note));
        let (mut rest, mut changes) = (&self.order[first..], Vec::new());
        for (m, span) in times.windows(2).enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|&(time, _)| time <= span[1]));
            let mut moment = panel.moment(m);
            for &(time, row) in own {
                // Rounding must not move a change into the period before.
                let (start, share) = ((m + 1) as f64, (time - span[0]) / (span[1] - span[0]));
                let (time, row) = ((start + share).max(start.next_up()), &self.table.rows[row]);
                let actor = actors.position(&self.table.path, (self.cell(row, 2), row.line))?;
                let change = TimedChange { time, actor, value: self.value(row, panel, alters)? };
                panel.replay(&mut moment, &change).map_err(|cause| self.table.error(row, cause))?;
                changes.push(change);
            }
            let networks = panel.networks.iter_mut().zip(moment.networks);
            networks.filter(|(x, _)| x.waves.len() == m + 1).for_each(|(x, w)| x.waves.push(w));
            let behaviors = panel.behaviors.iter_mut().zip(moment.behaviors);
            behaviors.filter(|(z, _)| z.waves.len() == m + 1).for_each(|(z, w)| z.waves.push(w));
        }
        panel.changes = Some(changes);
        Ok(())
    }

    /// The last change of each value before the first wave must have led to that wave. One of
    /// somebody who is not there throughout the study may have been undone unlisted.
    fn check_earlier(
        &self,
        earlier: &[(f64, usize)],
        panel: &Panel,
        actors: &Roster,
        alters: &[&Roster],
    ) -> Result<(), Error> {
        let (mut seen, comes_or_goes): (_, HashSet<_>) =
            (HashSet::new(), panel.spells.iter().map(|spell| spell.actor).collect());
        for row in earlier.iter().rev().map(|&(_, row)| &self.table.rows[row]) {
            let actor = actors.position(&self.table.path, (self.cell(row, 2), row.line));
            let (Ok(actor), Ok(value)) = (actor, self.value(row, panel, alters)) else { continue };
            let (variable, alter, differs) = match value {
                Changed::Tie { network, alter, present } => {
                    let x = &panel.networks[network];
                    let stays = match x.nodes {
                        Some(_) => panel.spells_of_nodes(&x.name).is_empty(),
                        None => !comes_or_goes.contains(&alter),
                    };
                    let differs = x.waves[0].get(actor, alter) == TieValue::Observed(!present);
                    (network, Some(alter), differs && stays)
                }
                Changed::Score { behavior, score } => {
                    let own = panel.behaviors[behavior].waves[0][actor];
                    (behavior, None, own.is_some_and(|own| own != score))
                }
            };
            if seen.insert((variable, actor, alter)) && differs && !comes_or_goes.contains(&actor) {
                return Err(self.table.error(row, Cause::ChangeBeforeStart));
            }
        }
        Ok(())
    }

    /// A column that the file lacks is blank.
    fn cell<'a>(&self, row: &'a Row, role: usize) -> &'a str {
        self.columns[role].map_or("", |column| &row.cells[column])
    }

    fn value(&self, row: &Row, panel: &Panel, alters: &[&Roster]) -> Result<Changed, Error> {
        let refuse = |cause| self.table.error(row, cause);
        let names = panel.networks.iter().map(|x| &x.name);
        let names: Vec<_> = names.chain(panel.behaviors.iter().map(|z| &z.name)).collect();
        let name = self.cell(row, 1);
        let variable = (names.iter().position(|known| *known == name))
            .or_else(|| names.iter().position(|known| known.to_lowercase() == name.to_lowercase()))
            .or((self.columns[1].is_none() && names.len() == 1).then_some(0))
            .ok_or_else(|| match self.columns[1] {
                None => self.table.error(&self.table.rows[0], Cause::ChangeHeader),
                Some(_) => {
                    let nearest = Suggestion::nearest(name, names.iter().copied());
                    refuse(Cause::ChangeVariable { name: name.into(), nearest })
                }
            })?;
        let value =
            self.columns[4].map(|k| Numbers::new(&self.table, &Codebook::default()).get(row, k));
        let value = value.transpose()?;
        let whole = value.flatten().filter(|&value| value == f64::from(value as i32));
        let alter = self.cell(row, 3);
        match (alters.get(variable), whole) {
            (Some(alters), Some(value @ (0.0 | 1.0))) => {
                let alter = alters.position(&self.table.path, (alter, row.line))?;
                Ok(Changed::Tie { network: variable, alter, present: value == 1.0 })
            }
            (None, Some(score)) if crate::cell::is_missing(alter) => {
                Ok(Changed::Score { behavior: variable - alters.len(), score: score as i32 })
            }
            _ => Err(refuse(Cause::ChangeValue)),
        }
    }
}

/// The rows of a [`ChangeFile`] with a panel's changes, whose waves are at the times 1, 2, ...
pub fn change_rows(panel: &Panel) -> Vec<Vec<String>> {
    let id = |nodes: &Actors, node: usize| nodes.ids()[node].clone();
    let row = |&TimedChange { time, actor, value }: &TimedChange| {
        let (name, alter, value) = match value {
            Changed::Tie { network, alter, present } => {
                let x = &panel.networks[network];
                (&x.name, id(x.nodes.as_ref().unwrap_or(&panel.actors), alter), present.into())
            }
            Changed::Score { behavior, score } => {
                (&panel.behaviors[behavior].name, "NA".into(), score)
            }
        };
        vec![time.to_string(), name.clone(), id(&panel.actors, actor), alter, value.to_string()]
    };
    let header = HEADERS.map(|names| names[0].to_owned()).into();
    std::iter::once(header).chain(panel.changes.iter().flatten().map(row)).collect()
}
