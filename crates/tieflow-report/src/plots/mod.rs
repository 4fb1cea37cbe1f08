//! Plots with axes. Charts and heatmaps are checked here in every build, and drawn by `draw`, which
//! needs the `plots` feature.

#![cfg_attr(not(feature = "plots"), expect(dead_code, reason = "only `draw` reads the data"))]

pub mod bars;
pub mod chart;
#[cfg(feature = "plots")]
mod draw;
pub mod forest;
mod frame;
pub mod heatmap;
pub mod violins;

use crate::figure::Figure;

/// The data of a plot, all finite and not empty.
enum Plot {
    Chart(chart::Chart),
    Heatmap(heatmap::Heatmap),
}

impl Plot {
    #[cfg(feature = "plots")]
    fn figure(self, caption: String) -> Option<Figure> {
        Some(match self {
            Self::Chart(chart) => draw::chart(chart, caption),
            Self::Heatmap(heatmap) => draw::heatmap(heatmap, caption),
        })
    }

    #[cfg(not(feature = "plots"))]
    fn figure(self, _caption: String) -> Option<Figure> {
        None
    }
}
