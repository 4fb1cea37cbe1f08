//! A table as LaTeX, for `\input`.

mod layout;

use crate::cell::Cell;
use crate::table::{Column, Table};
use crate::text::printable;
use layout::Layout;

/// A longer table may not fit on a page, so it breaks across pages.
const MOST_FLOATING_LINES: usize = 44;

/// Unlike `\raggedright`, this leaves `\\` as the end of the row.
const RAGGED: &str = "\\rightskip0pt plus 1fil\\hangindent1.5em\\relax ";

pub(super) fn draw(table: &Table) -> String {
    let layout = Layout::of(table);
    let (size, specification) = (layout.size(), layout.specification());
    let (title, head, body) = (escape(&table.title), head(table), body(table, &layout));
    let note = table.note.as_ref().map_or(String::new(), |note| {
        let lines: Vec<_> = note.lines().map(escape).collect();
        format!("\\par\\smallskip{{\\footnotesize\\raggedright {}\\par}}\n", lines.join("\n"))
    });
    let (packages, text) = match layout.lines(table) > MOST_FLOATING_LINES {
        true => (
            "booktabs,longtable",
            format!(
                "\\begingroup{size}\n\\begin{{longtable}}{{{specification}}}\n\
                 \\caption{{{title}}} \\\\\n{head}\\endfirsthead\n{head}\\endhead\n\
                 {body}\\end{{longtable}}\n{note}\\endgroup\n"
            ),
        ),
        false => (
            "booktabs",
            format!(
                "\\begin{{table}}[htbp]\n\\centering\n\\caption{{{title}}}\n\\smallskip{size}\n\
                 \\begin{{tabular}}{{{specification}}}\n{head}{body}\\end{{tabular}}\n\
                 {note}\\end{{table}}\n"
            ),
        ),
    };
    format!("% Needs \\usepackage{{{packages}}}{}\n{text}", font_advice(&text))
}

fn font_advice(text: &str) -> &'static str {
    match text.chars().max() {
        Some('\u{180}'..) => ", and XeLaTeX or LuaLaTeX with a font that has the names' letters",
        Some('\u{80}'..) => " and, under pdfLaTeX, \\usepackage[T1]{fontenc}",
        _ => "",
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("{} \\\\\n", cells.collect::<Vec<_>>().join(" & "))
}

fn head(table: &Table) -> String {
    let (mut text, mut rules, mut last) = ("\\toprule\n".to_owned(), String::new(), 0);
    let groups = table.groups();
    if !groups.is_empty() {
        text += &line(groups.into_iter().map(|(name, length)| {
            last += length;
            if name.is_some() {
                rules += &format!("\\cmidrule(lr){{{}-{last}}}", last + 1 - length);
            }
            format!("\\multicolumn{{{length}}}{{c}}{{{}}}", escape(name.unwrap_or("")))
        }));
        text += &(rules + "\n");
    }
    text + &line(table.headings().into_iter().map(escape)) + "\\midrule\n"
}

fn body(table: &Table, layout: &Layout) -> String {
    let (mut text, indent) = (String::new(), if table.has_sections() { "\\quad " } else { "" });
    for (section, cells) in table.lines() {
        if let Some(name) = section {
            text += if text.is_empty() { "" } else { "\\addlinespace\n" };
            let (width, name) = (cells.len(), escape(name));
            text += &format!("\\multicolumn{{{width}}}{{l}}{{\\textit{{{name}}}}} \\\\\n");
        }
        text +=
            &line(cells.iter().zip(&layout.columns).enumerate().map(|(k, (content, &column))| {
                let ragged = if layout.lines_of(k, content) > 1 { RAGGED } else { "" };
                format!("{ragged}{}{}", if k == 0 { indent } else { "" }, cell(content, column))
            }));
    }
    text + "\\bottomrule\n"
}

fn cell(cell: &Cell, column: Column) -> String {
    match (cell, column.padding(cell)) {
        (Cell::Mark(""), _) => String::new(),
        (Cell::Mark(mark), _) => format!("$^{{{}}}$", mark.replace('†', "\\dagger")),
        (Cell::Text(text) | Cell::Link { text, .. }, _) => escape(text),
        (_, padding) => {
            let number = cell.shown().replace('-', "$-$").replace('<', "$<$");
            if padding.is_empty() { number } else { format!("{number}\\hphantom{{{padding}}}") }
        }
    }
}

/// Text that prints as itself, in any font encoding.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        let command = match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => &format!("\\{character}"),
            // At the start of a row, `\\` would take these as its options.
            '[' | '*' if escaped.trim().is_empty() => &format!("{{{character}}}"),
            // Doubled, these are ligatures.
            '-' | ',' | '\'' if escaped.ends_with(character) => &format!("\\kern0pt{character}"),
            '\\' => "\\textbackslash{}",
            '~' => "\\textasciitilde{}",
            '^' => "\\textasciicircum{}",
            '`' => "\\textasciigrave{}",
            '<' => "\\textless{}",
            '>' => "\\textgreater{}",
            '|' => "\\textbar{}",
            '"' => "\\texttt{\\char34}",
            '“' => "``",
            '”' => "''",
            '†' => "\\dag{}",
            '×' => "$\\times$",
            '²' => "$^2$",
            'Δ' => "$\\Delta$",
            other => &other.to_string(),
        };
        escaped += command;
    }
    escaped
}
