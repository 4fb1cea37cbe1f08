//! Tables and figures for tieflow's results, in every format that tieflow writes.
//!
//! A [`Document`] is a list of headings, paragraphs, [`Table`]s and [`Figure`]s. Build it once, and
//! write it as terminal text, Markdown or one self-contained HTML file. Its tables can also be
//! written as LaTeX and CSV, and its figures as SVG. This crate knows no model and opens no file.
//!
//! Pass all text unescaped. Each format escapes it, so a name in a user's data is never read as
//! markup or as a spreadsheet formula.
//!
//! ```
//! use tieflow_report::{Axis, Cell, Chart, Document, Format, Table};
//!
//! let mut table = Table::new("Ties by wave", ["wave", "ties", "density"]);
//! table.row([Cell::from("<first>"), Cell::from(113), Cell::number(0.04612, 3)]);
//! assert_eq!(table.render(Format::Csv), "wave,ties,density\n<first>,113,0.04612\n");
//!
//! let chart = Chart::new(Axis::Steps(1, 2), "wave", "ties");
//! let mut report = Document::new("Friendship");
//! report.table(table);
//! report.figure(chart.line("observed", [(1.0, 113.0), (2.0, 116.0)]).figure("Ties"));
//! assert!(report.html().contains("&lt;first&gt;"));
//! assert!(report.terminal(None).contains("0.046"));
//! ```
//!
//! # Features
//!
//! `plots`, on by default, draws [`Chart`] and [`Heatmap`] with kuva.
//! Without it the same code compiles, those types give no figure, and reports leave them out.
//! [`Bars`], [`Violin`], [`Interval`] and [`Sociogram`] are always drawn.
//!
//! # Extending it
//!
//! | To add | Change |
//! |---|---|
//! | A table format | A file in `formats/` that escapes text and draws a table, and a variant of [`Format`] |
//! | A plot | A file in `plots/` that checks its data, and draws them on the axes of `plots/frame.rs` or through `plots/draw.rs` |
//! | A kind of block | A variant of `Block` in `document.rs`. The compiler then names each format that lacks it |
//!
//! Add it to `tests/formats.rs` too, which puts markup into every text and checks that it is escaped.

mod cell;
pub mod color;
mod document;
mod figure;
mod formats;
mod plots;
mod sociogram;
mod table;
mod text;

pub use cell::Cell;
pub use document::Document;
pub use figure::Figure;
pub use formats::Format;
pub use plots::bars::{Bar, Bars};
pub use plots::chart::{Axis, Chart, Vertical};
pub use plots::forest::Interval;
pub use plots::heatmap::Heatmap;
pub use plots::violins::Violin;
pub use sociogram::{Node, Sociogram, spring_layout};
pub use table::Table;
pub use text::printable;
