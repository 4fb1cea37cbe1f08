//! Horizontal bars.

use maud::html;

use super::frame::{Rows, line, round, sheet, text, text_width};
use crate::color;
use crate::figure::Figure;

/// The series differ in lightness too, so that they can be told apart in greyscale.
const COLORS: [&str; 5] = [color::BLUE, color::ORANGE, "#444", color::SKY, color::VERMILION];

/// One bar from zero.
#[derive(Clone, Copy, Debug)]
pub struct Bar {
    /// Its length.
    pub value: f64,
    /// The bounds of any interval, which is drawn on it.
    pub bounds: Option<[f64; 2]>,
}

impl From<f64> for Bar {
    fn from(value: f64) -> Self {
        Self { value, bounds: None }
    }
}

/// Rows of bars, with one in each row for each series.
#[derive(Clone, Debug)]
pub struct Bars {
    /// The names of the series, for a legend. A single series needs none.
    pub series: Vec<String>,
    /// The label and the bars of each row.
    pub rows: Vec<(String, Vec<Bar>)>,
    /// What the values are, with their unit.
    pub x_label: String,
}

impl Bars {
    /// The picture, unless there is no bar. Values that are not finite are left out.
    pub fn figure(self, caption: impl Into<String>) -> Option<Figure> {
        let bars = || self.rows.iter().flat_map(|row| &row.1);
        bars().find(|bar| bar.value.is_finite())?;
        let values =
            bars().flat_map(|bar| bar.bounds.into_iter().flatten().chain([bar.value, 0.0]));
        let count = self.rows.iter().map(|row| row.1.len()).max()?;
        let thickness = if count > 1 { 13.0 } else { 15.0 };
        let legend = self.series.iter().map(|name| text_width(name) + 44.0).reduce(f64::max);
        let rows = Rows::new(
            self.rows.iter().map(|row| row.0.clone()).collect(),
            thickness * count as f64 + 8.0,
            values.filter(|value| value.is_finite()),
            [10.0, legend.unwrap_or(30.0)],
        );
        let (x, right) = (|value| rows.scale.at(value), rows.scale.ends[1]);
        let picture = html! {
            (rows.axes(&self.x_label, Some(0.0)))
            @for (row, (_, bars)) in self.rows.iter().enumerate() {
                @for (k, bar) in bars.iter().enumerate().filter(|(_, bar)| bar.value.is_finite()) {
                    @let y = rows.middle(row) + thickness * (k as f64 - (count - 1) as f64 / 2.0);
                    (line([x(0.0), y], [x(bar.value), y], COLORS[k % COLORS.len()], thickness - 1.0))
                    @if let Some([low, high]) = bar.bounds.filter(|[a, b]| (a + b).is_finite()) {
                        (line([x(low), y], [x(high), y], "black", 1.2))
                        @for end in [x(low), x(high)] { (line([end, y - 3.5], [end, y + 3.5], "black", 1.2)) }
                    }
                }
            }
            @for (k, name) in self.series.iter().enumerate() {
                @let y = rows.top + 8.0 + 18.0 * k as f64;
                rect x=(round(right + 14.0)) y=(y - 6.0) width="12" height="12" fill=(COLORS[k % COLORS.len()]) {}
                (text([right + 32.0, y], "start", name))
            }
        };
        Some(Figure::new(caption.into(), rows.size, sheet(picture)))
    }
}
