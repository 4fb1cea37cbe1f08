//! Opening files of pairs.

use super::layout::{
    Layout, head_numbered_list, is_numbered_list, list_layout, matrix_layout, put_ids_first,
    rectangle_layout,
};
use super::totals::drop_totals;
use super::{ListColumns, PairFile};
use crate::error::{Cause, Error};
use crate::limits;
use crate::long::{WaveColumn, WaveLabel};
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

    pub(crate) fn new(
        mut table: Table,
        label: Option<WaveLabel>,
        two_mode: bool,
    ) -> Result<Self, Error> {
        if list_layout(&table).is_none() {
            put_ids_first(&mut table);
            drop_totals(&mut table);
        }
        let matrix = if two_mode { rectangle_layout } else { matrix_layout };
        let layout = list_layout(&table).map_or_else(|| matrix(&table), Ok);
        let layout = layout.map_err(|cause| table.error(&table.rows[0], cause))?;
        let file = Self {
            table,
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
