//! Charts of lines and points.

use super::Plot;
use crate::figure::Figure;

/// The scale of a chart's horizontal axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Linear.
    Linear,
    /// Logarithmic.
    Logarithmic,
    /// The whole numbers from the first to the last.
    Steps(i64, i64),
}

/// The scale of a chart's vertical axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vertical {
    /// Linear, and including zero.
    FromZero,
    /// Linear, over the range of the points.
    Free,
    /// Logarithmic.
    Logarithmic,
}

/// Named series against two axes.
pub struct Chart {
    pub(super) axis: Axis,
    pub(super) vertical: Vertical,
    pub(super) labels: [String; 2],
    pub(super) series: Vec<(String, Series)>,
}

pub(super) enum Series {
    Line(Vec<(f64, f64)>),
    Points(Vec<(f64, f64)>),
    Band(Vec<(f64, [f64; 2])>),
}

impl Chart {
    /// An empty chart. The labels should give the units. The vertical axis starts at zero.
    pub fn new(axis: Axis, x_label: &str, y_label: &str) -> Self {
        let labels = [x_label.into(), y_label.into()];
        Self { axis, vertical: Vertical::FromZero, labels, series: Vec::new() }
    }

    /// Sets the vertical scale, before any series is added.
    pub fn vertical(self, vertical: Vertical) -> Self {
        Self { vertical, ..self }
    }

    /// Adds a line through points. Those that cannot be drawn are left out.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().filter(|&(x, y)| self.can_draw(x, y)).collect();
        self.add(name, points, Series::Line)
    }

    /// Adds separate points. Those that cannot be drawn are left out.
    pub fn points(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().filter(|&(x, y)| self.can_draw(x, y)).collect();
        self.add(name, points, Series::Points)
    }

    /// Adds a grey band between a low and a high value at each x, behind all series.
    pub fn band(self, name: &str, ranges: impl IntoIterator<Item = (f64, [f64; 2])>) -> Self {
        let is_drawable = |&(x, ends): &(f64, [f64; 2])| ends.iter().all(|&y| self.can_draw(x, y));
        let ranges = ranges.into_iter().filter(is_drawable).collect();
        self.add(name, ranges, Series::Band)
    }

    fn can_draw(&self, x: f64, y: f64) -> bool {
        (x + y).is_finite()
            && (x > 0.0 || self.axis != Axis::Logarithmic)
            && (y > 0.0 || self.vertical != Vertical::Logarithmic)
    }

    fn add<T>(mut self, name: &str, values: Vec<T>, kind: fn(Vec<T>) -> Series) -> Self {
        if !values.is_empty() {
            self.series.push((name.into(), kind(values)));
        }
        self
    }

    /// The picture, unless there is nothing to draw.
    pub fn figure(self, caption: impl Into<String>) -> Option<Figure> {
        self.series.first()?;
        Plot::Chart(self).figure(caption.into())
    }
}
