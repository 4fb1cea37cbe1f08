//! Charts of lines and points.

use std::sync::Arc;

use kuva::prelude::{Layout, LegendPosition, LinePlot, Plot, ScatterPlot, TickFormat};

use crate::color;
use crate::figure::{Figure, label};

pub(crate) const WIDTH: f64 = 600.0;
pub(crate) const HEIGHT: f64 = 380.0;
const COLORS: [&str; 7] = [
    color::BLUE,
    color::VERMILION,
    color::GREEN,
    color::PURPLE,
    color::ORANGE,
    color::SKY,
    color::BLACK,
];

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

/// The scale of a chart's vertical axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vertical {
    /// Linear, from zero.
    FromZero,
    /// Linear, over the range of the points.
    Free,
    /// Logarithmic.
    Logarithmic,
}

/// Named series against two axes.
pub struct Chart {
    axis: Axis,
    vertical: Vertical,
    labels: [String; 2],
    plots: Vec<Plot>,
}

impl Chart {
    /// An empty chart. The labels should give the units. The vertical axis starts at zero.
    pub fn new(axis: Axis, x_label: &str, y_label: &str) -> Self {
        let labels = [x_label, y_label].map(label);
        Self { axis, vertical: Vertical::FromZero, labels, plots: Vec::new() }
    }

    /// Sets the vertical scale, before any series is added.
    pub fn vertical(self, vertical: Vertical) -> Self {
        Self { vertical, ..self }
    }

    /// Adds a line through points. Those that cannot be drawn are left out.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(points, |points, color| {
            LinePlot::new()
                .with_data(points)
                .with_color(color)
                .with_stroke_width(2.5)
                .with_legend(label(name))
                .into()
        })
    }

    /// Adds separate points. Those that cannot be drawn are left out.
    pub fn points(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.add(points, |points, color| {
            let size = if points.len() > 100 { 2.0 } else { 3.5 };
            ScatterPlot::new()
                .with_data(points)
                .with_color(color)
                .with_size(size)
                .with_legend(label(name))
                .into()
        })
    }

    fn add(
        mut self,
        points: impl IntoIterator<Item = (f64, f64)>,
        plot: impl FnOnce(Vec<(f64, f64)>, &str) -> Plot,
    ) -> Self {
        let is_drawable = |&(x, y): &(f64, f64)| {
            (x + y).is_finite()
                && (x > 0.0 || self.axis != Axis::Logarithmic)
                && (y > 0.0 || self.vertical != Vertical::Logarithmic)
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
            .with_legend_position(LegendPosition::OutsideRightTop);
        let layout = match self.axis {
            Axis::Linear => layout,
            Axis::Logarithmic => layout.with_log_x().with_x_tick_format(log_ticks()),
            Axis::Steps(last) => layout
                .with_x_axis_min(1.0)
                .with_x_axis_max(last.max(2) as f64)
                .with_x_tick_step(1.0),
        };
        let layout = match self.vertical {
            Vertical::FromZero => layout.with_y_axis_min(0.0),
            Vertical::Free => layout,
            Vertical::Logarithmic => layout.with_log_y().with_y_tick_format(log_ticks()),
        };
        Some(render(self.plots, layout, HEIGHT, caption.into()))
    }
}

/// The library's own labels mix `1e-1` with `0.050`.
fn log_ticks() -> TickFormat {
    TickFormat::Custom(Arc::new(|tick| {
        if (0.0009..1e5).contains(&tick) {
            (tick as f32).to_string()
        } else {
            format!("{tick:.0e}")
        }
    }))
}

pub(crate) fn render(plots: Vec<Plot>, layout: Layout, height: f64, caption: String) -> Figure {
    Figure::new(caption, [WIDTH, height], &elements(plots, layout, [WIDTH, height]))
}

/// What the library draws, without its own frame.
pub(crate) fn elements(plots: Vec<Plot>, layout: Layout, [width, height]: [f64; 2]) -> String {
    let svg = kuva::render_to_svg(plots, layout.with_width(width).with_height(height));
    let inside = svg.split_once('>').and_then(|(_, rest)| rest.rsplit_once("</svg>"));
    inside.map_or(String::new(), |(inside, _)| inside.into())
}
