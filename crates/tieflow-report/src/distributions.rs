//! Violin and forest plots.

use kuva::prelude::{ForestPlot, Layout, LinePlot, Plot, ViolinPlot};

use crate::chart::{HEIGHT, render};
use crate::color;
use crate::figure::{Figure, label};

/// The height of one row of a forest plot.
const ROW: f64 = 18.0;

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
        let line =
            LinePlot::new().with_data(observed).with_color(color::VERMILION).with_stroke_width(2.5);
        // Counts are lumpy, so the bandwidth is fixed; the values should be standardised.
        let shapes =
            ViolinPlot::new().with_color(color::SKY).with_bandwidth(0.35).with_kde_samples(40);
        let shapes = violins.into_iter().fold(shapes, |shapes, violin| {
            shapes.with_group(label(&violin.label), violin.simulated)
        });
        let plots: Vec<Plot> = vec![shapes.into(), line.into()];
        let layout = Layout::auto_from_plots(&plots)
            .with_x_label(label(x_label))
            .with_y_label(label(y_label))
            .with_x_tick_rotate(-45.0);
        Some(render(plots, layout, HEIGHT, caption.into()))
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
    /// A forest plot of some studies above their pooled estimate. Rows that are not finite are left out.
    pub fn forest(
        studies: Vec<Self>,
        pooled: Self,
        x_label: &str,
        caption: impl Into<String>,
    ) -> Figure {
        let rows = studies
            .into_iter()
            .map(|study| (study, color::BLUE))
            .chain([(pooled, color::VERMILION)]);
        let rows: Vec<_> = rows
            .filter(|(row, _)| (row.estimate + row.bounds[0] + row.bounds[1]).is_finite())
            .collect();
        let height = 110.0 + ROW * rows.len() as f64;
        let add = |plot: ForestPlot, (row, color): (Self, &str)| {
            let [low, high] = row.bounds;
            plot.with_colored_row(label(&row.label), row.estimate, low, high, color)
        };
        let plots: Vec<Plot> =
            vec![rows.into_iter().fold(ForestPlot::new().with_null_value(0.0), add).into()];
        let layout = Layout::auto_from_plots(&plots).with_x_label(label(x_label));
        render(plots, layout, height, caption.into())
    }
}
