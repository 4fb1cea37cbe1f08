//! Charts of lines and points.

use kuva::prelude::{Layout, LegendPosition, LinePlot, Plot, ScatterPlot};

use crate::color;
use crate::document::Figure;

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 380.0;
const COLORS: [&str; 4] = [color::BLUE, color::VERMILION, color::GREEN, color::PURPLE];

/// The scale of a chart's horizontal axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Linear.
    Linear,
    /// Logarithmic.
    Logarithmic,
    /// The whole numbers from 1 to this.
    Steps(usize),
}

/// Named series against two axes, of which the vertical starts at zero.
pub struct Chart {
    axis: Axis,
    labels: [String; 2],
    plots: Vec<Plot>,
}

impl Chart {
    /// An empty chart. The labels should give the units.
    pub fn new(axis: Axis, x_label: &str, y_label: &str) -> Self {
        Self { axis, labels: [x_label, y_label].map(Into::into), plots: Vec::new() }
    }

    /// Adds a line through points. Those that cannot be drawn are left out.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(points, |points, color| {
            LinePlot::new()
                .with_data(points)
                .with_color(color)
                .with_stroke_width(2.5)
                .with_legend(name)
                .into()
        })
    }

    /// Adds separate points. Those that cannot be drawn are left out.
    pub fn points(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(points, |points, color| {
            ScatterPlot::new()
                .with_data(points)
                .with_color(color)
                .with_size(2.0)
                .with_legend(name)
                .into()
        })
    }

    fn add(
        mut self,
        points: impl IntoIterator<Item = (f64, f64)>,
        plot: impl FnOnce(Vec<(f64, f64)>, &str) -> Plot,
    ) -> Self {
        let is_drawable = |&(x, y): &(f64, f64)| {
            (x + y).is_finite() && (x > 0.0 || self.axis != Axis::Logarithmic)
        };
        let points: Vec<_> = points.into_iter().filter(is_drawable).collect();
        if !points.is_empty() {
            self.plots.push(plot(points, COLORS[self.plots.len() % COLORS.len()]));
        }
        self
    }

    /// The picture, unless there is nothing to draw.
    pub fn figure(self, caption: impl Into<String>) -> Option<Figure> {
        self.plots.first()?;
        let [x_label, y_label] = self.labels;
        let layout = Layout::auto_from_plots(&self.plots)
            .with_x_label(x_label)
            .with_y_label(y_label)
            .with_y_axis_min(0.0)
            .with_width(WIDTH)
            .with_height(HEIGHT)
            .with_legend_position(LegendPosition::OutsideRightTop);
        let layout = match self.axis {
            Axis::Linear => layout,
            Axis::Logarithmic => layout.with_log_x(),
            Axis::Steps(last) => layout
                .with_x_axis_min(1.0)
                .with_x_axis_max(last.max(2) as f64)
                .with_x_tick_step(1.0),
        };
        // Without a view box, a narrow page would crop the chart and not scale it.
        let view_box = format!("<svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" ");
        Some(Figure {
            caption: caption.into(),
            svg: kuva::render_to_svg(self.plots, layout).replacen("<svg ", &view_box, 1),
        })
    }
}
