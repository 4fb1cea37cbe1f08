//! Estimates with their intervals, one below the other.

use maud::html;

use super::frame::{Rows, line, points, round, sheet};
use crate::color;
use crate::figure::Figure;

const ROW_HEIGHT: f64 = 20.0;
/// More rows than this are too thin for labels, so that the figure fits a page.
const MOST_LABELS: usize = 40;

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
    /// A forest plot with a line at zero, and with any pooled estimate last, as a diamond. Rows
    /// that are not finite are left out. Over 40 studies lose their labels.
    pub fn forest(
        studies: Vec<Self>,
        pooled: Option<Self>,
        x_label: &str,
        caption: impl Into<String>,
    ) -> Option<Figure> {
        Self::forest_around(Some(0.0), studies, pooled, x_label, caption)
    }

    /// The same with the line at another value, or with none.
    pub fn forest_around(
        reference: Option<f64>,
        mut studies: Vec<Self>,
        pooled: Option<Self>,
        x_label: &str,
        caption: impl Into<String>,
    ) -> Option<Figure> {
        let is_finite = |row: &Self| (row.estimate + row.bounds[0] + row.bounds[1]).is_finite();
        studies.retain(is_finite);
        let (pooled, reference) = (pooled.filter(is_finite), reference.filter(|x| x.is_finite()));
        studies.first().or(pooled.as_ref())?;

        let is_thin = studies.len() > MOST_LABELS;
        let height = if is_thin { (500.0 / studies.len() as f64).min(8.0) } else { ROW_HEIGHT };
        let label = |row: &Self| if is_thin { String::new() } else { row.label.clone() };
        let mut labels: Vec<_> = studies.iter().map(label).collect();
        let last = labels.len() + (ROW_HEIGHT / height / 2.0) as usize;
        if let Some(pooled) = &pooled {
            labels.resize(last + 1 + (ROW_HEIGHT / height / 2.0) as usize, String::new());
            labels[last].clone_from(&pooled.label);
        }
        let values = studies
            .iter()
            .chain(&pooled)
            .flat_map(|row| [row.estimate].into_iter().chain(row.bounds));
        let rows = Rows::new(labels, height, values.chain(reference), [10.0, 30.0]);
        let (x, [stroke, radius]) =
            (|value| rows.scale.at(value), if is_thin { [0.8, 1.6] } else { [1.8, 3.8] });
        let picture = html! {
            (rows.axes(x_label, reference))
            @for (row, Self { estimate, bounds: [low, high], .. }) in studies.iter().enumerate() {
                @let y = rows.middle(row);
                (line([x(*low), y], [x(*high), y], color::BLUE, stroke))
                circle cx=(round(x(*estimate))) cy=(round(y)) r=(radius) fill=(color::BLUE) {}
            }
            @if let Some(Self { estimate, bounds: [low, high], .. }) = pooled {
                @let (y, middle) = (rows.middle(last), x(estimate));
                @let corners = [[x(low), y], [middle, y - 7.0], [x(high), y], [middle, y + 7.0]];
                polygon points=(points(corners)) fill=(color::VERMILION) stroke=(color::VERMILION) {}
            }
        };
        Some(Figure::new(caption.into(), rows.size, sheet(picture)))
    }
}
