//! Draws plots with kuva. No other module depends on it.

use std::sync::Arc;

use kuva::plot::{BandPlot, LegendEntry, LegendShape, LineStyle, MarkerShape};
use kuva::prelude::{Layout, LinePlot, Plot, ScatterPlot, TickFormat};
use maud::{Markup, PreEscaped, html};

use super::chart::{Axis, Chart, Series, Vertical};
use super::heatmap::Heatmap;
use crate::color;
use crate::figure::Figure;
use crate::text::printable;

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 380.0;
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
/// Series differ in more than colour, so that they can be told apart in greyscale.
const DASHES: [&str; 4] = ["none", "7 3", "2 2.5", "8 3 2 3"];
const MARKERS: [MarkerShape; 4] =
    [MarkerShape::Circle, MarkerShape::Triangle, MarkerShape::Square, MarkerShape::Diamond];

pub(super) fn chart(chart: Chart, caption: String) -> Figure {
    let (plots, legend) = series(chart.series);
    let [x_label, y_label] = chart.labels.each_ref().map(|text| label(text));
    let scaled = |label, is_log| if is_log { label + ", log scale" } else { label };
    let layout = layout(&plots)
        .with_legend_entries(legend)
        .with_x_label(scaled(x_label, chart.axis == Axis::Logarithmic))
        .with_y_label(scaled(y_label, chart.vertical == Vertical::Logarithmic));
    let layout = match chart.axis {
        Axis::Linear => layout,
        Axis::Logarithmic => layout.with_log_x().with_x_tick_format(log_ticks()),
        Axis::Steps(first, last) => layout
            .with_x_axis_min(first as f64)
            .with_x_axis_max(last.max(first + 1) as f64)
            .with_x_tick_step(1.0),
    };
    let is_negative = plots.iter().filter_map(Plot::bounds).any(|(_, (low, _))| low < 0.0);
    let layout = match chart.vertical {
        Vertical::FromZero if !is_negative => layout.with_y_axis_min(0.0),
        Vertical::FromZero | Vertical::Free => layout,
        Vertical::Logarithmic => layout.with_log_y().with_y_tick_format(log_ticks()),
    };
    render(plots, layout, [WIDTH, HEIGHT], caption)
}

/// The plot and the legend entry of each series. Bands are drawn first.
fn series(series: Vec<(String, Series)>) -> (Vec<Plot>, Vec<LegendEntry>) {
    let (mut plots, mut legend) = (Vec::<Plot>::new(), Vec::new());
    let (mut lines, mut scatters) = (0, 0);
    for (name, series) in series {
        let color = COLORS[(lines + scatters) % COLORS.len()];
        match series {
            Series::Line(points) => {
                let dashes = DASHES[lines % DASHES.len()];
                // Dashes would blur a line that turns at every pixel.
                let (dashes, width) =
                    if points.len() > 300 { (DASHES[0], 1.2) } else { (dashes, 2.5) };
                let line =
                    LinePlot::new().with_data(points).with_color(color).with_stroke_width(width);
                plots.push(line.with_line_style(LineStyle::Custom(dashes.into())).into());
                let solid = entry(&name, color, LegendShape::Line);
                legend.push(LegendEntry { dasharray: Some(dashes.into()), ..solid });
                lines += 1;
            }
            Series::Points(points) => {
                let marker = MARKERS[scatters % MARKERS.len()];
                let size = if points.len() > 200 { 2.0 } else { 3.5 };
                let points = ScatterPlot::new().with_data(points).with_color(color).with_size(size);
                plots.push(points.with_marker(marker).into());
                legend.push(entry(&name, color, LegendShape::Marker(marker)));
                scatters += 1;
            }
            Series::Band(ranges) => {
                let [lows, highs] =
                    [0, 1].map(|side| ranges.iter().map(move |(_, ends)| ends[side]));
                let band = BandPlot::new(ranges.iter().map(|&(x, _)| x), lows, highs);
                plots.insert(0, band.with_color(GREY).with_opacity(0.8).into());
                legend.push(entry(&name, GREY, LegendShape::Rect));
            }
        }
    }
    (plots, legend)
}

pub(super) fn heatmap(heatmap: Heatmap, caption: String) -> Figure {
    /// An axis with more cells than this has no room for their names.
    const MOST_NAMES: usize = 20;
    /// The width left for the title of the colour bar, which kuva does not draw.
    const LEGEND: f64 = 22.0;

    let ((y_label, mut rows), (x_label, columns)) = (heatmap.rows, heatmap.columns);
    // kuva draws from the bottom up.
    rows.reverse();
    let values = heatmap.values.chunks(columns.len()).rev().map(<[f64]>::to_vec);
    let cells = kuva::plot::Heatmap::new().with_data(values);
    let plots: Vec<Plot> = vec![cells.with_cell_size(1.0).into()];
    let shown = |names: Vec<String>| {
        let shown = |name: &String| if names.len() > MOST_NAMES { "".into() } else { label(name) };
        names.iter().map(shown).collect()
    };
    let layout = layout(&plots)
        .with_x_categories(shown(columns))
        .with_y_categories(shown(rows))
        .with_show_grid(false)
        .with_x_tick_rotate(-30.0)
        .with_x_label(label(&x_label))
        .with_y_label(label(&y_label));
    let transform = format!("translate({} {}) rotate(-90)", WIDTH - 8.0, HEIGHT / 2.0 - 20.0);
    let picture = html! {
        (elements(plots, layout, [WIDTH - LEGEND, HEIGHT]))
        text transform=(transform) text-anchor="middle" font-size="15" { (printable(&heatmap.legend)) }
    };
    Figure::new(caption, [WIDTH, HEIGHT], picture)
}

/// Text for kuva, which escapes markup but would set `$...$` as a formula.
fn label(text: &str) -> String {
    printable(text).replace('$', "\\$")
}

fn entry(name: &str, color: &str, shape: LegendShape) -> LegendEntry {
    LegendEntry { label: label(name), color: color.into(), shape, dasharray: None }
}

/// kuva's own labels mix `1e-1` with `0.050`.
fn log_ticks() -> TickFormat {
    TickFormat::Custom(Arc::new(|tick| {
        if (0.0009..1e5).contains(&tick) {
            (tick as f32).to_string()
        } else {
            format!("{tick:.0e}")
        }
    }))
}

/// Axes for the plots, with a font that is legible in a journal's column.
fn layout(plots: &[Plot]) -> Layout {
    let layout = Layout::auto_from_plots(plots).with_legend_box(false);
    layout.with_tick_size(14).with_body_size(14).with_label_size(15)
}

fn render(plots: Vec<Plot>, layout: Layout, size: [f64; 2], caption: String) -> Figure {
    Figure::new(caption, size, elements(plots, layout, size))
}

/// kuva's SVG without its root element and its clipping. The clipping would cut the points on an
/// axis in half, and its ids would clash between the figures of one notebook.
fn elements(plots: Vec<Plot>, layout: Layout, [width, height]: [f64; 2]) -> Markup {
    let svg = kuva::render_to_svg(plots, layout.with_width(width).with_height(height));
    let unwanted = [("<svg ", ">"), ("<defs>", "</defs>"), (" clip-path=\"", "\""), ("</svg", ">")];
    PreEscaped(unwanted.into_iter().fold(svg, |svg, (start, end)| {
        let parts = svg.split_once(start).and_then(|(a, b)| Some([a, b.split_once(end)?.1]));
        parts.map(|parts| parts.concat()).unwrap_or(svg)
    }))
}
