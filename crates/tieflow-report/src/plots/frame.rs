//! Scales and axes for the plots that are written as SVG directly.

use maud::{Markup, html};

use crate::text::printable;

pub(super) const WIDTH: f64 = 600.0;
pub(super) const FONT: f64 = 13.0;
pub(super) const GRID: &str = "#e2e2e2";
/// A longer label loses its middle.
const MOST_LETTERS: usize = 60;

/// About the most that a text takes at the size [`FONT`].
pub(super) fn text_width(text: &str) -> f64 {
    let width = |letter: char| match letter {
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{2e80}'.. => 1.0,
        ' ' | '.' | ',' | ':' | ';' | '(' | ')' | '-' | 'i' | 'l' | 'j' | 'f' | 't' | 'r' => 0.4,
        'a'..='z' | '0'..='9' | '_' => 0.64,
        _ => 0.82,
    };
    FONT * shortened(text).chars().map(width).sum::<f64>()
}

fn shortened(text: &str) -> String {
    let letters: Vec<_> = printable(text).chars().collect();
    match letters.len().checked_sub(MOST_LETTERS / 2) {
        Some(tail) if letters.len() > MOST_LETTERS => {
            letters[..MOST_LETTERS / 2].iter().chain(&['…']).chain(&letters[tail..]).collect()
        }
        _ => letters.into_iter().collect(),
    }
}

pub(super) fn round(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// A text whose middle is at the height `y`. `anchor` is `start`, `middle` or `end`.
pub(super) fn text([x, y]: [f64; 2], anchor: &str, content: &str) -> Markup {
    html! { text x=(round(x)) y=(round(y + 0.35 * FONT)) text-anchor=(anchor) { (shortened(content)) } }
}

pub(super) fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], color: &str, width: f64) -> Markup {
    let [x1, y1, x2, y2] = [x1, y1, x2, y2].map(round);
    html! { line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke=(color) stroke-width=(width) {} }
}

/// The `points` of a polygon or polyline.
pub(super) fn points(all: impl IntoIterator<Item = [f64; 2]>) -> String {
    all.into_iter().map(|[x, y]| format!("{},{} ", round(x), round(y))).collect()
}

/// The elements on white, in the font of all labels.
pub(super) fn sheet(elements: Markup) -> Markup {
    html! { rect width="100%" height="100%" fill="white" {} g font-size=(FONT) { (elements) } }
}

/// A range of values, laid between two coordinates.
pub(super) struct Scale {
    values: [f64; 2],
    pub ends: [f64; 2],
}

impl Scale {
    /// One that spans some finite values, with a margin.
    pub fn new(values: impl IntoIterator<Item = f64>, ends: [f64; 2]) -> Self {
        let span = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
        let [low, high] = values.into_iter().fold([f64::MAX, f64::MIN], span);
        let is_wide = high - low > 1e-9 * high.abs();
        let margin = if is_wide { 0.04 * (high - low) } else { 0.5 * high.abs().max(1.0) };
        Self { values: [low - margin, high + margin], ends }
    }

    pub fn at(&self, value: f64) -> f64 {
        let ([low, high], [first, last]) = (self.values, self.ends);
        first + (last - first) * (value - low) / (high - low)
    }

    /// The coordinates and labels of some round values.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let [low, high] = self.values;
        let least = (high - low) / ((self.ends[1] - self.ends[0]).abs() / 45.0).clamp(2.0, 8.0);
        let power = least.log10().floor();
        let steps = [1.0, 2.0, 5.0, 10.0].map(|units| units * 10_f64.powf(power));
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(least);
        let decimals = (-(step * 1.001).log10().floor()).max(0.0) as usize;
        let tick = |k: i64| {
            let value = k as f64 * step;
            let label = match (1e-4..1e5).contains(&step) || k == 0 {
                true => format!("{value:.*}", if k == 0 { 0 } else { decimals }),
                false => format!("{:e}", value as f32),
            };
            (self.at(value), label.replace('-', "−"))
        };
        ((low / step).ceil() as i64..=(high / step).floor() as i64).take(20).map(tick).collect()
    }
}

/// Labelled rows above a horizontal axis.
pub(super) struct Rows {
    pub scale: Scale,
    pub top: f64,
    /// That of one row.
    pub height: f64,
    labels: Vec<String>,
    pub size: [f64; 2],
}

impl Rows {
    /// `margins` are the room above the rows and to their right.
    pub fn new(
        labels: Vec<String>,
        height: f64,
        values: impl IntoIterator<Item = f64>,
        [top, right]: [f64; 2],
    ) -> Self {
        const LEAST_PLOT_WIDTH: f64 = 280.0;
        let left = 20.0 + labels.iter().map(|label| text_width(label)).fold(10.0, f64::max);
        let width = WIDTH.max(left + LEAST_PLOT_WIDTH + right).ceil();
        let size = [width, (top + height * labels.len() as f64 + 54.0).ceil()];
        Self { scale: Scale::new(values, [left, width - right]), top, height, labels, size }
    }

    /// The height of the middle of a row.
    pub fn middle(&self, row: usize) -> f64 {
        self.top + self.height * (row as f64 + 0.5)
    }

    /// The labels, the grid and the axis, with a line at any value of reference.
    pub fn axes(&self, title: &str, reference: Option<f64>) -> Markup {
        let ([left, right], bottom) =
            (self.scale.ends, self.top + self.height * self.labels.len() as f64 + 4.0);
        let centre = (left + right).min(2.0 * self.size[0] - text_width(title) - 8.0) / 2.0;
        html! {
            @for (x, label) in self.scale.ticks() {
                (line([x, self.top], [x, bottom], GRID, 1.0))
                (line([x, bottom], [x, bottom + 5.0], "black", 1.0))
                (text([x, bottom + 15.0], "middle", &label))
            }
            @if let Some(x) = reference.map(|value| self.scale.at(value)) {
                (line([x, self.top], [x, bottom], "#555", 1.0))
            }
            (line([left, bottom], [right, bottom], "black", 1.0))
            (text([centre, bottom + 37.0], "middle", title))
            @for (row, label) in self.labels.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
                (text([left - 8.0, self.middle(row)], "end", label))
            }
        }
    }
}
