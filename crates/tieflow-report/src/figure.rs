//! An SVG image with its caption, for a file or a page.

use maud::{Markup, html};

use crate::text::printable;

const FONTS: &str = "DejaVu Sans, Verdana, Liberation Sans, Arial, sans-serif";

/// A picture with its caption.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) caption: String,
    pub(crate) svg: Markup,
}

impl Figure {
    /// Wraps SVG elements. With its view box, a narrow page scales the picture and does not crop it.
    pub(crate) fn new(caption: String, [width, height]: [f64; 2], elements: Markup) -> Self {
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) }
                width=(width) height=(height) font-family=(FONTS) role="img" {
                title { (printable(&caption)) }
                (elements)
            } "\n"
        };
        Self { caption, svg }
    }
}
