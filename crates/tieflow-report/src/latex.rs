//! A table as LaTeX, for `\input`.

use crate::cell::Cell;
use crate::table::{Column, Table};
use crate::terminal::printable;

/// A longer table may not fit on a page, so it breaks across pages.
const MOST_FLOATING_ROWS: usize = 42;
/// The width of the text in the `article` class, in points. Journals' pages are wider.
const LINE: f64 = 345.0;
/// Type sizes, with the points that a character takes in them and that pad a column's side.
const SIZES: [(&str, f64, f64); 3] =
    [("", 4.7, 6.0), ("\\small", 4.3, 4.0), ("\\footnotesize", 4.0, 3.0)];
/// A text column is not wrapped to fewer characters than this.
const NARROWEST: usize = 14;

pub(crate) fn draw(table: &Table) -> String {
    let columns = table.columns();
    let (size, specification) = layout(table, &columns);
    let (title, head, body) = (escape(&table.title), head(table), body(table, &columns));
    let note = table.note.as_ref().map_or(String::new(), |note| {
        let lines: Vec<_> = note.lines().map(escape).collect();
        format!("\\par\\smallskip{{\\footnotesize\\raggedright {}\\par}}\n", lines.join("\n"))
    });
    let (packages, text) = match table.lines().count() > MOST_FLOATING_ROWS {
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

/// The largest type in which the table fits the line, and its columns. In the smallest, the widest
/// texts are wrapped.
fn layout(table: &Table, columns: &[Column]) -> (String, String) {
    let width = |(k, heading): (usize, &str)| {
        let cell = |row: &Vec<Cell>| row[k].shown() + &columns[k].padding(&row[k]);
        let cells = table.rows.iter().map(cell).chain([heading.into()]);
        cells.map(|text| text.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = table.headings().into_iter().enumerate().map(width).collect();
    let fits = |&(_, character, padding): &(&str, f64, f64), limit: usize| {
        let points = |(&width, column): (&usize, &Column)| match column {
            Column::Text => width.min(limit) as f64 * character + 2.0 * padding,
            Column::Numbers(_) => width as f64 * character + 2.0 * padding,
            Column::Marks => width as f64 * character,
        };
        widths.iter().zip(columns).map(points).sum::<f64>() <= LINE
    };
    let whole = SIZES.iter().find(|size| fits(size, usize::MAX));
    let size @ &(name, character, padding) = whole.unwrap_or(&SIZES[2]);
    let limit = match whole {
        Some(_) => usize::MAX,
        None => (NARROWEST..100).rev().find(|&limit| fits(size, limit)).unwrap_or(NARROWEST),
    };
    let column = |(&width, column): (&usize, &Column)| match column {
        Column::Text if width > limit => {
            format!("p{{{:.2}\\linewidth}}", limit as f64 * character / LINE)
        }
        Column::Text => "l".into(),
        Column::Numbers(_) => "r".into(),
        Column::Marks => "@{}l".into(),
    };
    let size = match name {
        "" => String::new(),
        _ => format!("{name}\\setlength{{\\tabcolsep}}{{{padding}pt}}"),
    };
    (size, widths.iter().zip(columns).map(column).collect())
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

fn body(table: &Table, columns: &[Column]) -> String {
    let mut text = String::new();
    for (section, cells) in table.lines() {
        if let Some(name) = section {
            text += if text.is_empty() { "" } else { "\\addlinespace\n" };
            let (width, name) = (columns.len(), escape(name));
            text += &format!("\\multicolumn{{{width}}}{{l}}{{\\textit{{{name}}}}} \\\\\n");
        }
        text += if table.has_sections() { "\\quad " } else { "" };
        text += &line(cells.iter().zip(columns).map(|(content, &column)| cell(content, column)));
    }
    text + "\\bottomrule\n"
}

fn cell(cell: &Cell, column: Column) -> String {
    match (cell, column.padding(cell)) {
        (Cell::Mark(""), _) => String::new(),
        (Cell::Mark(mark), _) => format!("$^{{{}}}$", mark.replace('†', "\\dagger")),
        (Cell::Text(text), _) => escape(text),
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
