//! Pajek's `.net` and `.paj` files.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexSet;

use super::{Fault, Part, unreadable, words};
use crate::cell::{is_missing, number};
use crate::column::{Column, Value};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::sheet::graph::{Graph, check_node_count};
use crate::{limits, size};

fn damaged(why: impl ToString) -> Cause {
    unreadable("Pajek file", why)
}

/// The lines that are neither blank nor comments, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

fn keyword(line: &str) -> Option<String> {
    Some(line.strip_prefix('*')?.split_whitespace().next()?.to_lowercase())
}

pub(super) fn recognises(text: &str) -> bool {
    let first = lines(text).next().and_then(|(_, line)| keyword(line));
    first.is_some_and(|first| ["network", "vertices"].iter().chain(&OTHER).any(|own| *own == first))
}

/// The parts of a project that are no networks.
const OTHER: [&str; 5] = ["partition", "vector", "permutation", "cluster", "hierarchy"];
/// The parameters that say how to draw a tie. Any other is an attribute, as NetworkX writes them.
const DRAWING: [&str; 19] = [
    "w", "c", "p", "s", "a", "ap", "lp", "lr", "lphi", "lc", "la", "fos", "font", "h1", "h2", "a1",
    "a2", "k1", "k2",
];

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Vertices,
    /// One tie to a line.
    Pairs {
        directed: bool,
    },
    /// A vertex, and then all its neighbours.
    Lists {
        directed: bool,
    },
    /// With the number of cells so far.
    Matrix(usize),
    /// A partition, a vector or the like, which runs until the next network.
    Other,
}

struct Tie {
    line: usize,
    ends: [usize; 2],
    value: Box<str>,
    /// Each with the place of its name.
    attributes: Vec<(usize, Box<str>)>,
    directed: bool,
}

#[derive(Default)]
struct Network {
    name: String,
    count: usize,
    /// The vertices of the first mode, if there are two.
    first_mode: Option<usize>,
    labels: Vec<(usize, String)>,
    /// The names of the ties' attributes.
    attributes: IndexSet<String>,
    /// Each with its number and its name.
    relations: Vec<(String, String, Vec<Tie>)>,
    /// The place of the one that is being read.
    relation: usize,
}

/// Each relation of each network.
pub(super) fn parts(text: &str) -> Result<Vec<Part>, Fault> {
    let (mut networks, mut section) = (Vec::<Network>::new(), Section::Vertices);
    for (number, line) in lines(text) {
        let keyword = keyword(line);
        let is_other = keyword.as_deref().is_some_and(|keyword| OTHER.contains(&keyword));
        if is_other {
            networks.last().map_or(Ok(()), |last| last.check_end(section))?;
            section = Section::Other;
        }
        if keyword.as_deref() == Some("network") || networks.is_empty() && section != Section::Other
        {
            networks.last().map_or(Ok(()), |last| last.check_end(section))?;
            networks.push(Network::default());
            size::check(networks.len(), limits::PARTS, "networks")?;
            section = Section::Vertices;
        }
        let Some(network) = networks.last_mut().filter(|_| section != Section::Other) else {
            continue;
        };
        let next = match keyword {
            Some(keyword) => {
                network.check_end(section).and_then(|()| network.start(&keyword, line))
            }
            None => network.add(section, number, line),
        };
        section = next.map_err(|cause| Fault(number, cause))?;
    }
    networks.last().map_or(Ok(()), |last| last.check_end(section))?;
    let several = networks.len() > 1;
    let parts = (1..).zip(networks).flat_map(|(k, network)| network.parts(several.then_some(k)));
    Ok(parts.collect())
}

impl Network {
    /// Reads a line that starts with `*`.
    fn start(&mut self, keyword: &str, line: &str) -> Result<Section, Cause> {
        let rest = line.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim());
        let section = match keyword {
            "network" => {
                self.name = rest.trim_matches('"').into();
                return Ok(Section::Vertices);
            }
            "vertices" => {
                let counts: Result<Vec<usize>, _> =
                    rest.split_whitespace().map(str::parse).collect();
                (self.count, self.first_mode) = match counts.as_deref() {
                    _ if self.count > 0 => return Err(damaged("`*Vertices` stands twice")),
                    Ok(&[count]) => (check_node_count(count)?, None),
                    Ok(&[count, first]) if first <= count => {
                        (check_node_count(count)?, Some(first))
                    }
                    _ => return Err(damaged("`*Vertices` needs their number")),
                };
                return Ok(Section::Vertices);
            }
            "arcs" | "edges" => Section::Pairs { directed: keyword == "arcs" },
            "arcslist" | "edgeslist" => Section::Lists { directed: keyword == "arcslist" },
            "matrix" => Section::Matrix(0),
            _ => return Err(damaged(format!("there is no section `*{keyword}`"))),
        };
        let mut words = words(rest.strip_prefix(':').unwrap_or_default(), char::is_whitespace);
        self.turn_to(words.next().unwrap_or("1"), words.next())?;
        Ok(section)
    }

    fn turn_to(&mut self, relation: &str, name: Option<&str>) -> Result<(), Cause> {
        let known = self.relations.iter().position(|(number, ..)| number == relation);
        self.relation = known.unwrap_or(self.relations.len());
        if known.is_none() {
            self.relations.push((relation.into(), name.unwrap_or(relation).into(), Vec::new()));
        }
        size::check(self.relations.len(), limits::PARTS, "relations")
    }

    /// The rows and columns of a matrix, and the vertex of its first column.
    fn shape(&self) -> (usize, usize, usize) {
        let offset = self.first_mode.unwrap_or(0);
        (self.first_mode.unwrap_or(self.count), self.count - offset, offset)
    }

    fn check_end(&self, section: Section) -> Result<(), Cause> {
        let (rows, columns, _) = self.shape();
        match section {
            Section::Matrix(cells) if cells != rows * columns => {
                Err(damaged(format!("its matrix has {cells} cells, and not {rows} by {columns}")))
            }
            _ => Ok(()),
        }
    }

    fn vertex(&self, word: Option<&str>) -> Result<usize, Cause> {
        let word = word.ok_or_else(|| damaged("a tie needs two vertices"))?;
        let vertex = word.parse().ok().filter(|vertex| (1..=self.count).contains(vertex));
        let unknown = || damaged(format!("`{word}` is not a vertex from 1 to {}", self.count));
        vertex.map(|vertex| vertex - 1).ok_or_else(unknown)
    }

    fn tie(
        &mut self,
        line: usize,
        ends: [usize; 2],
        value: &str,
        directed: bool,
    ) -> Result<&mut Tie, Cause> {
        let (.., ties) = &mut self.relations[self.relation];
        size::check(ties.len() + 1, limits::ROWS, "ties")?;
        Ok(ties.push_mut(Tie { line, ends, value: value.into(), attributes: Vec::new(), directed }))
    }

    /// The names and values that follow a tie's own value.
    fn attributes<'a>(
        &mut self,
        mut words: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<(usize, Box<str>)>, Cause> {
        let mut found = Vec::new();
        while let Some(name) = words.next() {
            let value = words.next().ok_or_else(|| damaged(format!("`{name}` has no value")))?;
            if !DRAWING.contains(&&*name.to_lowercase()) {
                let name = if name == "l" { "label" } else { name };
                found.push((self.attributes.insert_full(name.into()).0, value.into()));
            }
        }
        size::check(self.attributes.len(), limits::PARTS, "attributes").map(|()| found)
    }

    /// Reads a line of a section.
    fn add(&mut self, section: Section, line: usize, text: &str) -> Result<Section, Cause> {
        let mut unquoted = text.split('"').step_by(2).flat_map(str::split_whitespace);
        if unquoted.any(|word| word.starts_with('[')) {
            return Err(Cause::PajekIntervals);
        }
        let mut words = words(text, char::is_whitespace).peekable();
        match section {
            Section::Vertices => {
                let vertex = self.vertex(words.next())?;
                self.labels.extend(words.next().map(|label| (vertex, label.into())));
            }
            Section::Pairs { directed } => {
                let own = self.relation;
                if let Some(relation) = words.next_if(|word| word.ends_with(':')) {
                    self.turn_to(relation.trim_end_matches(':'), None)?;
                }
                let ends = [self.vertex(words.next())?, self.vertex(words.next())?];
                let value = words.next_if(|word| number(word).is_some() || is_missing(word));
                let attributes = self.attributes(words)?;
                self.tie(line, ends, value.unwrap_or("1"), directed)?.attributes = attributes;
                self.relation = own;
            }
            Section::Lists { directed } => {
                let source = self.vertex(words.next())?;
                for word in words {
                    self.tie(line, [source, self.vertex(Some(word))?], "1", directed)?;
                }
            }
            Section::Matrix(mut cell) => {
                let (_, columns, offset) = self.shape();
                for word in words {
                    if number(word) != Some(0.0) && columns > 0 {
                        self.tie(line, [cell / columns, offset + cell % columns], word, true)?;
                    }
                    cell += 1;
                }
                return Ok(Section::Matrix(cell));
            }
            Section::Other => {}
        }
        Ok(section)
    }

    /// `place` is its number in a file of several networks.
    fn parts(mut self, place: Option<usize>) -> Vec<Part> {
        let mut relations = std::mem::take(&mut self.relations);
        // A section that only names a relation, or has no ties, is no network of its own.
        if relations.iter().any(|(.., ties)| !ties.is_empty()) {
            relations.retain(|(number, name, ties)| !ties.is_empty() || name != number);
        }
        relations.extend(relations.is_empty().then(Default::default));
        let own =
            place.map(|k| if self.name.is_empty() { k.to_string() } else { self.name.clone() });
        let (network, several) = (Rc::new(self), relations.len() > 1);
        let part = |(_, relation, ties): (String, String, Vec<Tie>)| {
            let name: Vec<_> = own.clone().into_iter().chain(several.then_some(relation)).collect();
            let network = Rc::clone(&network);
            Part::new(name.join("#"), move || network.sheet(&ties))
        };
        relations.into_iter().map(part).collect()
    }

    fn sheet(&self, ties: &[Tie]) -> Result<Sheet, Fault> {
        let mut ids = crate::sheet::graph::counted(self.count)?;
        let mut uses = HashMap::<_, usize>::new();
        self.labels.iter().for_each(|(_, label)| *uses.entry(label).or_default() += 1);
        for (vertex, label) in &self.labels {
            // Pajek tells vertices apart by their numbers.
            ids[*vertex] =
                if uses[label] > 1 { format!("{label} ({})", vertex + 1) } else { label.clone() };
        }
        let is_second = |vertex| self.first_mode.is_some_and(|first| vertex >= first);
        let names = ["weight"].into_iter().chain(self.attributes.iter().map(String::as_str));
        let columns: Vec<_> = names.map(Column::new).collect();
        size::check_table(ties.len(), columns.len())?;
        let mut graph = Graph::new(ids, is_second, None, &columns)?;
        for Tie { line, ends, value, attributes, directed } in ties {
            let mut values = vec![Value::Absent; columns.len()];
            values[0] = (&**value).into();
            attributes.iter().for_each(|(k, text)| values[1 + k] = (&**text).into());
            graph.add(*line, *ends, &values, *directed).map_err(|cause| Fault(*line, cause))?;
        }
        Ok(graph.into())
    }
}
