//! Opening files of pairs.

use std::path::Path;
use std::sync::Arc;

use ndarray::Array2;

use super::layout::{
    Layout, head_numbered_list, is_numbered_list, list_layout, matrix_layout, put_ids_first,
    rectangle_layout,
};
use super::totals::{self, drop_totals};
use super::{ListColumns, PairFile};
use crate::cell::Notation;
use crate::error::{Cause, Error};
use crate::limits;
use crate::long::{WaveColumn, WaveLabel};
use crate::sheet::Sheet;
use crate::source::Source;
use crate::table::Table;

impl PairFile {
    /// Reads one wave and recognises its layout.
    pub fn read(source: impl Into<Source>) -> Result<Self, Error> {
        Self::read_one(&source.into(), false)
    }

    /// Reads one wave whose targets are other nodes than the actors.
    pub fn read_two_mode(source: impl Into<Source>) -> Result<Self, Error> {
        Self::read_one(&source.into(), true)
    }

    /// Reads one wave or several: those of a long table, or of a list or array of R.
    pub fn read_waves(source: impl Into<Source>, two_mode: bool) -> Result<Vec<Self>, Error> {
        let (source, mut files) = (source.into(), Vec::new());
        for (path, sheet) in source.sheets(true)? {
            if let Some(table) = bare_numbers(&path, &sheet, &source.wave_column) {
                files.push(Self::laid_out(table, sheet.numbers, None, two_mode)?);
                continue;
            }
            let mut table = Table::new(&path, sheet)?;
            // A narrow matrix of two modes may have any numbers, but has one row for each actor.
            let is_numbered = is_numbered_list(&table)
                && (!two_mode
                    || table.rows.windows(2).any(|two| two[0].cells[0] == two[1].cells[0])
                        && table.rows.iter().any(|row| row.cells[0].len() > 1));
            let mut marks = &source.wave_column;
            let usual = WaveColumn::default();
            if is_numbered {
                head_numbered_list(&mut table);
                marks = &usual;
            }
            for (label, table) in table.into_waves(marks)? {
                files.push(Self { is_numbered, ..Self::new(table, label, two_mode)? });
            }
        }
        Ok(files)
    }

    fn read_one(source: &Source, two_mode: bool) -> Result<Self, Error> {
        match <[Self; 1]>::try_from(Self::read_waves(source, two_mode)?) {
            Ok([only]) => Ok(only),
            Err(all) => Err(Error::new(&source.path, None, Cause::SeveralWaves(all.len()))),
        }
    }

    fn new(mut table: Table, label: Option<WaveLabel>, two_mode: bool) -> Result<Self, Error> {
        if list_layout(&table).is_none() {
            put_ids_first(&mut table);
            drop_totals(&mut table);
        }
        Self::laid_out(table, None, label, two_mode)
    }

    fn laid_out(
        table: Table,
        numbers: Option<Arc<Array2<f64>>>,
        label: Option<WaveLabel>,
        two_mode: bool,
    ) -> Result<Self, Error> {
        let matrix = if two_mode { rectangle_layout } else { matrix_layout };
        let layout = list_layout(&table).map_or_else(|| matrix(&table), Ok);
        let layout = layout.map_err(|cause| table.error(&table.rows[0], cause))?;
        let file = Self {
            table,
            numbers,
            layout,
            label,
            two_mode,
            undirected: false,
            list: ListColumns::default(),
            is_numbered: false,
        };
        let [rows, columns] = file.size();
        let cause = match (file.sides(), &file.layout) {
            _ if file.table.known.is_two_mode && !two_mode => Cause::TwoModes,
            (Some(sides), _) if two_mode && sides.columns.is_none() => Cause::OneMode,
            (Some(_), _) if !two_mode && rows != columns => Cause::NotSquare { rows, columns },
            (_, Layout::Matrix { .. }) if rows.min(columns) > limits::MATRIX_ACTORS => {
                Cause::LargeMatrix
            }
            _ => return Ok(file),
        };
        Err(Error::new(&file.table.path, None, cause))
    }
}

/// The labels of a matrix of numbers, if each of its cells is a pair's. It is then too wide for a
/// list, and no name marks a list, a column of ids or waves, or totals.
fn bare_numbers(path: &Path, sheet: &Sheet, marks: &WaveColumn) -> Option<Table> {
    let columns = sheet.numbers.as_ref()?.ncols();
    let labels = usize::from(sheet.known.row_labels == Some(true));
    let table = Table {
        path: path.into(),
        rows: sheet.rows.clone(),
        width: labels + columns,
        known: sheet.known.clone(),
        notation: Notation::of(std::iter::empty(), false),
    };
    let header = table.rows[0].cells.iter().skip(labels);
    let mut names = header.chain(table.rows.last().map(|row| &row.cells[0]));
    let is_marked = names.any(|name| name.eq_ignore_ascii_case("id") || totals::is_named(name))
        || list_layout(&table).is_some()
        || marks.find(&table).is_some();
    (columns > 4 && !is_marked).then_some(table)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;
    use tieflow_graph::{Actors, TieCodes};

    use super::*;
    use crate::cell::Code;
    use crate::codebook::Codebook;
    use crate::pairs::Ends;
    use crate::roster::Roster;

    /// All that is read from a sheet, or each refusal.
    fn read(sheet: Sheet, two_mode: bool, codebook: &Codebook, roster: &Roster) -> String {
        let files = PairFile::read_waves(Source::in_memory("x", sheet), two_mode);
        let read = |file: &PairFile| {
            let nodes = two_mode.then(|| file.nodes()).transpose().map_err(|e| e.to_string())?;
            let ends = Ends { actors: roster, nodes: nodes.as_ref() };
            let wave = file.coded_wave(ends, codebook, &TieCodes::default()).map(|own| own.0);
            Ok::<_, String>(format!("{wave:?} {:?}", file.matrix(ends, codebook)))
        };
        format!("{:?}", files.map(|files| files.iter().map(read).collect::<Vec<_>>()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn numbers_are_read_as_their_cells_are(
            kinds in prop::array::uniform3(select(vec![0.0, 0.0, 1.0, 1.0, 9.0, 10.0, 0.25, f64::NAN, f64::INFINITY])),
            cells in prop::collection::vec(0..3usize, 49),
            upper in prop::option::weighted(0.3, select(vec![0.0, f64::NAN])),
            last in select(vec!["g", "g", "g", "id", "Total", "wave", ""]),
            [has_rows, has_columns, two_mode, is_missing, is_coded] in any::<[bool; 5]>(),
        ) {
            let ids = ["a", "b", "c", "d", "e", "f", last].map(String::from);
            let number = |i, j| upper.filter(|_| i < j).unwrap_or(kinds[cells[7 * i + j]]);
            let labels = [has_rows, has_columns].map(|has| has.then_some(&ids[..]));
            let sheet = Sheet::of_numbers([7, 7], labels, number).unwrap();
            let codebook = Codebook {
                missing: is_missing.then_some(Code::Word("9".into())).into_iter().collect(),
                codes: is_coded.then_some((Code::Number(0.25), 1.0)).into_iter().collect(),
                ..Codebook::default()
            };
            let actors = Actors::new(["g", "f", "e", "d", "c", "b", "a"].map(String::from)).unwrap();
            let roster = Roster::new("actors".as_ref(), actors);
            let from_cells = read(sheet.clone().into_cells().unwrap(), two_mode, &codebook, &roster);
            prop_assert_eq!(read(sheet, two_mode, &codebook, &roster), from_cells);
        }
    }
}
