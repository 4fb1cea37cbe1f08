//! Simulated distributions beside observed values.

use maud::{Markup, html};

use super::frame::{GRID, Rows, Scale, WIDTH, line, points, round, sheet, text, text_width};
use crate::cell::Cell;
use crate::color;
use crate::figure::Figure;

const HEIGHT: f64 = 400.0;
const FILL: &str = "#cfe3f1";
/// The axis ends at this many standard deviations. An observed value beyond is drawn as an arrow.
const FURTHEST: f64 = 9.0;
/// The points along an outline.
const STEPS: usize = 48;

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

/// A violin in standard deviations from its mean.
struct Shape {
    label: String,
    /// The observed value and the mean, in their own unit.
    numbers: [String; 2],
    observed: f64,
    /// At 2.5%, 25%, 50%, 75% and 97.5%.
    quantiles: [f64; 5],
    /// Values, with their densities as shares of the highest.
    outline: Vec<[f64; 2]>,
}

impl Shape {
    fn new(Violin { label, mut simulated, observed }: Violin) -> Self {
        simulated.sort_by(f64::total_cmp);
        let count = simulated.len() as f64;
        let mean = simulated.iter().sum::<f64>() / count;
        let sd = (simulated.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt();
        let is_count = simulated.iter().chain([&observed]).all(|x| x.fract() == 0.0);
        // A count that hardly varies is shown in whole units.
        let least = if is_count { 1.0 } else { ((observed - mean).abs() / 1e3).max(1e-300) };
        let unit = sd.max(least);
        let at = |share: f64| (simulated[(share * (count - 1.0)).round() as usize] - mean) / unit;
        let [low, high] = [at(0.001), at(0.999)].map(|end| end.clamp(-FURTHEST, FURTHEST));
        // The kernel is wide enough to hide the steps of a count.
        let bandwidth = if is_count { (0.6 / unit).max(0.3) } else { 0.3 };
        let sample: Vec<_> = (0..200).map(|k| at((f64::from(k) + 0.5) / 200.0)).collect();
        let density =
            |x: f64| sample.iter().map(|own| (-0.5 * ((x - own) / bandwidth).powi(2)).exp()).sum();
        let values = (0..=STEPS).map(|k| low + (high - low) * k as f64 / STEPS as f64);
        let mut outline: Vec<[f64; 2]> = values.map(|x| [x, density(x)]).collect();
        let highest = outline.iter().fold(f64::MIN_POSITIVE, |most, own| most.max(own[1]));
        outline.iter_mut().for_each(|own| own[1] /= highest);
        let decimals = (1.0 - unit.log10().floor()).clamp(1.0, 8.0) as usize;
        let shown = |value: f64, decimals| match value.abs() < 1e9 {
            true => Cell::number(value, decimals).shown().replace('-', "−"),
            false => format!("{value:.3e}"),
        };
        Self {
            label,
            numbers: [shown(observed, if is_count { 0 } else { decimals }), shown(mean, decimals)],
            observed: (observed - mean) / unit,
            quantiles: [0.025, 0.25, 0.5, 0.75, 0.975].map(|q| at(q).clamp(-FURTHEST, FURTHEST)),
            outline,
        }
    }

    fn shown(&self) -> f64 {
        self.observed.clamp(-FURTHEST, FURTHEST)
    }

    fn extent(&self) -> [f64; 5] {
        [-2.5, 2.5, self.shown(), self.outline[0][0], self.outline[STEPS][0]]
    }
}

impl Violin {
    /// Violins with boxes, each on its own standardised scale, and a line through the observed
    /// values. They stand side by side if their labels fit, and else lie one below the other.
    /// There is no figure without a violin, or if one has a value that is not finite.
    pub fn figure(
        violins: Vec<Self>,
        labels: [&str; 2],
        caption: impl Into<String>,
    ) -> Option<Figure> {
        let is_drawable = |violin: &Self| {
            !violin.simulated.is_empty()
                && violin.simulated.iter().chain([&violin.observed]).all(|x| x.abs() < 1e150)
        };
        if violins.is_empty() || !violins.iter().all(is_drawable) {
            return None;
        }
        let shapes: Vec<_> = violins.into_iter().map(Shape::new).collect();
        let (size, picture) = upright(&shapes, labels).unwrap_or_else(|| lying(&shapes, labels));
        Some(Figure::new(caption.into(), size, sheet(picture)))
    }
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> f64 {
    texts.map(|own| text_width(own)).fold(0.0, f64::max)
}

fn upright(shapes: &[Shape], [x_label, y_label]: [&str; 2]) -> Option<([f64; 2], Markup)> {
    let (left, right) = (80.0, WIDTH - 16.0);
    let column = (right - left) / shapes.len() as f64;
    // Texts that are wider than a column alternate between two lines.
    let [label_lines, number_lines] = [
        widest(shapes.iter().map(|own| &own.label)),
        widest(shapes.iter().map(|own| &own.numbers[0])),
    ]
    .map(|width| ((width + 4.0) / column).ceil().max(1.0) as usize);
    if label_lines.max(number_lines) > 2 || shapes.len() > 21 || shapes.len() < 3 {
        return None;
    }
    let (top, bottom) =
        (12.0 + 16.0 * number_lines as f64, HEIGHT - 34.0 - 16.0 * label_lines as f64);
    let scale = Scale::new(shapes.iter().flat_map(Shape::extent), [bottom, top]);
    let x = |k: usize| left + column * (k as f64 + 0.5);
    let turned = format!("translate(22 {}) rotate(-90)", (top + bottom) / 2.0);
    let picture = html! {
        @for (y, label) in scale.ticks() {
            (line([left, y], [right, y], GRID, 1.0))
            (line([left - 5.0, y], [left, y], "black", 1.0))
            (text([left - 8.0, y], "end", &label))
        }
        polyline points=(points([[left, top], [left, bottom], [right, bottom]])) fill="none" stroke="black" {}
        g transform=(turned) { (text([0.0, 0.0], "middle", y_label)) }
        (text([(left + right) / 2.0, HEIGHT - 14.0], "middle", x_label))
        @for (k, shape) in shapes.iter().enumerate() {
            (text([x(k), bottom + 14.0 + 16.0 * (k % label_lines) as f64], "middle", &shape.label))
        }
        g fill=(color::VERMILION) {
            (text([2.0, 14.0], "start", "observed"))
            @for (k, shape) in shapes.iter().enumerate() {
                (text([x(k), 14.0 + 16.0 * (k % number_lines) as f64], "middle", &shape.numbers[0]))
            }
        }
        (marks(shapes, (0.43 * column).min(26.0), true, |k, across, value| [x(k) + across, scale.at(value)]))
    };
    Some(([WIDTH, HEIGHT], picture))
}

fn lying(shapes: &[Shape], [row_label, x_label]: [&str; 2]) -> ([f64; 2], Markup) {
    let headings = ["observed", "mean"];
    let widths = [0, 1].map(|k| {
        widest(shapes.iter().map(|own| &own.numbers[k])).max(text_width(headings[k])) + 14.0
    });
    let rows = Rows::new(
        shapes.iter().map(|own| own.label.clone()).collect(),
        (600.0 / shapes.len() as f64).clamp(16.0, 44.0),
        shapes.iter().flat_map(Shape::extent),
        [28.0, widths[0] + widths[1] + 8.0],
    );
    let ends = [widths[0], widths[0] + widths[1]].map(|width| rows.scale.ends[1] + width);
    let picture = html! {
        (rows.axes(x_label, None))
        (text([8.0, 14.0], "start", row_label))
        @for (k, color) in [color::VERMILION, "black"].into_iter().enumerate() {
            g fill=(color) {
                (text([ends[k], 14.0], "end", headings[k]))
                @for (row, shape) in shapes.iter().enumerate() {
                    (text([ends[k], rows.middle(row)], "end", &shape.numbers[k]))
                }
            }
        }
        (marks(shapes, 0.45 * rows.height, false, |k, across, value| [rows.scale.at(value), rows.middle(k) + across]))
    };
    (rows.size, picture)
}

/// `at` gives the point of a violin, an offset across it, and a value.
fn marks(
    shapes: &[Shape],
    half: f64,
    is_joined: bool,
    at: impl Fn(usize, f64, f64) -> [f64; 2],
) -> Markup {
    let observed = shapes.iter().enumerate().map(|(k, own)| at(k, 0.0, own.shown()));
    let (at, narrow) = (&at, (0.3 * half).clamp(2.5, 5.0));
    html! {
        @for (k, Shape { outline, quantiles: [low, first, median, third, high], .. }) in shapes.iter().enumerate() {
            @let side = |sign: f64| outline.iter().map(move |&[x, width]| at(k, sign * half * width, x));
            polygon points=(points(side(1.0).chain(side(-1.0).rev()))) fill=(FILL) stroke=(color::BLUE) stroke-width="0.8" {}
            (line(at(k, 0.0, *low), at(k, 0.0, *high), "black", 1.0))
            @let corners = [(-narrow, first), (narrow, first), (narrow, third), (-narrow, third)];
            polygon points=(points(corners.map(|(across, x)| at(k, across, *x)))) fill="white" stroke="black" {}
            @for x in [low, median, high] { (line(at(k, -narrow, *x), at(k, narrow, *x), "black", 1.0)) }
        }
        @if is_joined {
            polyline points=(points(observed.clone())) fill="none" stroke=(color::VERMILION) stroke-width="1.8" {}
        }
        g fill=(color::VERMILION) stroke="white" stroke-width="0.8" {
            @for ((k, shape), [x, y]) in shapes.iter().enumerate().zip(observed) {
                @if shape.observed.abs() > FURTHEST {
                    @let [base, tip] = [0.955, 1.03].map(|share| share * shape.shown());
                    polygon points=(points([at(k, -6.0, base), at(k, 6.0, base), at(k, 0.0, tip)])) {}
                } @else {
                    circle cx=(round(x)) cy=(round(y)) r="4.2" {}
                }
            }
        }
    }
}
