//! A picture that stands alone as an SVG file, or within a page.

use html_escape::encode_text;

use crate::terminal::printable;

const FONTS: &str = "DejaVu Sans, Verdana, Liberation Sans, Arial, sans-serif";

/// A picture with its caption.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) caption: String,
    pub(crate) svg: String,
}

impl Figure {
    /// Frames SVG elements. With its view box, a narrow page scales the picture and does not crop it.
    pub(crate) fn new(caption: String, [width, height]: [f64; 2], elements: &str) -> Self {
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" font-family=\"{FONTS}\" role=\"img\">\
             <title>{}</title>{elements}</svg>\n",
            text(&caption)
        );
        Self { caption, svg }
    }
}

/// Text as the content of an SVG element.
pub(crate) fn text(text: &str) -> String {
    encode_text(&printable(text)).into()
}

/// Text for the plotting library, which escapes markup but would set `$...$` as a formula.
pub(crate) fn label(text: &str) -> String {
    printable(text).replace('$', "\\$")
}
