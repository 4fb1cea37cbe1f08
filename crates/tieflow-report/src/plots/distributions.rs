//! Violin and forest plots.

use super::Plot;
use crate::color;
use crate::figure::Figure;

/// A simulated distribution, and the observed value to compare with it.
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
        labels: [&str; 2],
        caption: impl Into<String>,
    ) -> Option<Figure> {
        let is_drawable = |violin: &Self| {
            !violin.simulated.is_empty()
                && violin.simulated.iter().chain([&violin.observed]).all(|x| x.is_finite())
        };
        if violins.is_empty() || !violins.iter().all(is_drawable) {
            return None;
        }
        Plot::Violins { violins, labels }.figure(caption.into())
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
        rows.first()?;
        Plot::Forest { rows, x_label }.figure(caption.into())
    }
}
