//! Line charts.

use kuva::prelude::{Layout, LegendPosition, LinePlot, Plot};

use crate::color;
use crate::document::Figure;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 360.0;
const COLORS: [&str; 4] = [color::BLUE, color::VERMILION, color::GREEN, color::PURPLE];

/// Named series over steps numbered from 1, such as waves.
#[derive(Clone, Debug)]
pub struct LineChart {
    /// What the steps are.
    pub x_label: String,
    /// What the values are, with their unit.
    pub y_label: String,
    /// Each series' name and values; `None` is left out.
    pub series: Vec<(String, Vec<Option<f64>>)>,
}

impl LineChart {
    /// The picture, with the vertical axis starting at zero.
    pub fn figure(&self, caption: impl Into<String>) -> Figure {
        let line = |((name, values), color): (&(String, Vec<Option<f64>>), &&str)| {
            let points = (1..)
                .zip(values)
                .filter_map(|(x, y)| Some((f64::from(x), y.filter(|y| y.is_finite())?)));
            let line = LinePlot::new().with_data(points.collect::<Vec<_>>());
            Plot::from(line.with_color(*color).with_stroke_width(2.5).with_legend(name))
        };
        let plots: Vec<_> = self.series.iter().zip(COLORS.iter().cycle()).map(line).collect();
        let steps = self.series.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
        let layout = Layout::auto_from_plots(&plots)
            .with_x_label(&self.x_label)
            .with_y_label(&self.y_label)
            .with_x_axis_min(1.0)
            .with_x_axis_max(steps.max(2) as f64)
            .with_x_tick_step(1.0)
            .with_y_axis_min(0.0)
            .with_width(WIDTH)
            .with_height(HEIGHT)
            .with_legend_position(LegendPosition::OutsideRightTop);
        // Without a view box, a narrow page would crop the chart and not scale it.
        let svg = kuva::render_to_svg(plots, layout).replacen(
            "<svg ",
            &format!("<svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" "),
            1,
        );
        Figure { caption: caption.into(), svg }
    }
}
