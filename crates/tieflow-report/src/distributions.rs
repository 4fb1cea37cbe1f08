//! Violin and forest plots.

use kuva::plot::LegendShape;
use kuva::prelude::{ForestPlot, LinePlot, Plot, ScatterPlot, ViolinPlot};

use crate::chart::{HEIGHT, WIDTH, entry, layout, render};
use crate::color;
use crate::figure::{Figure, label};

/// The height of one row of a forest plot.
const ROW: f64 = 20.0;
/// The least width of its intervals, beside labels of about this width a letter.
const INTERVALS: f64 = 320.0;
const LETTER: f64 = 7.5;
/// Of more violins than this, only some are labelled.
const MOST_LABELS: usize = 16;

/// A simulated distribution, and the value to set against it.
#[derive(Clone, Debug)]
pub struct Violin {
    /// Its name.
    pub label: String,
    /// The simulated values.
    pub simulated: Vec<f64>,
    /// The observed one.
    pub observed: f64,
}

impl Violin {
    /// Violins side by side with a line through the observed values, unless there are none or one
    /// has a value that is not finite.
    pub fn figure(
        violins: Vec<Self>,
        [x_label, y_label]: [&str; 2],
        caption: impl Into<String>,
    ) -> Option<Figure> {
        let is_drawable = |violin: &Self| {
            !violin.simulated.is_empty()
                && violin.simulated.iter().chain([&violin.observed]).all(|x| x.is_finite())
        };
        if violins.is_empty() || !violins.iter().all(is_drawable) {
            return None;
        }
        let observed = (1..).map(f64::from).zip(violins.iter().map(|violin| violin.observed));
        let line = LinePlot::new().with_data(observed.clone()).with_color(color::BLACK);
        let points = ScatterPlot::new().with_data(observed).with_color(color::BLACK).with_size(4.0);
        // Counts are lumpy, so the bandwidth is fixed; the values should be standardised.
        let shapes =
            ViolinPlot::new().with_color(color::SKY).with_bandwidth(0.35).with_kde_samples(40);
        let (count, stride) = (violins.len(), violins.len().div_ceil(MOST_LABELS));
        let add = |shapes: ViolinPlot, (k, violin): (usize, Self)| {
            let name = if k % stride == 0 { label(&violin.label) } else { String::new() };
            shapes.with_group(name, violin.simulated)
        };
        let shapes = violins.into_iter().enumerate().fold(shapes, add);
        let plots: Vec<Plot> = vec![shapes.into(), line.into(), points.into()];
        let layout = layout(&plots)
            .with_x_label(label(x_label))
            .with_y_label(label(y_label))
            .with_legend_entries(vec![
                entry("simulated", color::SKY, LegendShape::Rect),
                entry("observed", color::BLACK, LegendShape::Circle),
            ]);
        let layout = if count > 9 { layout.with_x_tick_rotate(-60.0) } else { layout };
        Some(render(plots, layout, [WIDTH, HEIGHT], caption.into()))
    }
}

/// An estimate with its interval.
#[derive(Clone, Debug)]
pub struct Interval {
    /// Its name.
    pub label: String,
    /// The estimate.
    pub estimate: f64,
    /// Its bounds.
    pub bounds: [f64; 2],
}

impl Interval {
    /// A forest plot, with any pooled estimate last. Rows that are not finite are left out.
    pub fn forest(
        studies: Vec<Self>,
        pooled: Option<Self>,
        x_label: &str,
        caption: impl Into<String>,
    ) -> Option<Figure> {
        let rows = studies
            .into_iter()
            .map(|study| (study, color::BLUE))
            .chain(pooled.map(|pooled| (pooled, color::VERMILION)));
        let rows: Vec<_> = rows
            .filter(|(row, _)| (row.estimate + row.bounds[0] + row.bounds[1]).is_finite())
            .collect();
        let longest = rows.iter().map(|(row, _)| row.label.chars().count()).max()?;
        let width = WIDTH.max(INTERVALS + LETTER * longest as f64);
        let height = 90.0 + ROW * rows.len() as f64;
        let add = |plot: ForestPlot, (row, color): (Self, &str)| {
            let [low, high] = row.bounds;
            plot.with_colored_row(label(&row.label), row.estimate, low, high, color)
        };
        let plots: Vec<Plot> =
            vec![rows.into_iter().fold(ForestPlot::new().with_null_value(0.0), add).into()];
        let layout = layout(&plots).with_x_label(label(x_label));
        Some(render(plots, layout, [width, height], caption.into()))
    }
}
