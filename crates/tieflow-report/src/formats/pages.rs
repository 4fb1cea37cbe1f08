//! Fitting a table with many groups of columns to the width of a page.

use std::borrow::Cow;
use std::ops::Range;

use crate::cell::Cell;
use crate::table::{Column, Table};

/// The characters that a page has for the columns after the first, with their gaps.
const WIDTH: usize = 62;
const GAP: usize = 2;

/// A group of columns, and those of them that are shown side by side once it is stacked.
struct Group<'a> {
    name: &'a str,
    columns: Range<usize>,
    shown: Vec<usize>,
    beneath: Option<usize>,
}

/// The table itself if it fits, and otherwise its parts.
pub(super) fn parts(table: &Table) -> Vec<Cow<'_, Table>> {
    let (kinds, headings) = (table.columns(), table.headings());
    let mut groups = Vec::new();
    let mut end = 0;
    for (name, length) in table.groups() {
        let columns = end..end + length;
        end += length;
        let is_stacked = |k: &usize| Some(&table.header[*k].name) == table.stacked.as_ref();
        let beneath = columns.clone().skip(1).find(is_stacked);
        let shown = columns.clone().filter(|&k| Some(k) != beneath).collect();
        groups.extend(name.map(|name| Group { name, columns, shown, beneath }));
    }
    let length = |text: &str| text.chars().count();
    let cells = |k: usize| {
        let lengths =
            table.rows.iter().map(|row| length(&row[k].shown()) + kinds[k].padding(&row[k]).len());
        lengths.max().unwrap_or(0)
    };
    let gap = |k: usize| if kinds[k] == Column::Marks { 0 } else { GAP };
    let beside = |group: &Group| {
        let widths = group.columns.clone().map(|k| cells(k).max(length(headings[k])) + gap(k));
        widths.sum::<usize>().max(length(group.name))
    };
    if table.stacked.is_none()
        || groups.len() < 2
        || groups.iter().map(beside).sum::<usize>() <= WIDTH + GAP * 2
    {
        return vec![Cow::Borrowed(table)];
    }
    let stacked = |group: &Group| {
        let first = group.beneath.map_or(0, cells).max(length(group.name));
        let widths = group
            .shown
            .iter()
            .enumerate()
            .map(|(i, &k)| gap(k) + cells(k).max(if i == 0 { first } else { 0 }));
        widths.sum::<usize>()
    };
    let widths: Vec<_> = groups.iter().map(stacked).collect();
    let fit = |size: &usize| widths.chunks(*size).all(|part| part.iter().sum::<usize>() <= WIDTH);
    let count = groups.len().div_ceil((1..=groups.len().min(WIDTH)).rfind(fit).unwrap_or(1));
    let size =
        Some(groups.len().div_ceil(count)).filter(fit).or((1..=WIDTH).rfind(fit)).unwrap_or(1);
    let last = groups.len().div_ceil(size) - 1;
    let part = |(k, groups)| {
        let mut part = stack(table, groups);
        if k > 0 {
            part.title += " (continued)";
        }
        part.note = table.note.clone().filter(|_| k == last);
        Cow::Owned(part)
    };
    groups.chunks(size).enumerate().map(part).collect()
}

/// Some of the groups, without the rows that are blank in all of them.
fn stack(table: &Table, groups: &[Group]) -> Table {
    let names = groups
        .iter()
        .flat_map(|group| (0..group.shown.len()).map(|k| if k == 0 { group.name } else { "" }));
    let mut part = Table::new(&table.title, std::iter::once(&*table.header[0].name).chain(names));
    for (section, cells) in table.lines() {
        section.into_iter().for_each(|name| part.section(name));
        let upper = groups.iter().flat_map(|group| &group.shown).map(|&k| cells[k].clone());
        let lower = groups.iter().flat_map(|group| {
            let beneath = |k: usize| group.beneath.filter(|_| k == 0);
            (0..group.shown.len())
                .map(move |k| beneath(k).map_or(Cell::Blank, |k| cells[k].clone()))
        });
        for (label, row) in
            [(cells[0].clone(), upper.collect::<Vec<_>>()), (Cell::Blank, lower.collect())]
        {
            if row.iter().any(|cell| *cell != Cell::Blank) {
                part.row(std::iter::once(label).chain(row));
            }
        }
    }
    part
}
