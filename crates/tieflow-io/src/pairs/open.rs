//! Opening files of pairs.

use super::PairFile;
use super::layout::{Layout, list_layout, matrix_layout, put_ids_first, rectangle_layout};
use super::totals::drop_totals;
use crate::error::{Cause, Error};
use crate::limits;
use crate::long::WaveLabel;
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
            for (label, table) in Table::new(&path, sheet)?.into_waves(&source.wave_column)? {
                files.push(Self::new(table, label, two_mode)?);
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
        let layout = list_layout(&table).unwrap_or_else(|| matrix(&table));
        let layout = layout.map_err(|cause| table.error(&table.rows[0], cause))?;
        let file = Self { table, layout, label, two_mode, undirected: false };
        let [rows, columns] = file.size();
        let cause = match (file.sides(), &file.layout) {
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
