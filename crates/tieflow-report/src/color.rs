//! Okabe and Ito's colours, which stay distinct under colour blindness.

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
