//! Plots with axes. Their data are checked here in every build, and `draw` needs the `plots` feature.

#![cfg_attr(not(feature = "plots"), expect(dead_code, reason = "only `draw` reads the data"))]

pub mod chart;
pub mod distributions;
#[cfg(feature = "plots")]
mod draw;
pub mod heatmap;

use crate::figure::Figure;

/// The data of a plot, all finite and not empty.
enum Plot<'a> {
    Chart(chart::Chart),
    Violins {
        violins: Vec<distributions::Violin>,
        labels: [&'a str; 2],
    },
    /// Each row has its colour.
    Forest {
        rows: Vec<(distributions::Interval, &'a str)>,
        x_label: &'a str,
    },
    Heatmap(heatmap::Heatmap),
}

impl Plot<'_> {
    #[cfg(feature = "plots")]
    fn figure(self, caption: String) -> Option<Figure> {
        Some(match self {
            Self::Chart(chart) => draw::chart(chart, caption),
            Self::Violins { violins, labels } => draw::violins(violins, labels, caption),
            Self::Forest { rows, x_label } => draw::forest(rows, x_label, caption),
            Self::Heatmap(heatmap) => draw::heatmap(heatmap, caption),
        })
    }

    #[cfg(not(feature = "plots"))]
    fn figure(self, _caption: String) -> Option<Figure> {
        None
    }
}
