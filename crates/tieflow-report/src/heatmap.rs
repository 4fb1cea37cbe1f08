//! A matrix as coloured cells.

use kuva::prelude::Plot;

use crate::chart::{HEIGHT, WIDTH, elements, layout};
use crate::figure::{Figure, label, text};

/// A side with more cells than this has no room for their names.
const MOST_NAMES: usize = 20;
/// The room for the title of the colour bar, which the library does not draw.
const LEGEND: f64 = 22.0;

/// A matrix, with its first row at the top.
#[derive(Clone, Debug)]
pub struct Heatmap {
    /// What the rows are, and the name of each.
    pub rows: (String, Vec<String>),
    /// The same for the columns.
    pub columns: (String, Vec<String>),
    /// What the values are, with their unit.
    pub legend: String,
    /// The values, row by row.
    pub values: Vec<f64>,
}

impl Heatmap {
    /// The picture, unless a value is absent or not finite.
    pub fn figure(self, caption: impl Into<String>) -> Option<Figure> {
        let ((y_label, mut rows), (x_label, columns)) = (self.rows, self.columns);
        let is_whole = self.values.len() == rows.len() * columns.len();
        if !is_whole || self.values.is_empty() || self.values.iter().any(|x| !x.is_finite()) {
            return None;
        }
        // The library draws from the bottom up.
        rows.reverse();
        let values = self.values.chunks(columns.len()).rev().map(<[f64]>::to_vec);
        let cells = kuva::plot::Heatmap::new().with_data(values);
        let plots: Vec<Plot> = vec![cells.with_cell_size(1.0).into()];
        let shown = |names: Vec<String>| {
            let shown =
                |name: &String| if names.len() > MOST_NAMES { "".into() } else { label(name) };
            names.iter().map(shown).collect()
        };
        let layout = layout(&plots)
            .with_x_categories(shown(columns))
            .with_y_categories(shown(rows))
            .with_show_grid(false)
            .with_x_tick_rotate(-30.0)
            .with_x_label(label(&x_label))
            .with_y_label(label(&y_label));
        let picture = format!(
            "{}<text transform=\"translate({} {}) rotate(-90)\" text-anchor=\"middle\" \
             font-size=\"15\">{}</text>",
            elements(plots, layout, [WIDTH - LEGEND, HEIGHT]),
            WIDTH - 8.0,
            HEIGHT / 2.0 - 20.0,
            text(&self.legend)
        );
        Some(Figure::new(caption.into(), [WIDTH, HEIGHT], &picture))
    }
}
