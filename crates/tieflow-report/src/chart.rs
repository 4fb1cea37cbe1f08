//! Charts of lines and points.

use std::sync::Arc;

use kuva::plot::{BandPlot, LegendEntry, LegendShape, LineStyle, MarkerShape};
use kuva::prelude::{Layout, LinePlot, Plot, ScatterPlot, TickFormat};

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
const GREY: &str = "#d0d0d0";
/// Series differ in more than colour, so that they stay apart in grey print.
const DASHES: [&str; 4] = ["none", "7 3", "2 2.5", "8 3 2 3"];
const MARKERS: [MarkerShape; 4] =
    [MarkerShape::Circle, MarkerShape::Triangle, MarkerShape::Square, MarkerShape::Diamond];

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
    axis: Axis,
    vertical: Vertical,
    labels: [String; 2],
    plots: Vec<Plot>,
    legend: Vec<LegendEntry>,
}

impl Chart {
    /// An empty chart. The labels should give the units. The vertical axis starts at zero.
    pub fn new(axis: Axis, x_label: &str, y_label: &str) -> Self {
        let labels = [x_label, y_label].map(label);
        Self { axis, vertical: Vertical::FromZero, labels, plots: Vec::new(), legend: Vec::new() }
    }

    /// Sets the vertical scale, before any series is added.
    pub fn vertical(self, vertical: Vertical) -> Self {
        Self { vertical, ..self }
    }

    /// Adds a line through points. Those that cannot be drawn are left out.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let dashes = DASHES[self.count(|plot| matches!(plot, Plot::Line(_))) % DASHES.len()];
        self.add(points, |points, color| {
            // Dashes would blur a line that turns at every pixel.
            let (dashes, width) = if points.len() > 300 { (DASHES[0], 1.2) } else { (dashes, 2.5) };
            let line = LinePlot::new().with_data(points).with_color(color).with_stroke_width(width);
            let key = entry(name, color, LegendShape::Line);
            let key = LegendEntry { dasharray: Some(dashes.into()), ..key };
            (line.with_line_style(LineStyle::Custom(dashes.into())).into(), key)
        })
    }

    /// Adds separate points. Those that cannot be drawn are left out.
    pub fn points(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let marker = MARKERS[self.count(|plot| matches!(plot, Plot::Scatter(_))) % MARKERS.len()];
        self.add(points, |points, color| {
            let size = if points.len() > 200 { 2.0 } else { 3.5 };
            let points = ScatterPlot::new().with_data(points).with_color(color).with_size(size);
            (points.with_marker(marker).into(), entry(name, color, LegendShape::Marker(marker)))
        })
    }

    /// Adds a grey band between a low and a high value at each place, behind all series.
    pub fn band(mut self, name: &str, ranges: impl IntoIterator<Item = (f64, [f64; 2])>) -> Self {
        let is_drawable = |&(x, ends): &(f64, [f64; 2])| ends.iter().all(|&y| self.can_draw(x, y));
        let (places, ends): (Vec<_>, Vec<_>) = ranges.into_iter().filter(is_drawable).unzip();
        if !places.is_empty() {
            let [lows, highs] = [0, 1].map(|side| ends.iter().map(move |ends| ends[side]));
            let band = BandPlot::new(places, lows, highs).with_color(GREY).with_opacity(0.8);
            self.plots.insert(0, band.into());
            self.legend.push(entry(name, GREY, LegendShape::Rect));
        }
        self
    }

    fn count(&self, is_of_kind: fn(&Plot) -> bool) -> usize {
        self.plots.iter().filter(|plot| is_of_kind(plot)).count()
    }

    fn can_draw(&self, x: f64, y: f64) -> bool {
        (x + y).is_finite()
            && (x > 0.0 || self.axis != Axis::Logarithmic)
            && (y > 0.0 || self.vertical != Vertical::Logarithmic)
    }

    fn add(
        mut self,
        points: impl IntoIterator<Item = (f64, f64)>,
        plot: impl FnOnce(Vec<(f64, f64)>, &str) -> (Plot, LegendEntry),
    ) -> Self {
        let points: Vec<_> = points.into_iter().filter(|&(x, y)| self.can_draw(x, y)).collect();
        if !points.is_empty() {
            let earlier = self.count(|plot| !matches!(plot, Plot::Band(_)));
            let (plot, key) = plot(points, COLORS[earlier % COLORS.len()]);
            self.plots.push(plot);
            self.legend.push(key);
        }
        self
    }

    /// The picture, unless there is nothing to draw.
    pub fn figure(self, caption: impl Into<String>) -> Option<Figure> {
        self.plots.first()?;
        let [x_label, y_label] = self.labels;
        let scaled = |label, is_log| if is_log { label + ", log scale" } else { label };
        let layout = layout(&self.plots)
            .with_legend_entries(self.legend)
            .with_x_label(scaled(x_label, self.axis == Axis::Logarithmic))
            .with_y_label(scaled(y_label, self.vertical == Vertical::Logarithmic));
        let layout = match self.axis {
            Axis::Linear => layout,
            Axis::Logarithmic => layout.with_log_x().with_x_tick_format(log_ticks()),
            Axis::Steps(first, last) => layout
                .with_x_axis_min(first as f64)
                .with_x_axis_max(last.max(first + 1) as f64)
                .with_x_tick_step(1.0),
        };
        let is_negative = self.plots.iter().filter_map(Plot::bounds).any(|(_, (low, _))| low < 0.0);
        let layout = match self.vertical {
            Vertical::FromZero if !is_negative => layout.with_y_axis_min(0.0),
            Vertical::FromZero | Vertical::Free => layout,
            Vertical::Logarithmic => layout.with_log_y().with_y_tick_format(log_ticks()),
        };
        Some(render(self.plots, layout, [WIDTH, HEIGHT], caption.into()))
    }
}

pub(crate) fn entry(name: &str, color: &str, shape: LegendShape) -> LegendEntry {
    LegendEntry { label: label(name), color: color.into(), shape, dasharray: None }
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

/// Axes that hold the plots, in type that stays legible in a journal's column.
pub(crate) fn layout(plots: &[Plot]) -> Layout {
    let layout = Layout::auto_from_plots(plots).with_legend_box(false);
    layout.with_tick_size(14).with_body_size(14).with_label_size(15)
}

pub(crate) fn render(plots: Vec<Plot>, layout: Layout, size: [f64; 2], caption: String) -> Figure {
    Figure::new(caption, size, &elements(plots, layout, size))
}

/// What the library draws, without its own frame. Its clipping goes too: it halves the points on an
/// axis, and its ids would clash between the figures of one notebook.
pub(crate) fn elements(plots: Vec<Plot>, layout: Layout, [width, height]: [f64; 2]) -> String {
    let svg = kuva::render_to_svg(plots, layout.with_width(width).with_height(height));
    let unwanted = [("<svg ", ">"), ("<defs>", "</defs>"), (" clip-path=\"", "\""), ("</svg", ">")];
    unwanted.into_iter().fold(svg, |svg, (start, end)| {
        let parts = svg.split_once(start).and_then(|(a, b)| Some([a, b.split_once(end)?.1]));
        parts.map(|parts| parts.concat()).unwrap_or(svg)
    })
}
