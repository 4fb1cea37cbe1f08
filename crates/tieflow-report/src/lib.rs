//! Reports as terminal text, Markdown and self-contained HTML; their tables also as LaTeX and CSV, and
//! their figures as SVG.
//!
//! All text is plain. Each format escapes it, so a name from someone's data stays a name.
//!
//! ```
//! use tieflow_report::{Cell, Document, Table};
//!
//! let mut table = Table::new("Ties by wave", ["wave", "ties"]);
//! table.row([Cell::from("<first>"), Cell::from(113)]);
//! let mut report = Document::new("Friendship");
//! report.table(table);
//! assert!(report.html().contains("&lt;first&gt;"));
//! ```

mod cell;
mod chart;
mod distributions;
mod document;
mod figure;
mod heatmap;
mod html;
mod latex;
mod markdown;
mod sociogram;
mod table;
mod terminal;

pub use cell::Cell;
pub use chart::{Axis, Chart, Vertical};
pub use distributions::{Interval, Violin};
pub use document::Document;
pub use figure::Figure;
pub use heatmap::Heatmap;
pub use sociogram::{Node, Sociogram, spring_layout};
pub use table::{Format, Table};
pub use terminal::printable;

/// Okabe and Ito's colours, which stay distinct under colour blindness.
pub mod color {
    /// Blue.
    pub const BLUE: &str = "#0072b2";
    /// Vermilion.
    pub const VERMILION: &str = "#d55e00";
    /// Bluish green.
    pub const GREEN: &str = "#009e73";
    /// Reddish purple.
    pub const PURPLE: &str = "#cc79a7";
    /// Orange.
    pub const ORANGE: &str = "#e69f00";
    /// Sky blue.
    pub const SKY: &str = "#56b4e9";
    /// Black.
    pub const BLACK: &str = "#000000";
    /// Yellow.
    pub const YELLOW: &str = "#f0e442";
}
