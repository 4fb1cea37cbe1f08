//! Several fits side by side, as a journal prints them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_report::{Cell, Document, Table};
use tieflow_saom::{Estimate, Estimator, Fit, Function, Parameter, merged_parameters};

const STARS: [(f64, &str); 3] = [(0.001, "***"), (0.01, "**"), (0.05, "*")];
const FAILED: &str = "†";

/// Fits under their names, with every parameter that any of them has.
///
/// ```
/// use tieflow::report::Format;
/// use tieflow::saom::report::{Comparison, TableStyle};
///
/// let fit = serde_json::from_str(r#"{"parameters": [{"variable": "advice",
///     "function": "evaluation", "effect": "recip", "estimate": 1.5, "se": 0.25}]}"#)?;
/// let table = Comparison::new(vec![("Firm".into(), fit)]).table(&TableStyle::default());
/// assert!(table.render(Format::Latex).contains("reciprocity & 1.500 & $^{***}$ & (0.250)"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Comparison {
    fits: Vec<Column>,
    #[serde(skip)]
    rows: Vec<Parameter>,
}

/// What the table shows of a fit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Column {
    name: String,
    conditioned_on: Option<String>,
    converged: Option<bool>,
    estimator: Option<Estimator>,
    max_convergence_ratio: Option<f64>,
    parameters: Vec<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    imputations: Option<usize>,
    #[serde(skip)]
    has_failed: bool,
}

impl Column {
    fn new((name, fit): (String, Fit)) -> Self {
        let has_failed = fit.has_failed();
        let Fit {
            conditioned_on,
            converged,
            estimator,
            max_convergence_ratio,
            parameters,
            imputations,
            ..
        } = fit;
        Self {
            name,
            conditioned_on,
            converged,
            estimator,
            max_convergence_ratio,
            parameters,
            imputations,
            has_failed,
        }
    }
}

/// How a fit was estimated, in words.
fn method(fit: &Column) -> Option<String> {
    let method: String = match (fit.estimator.as_ref()?, &fit.conditioned_on) {
        (Estimator::Moments, None) => "the unconditional method of moments".into(),
        (Estimator::Moments, Some(name)) => format!("the method of moments, conditional on {name}"),
        (other, _) => other.to_string(),
    };
    Some(
        fit.imputations
            .iter()
            .fold(method, |how, count| format!("{how}, over {count} imputations")),
    )
}

/// The choices in which journals differ.
#[derive(Clone, Debug)]
pub struct TableStyle {
    /// The caption.
    pub title: String,
    /// The decimals shown. An estimate whose standard error would show as zero gets more.
    pub decimals: usize,
    /// Whether small p-values are starred.
    pub stars: bool,
    /// Whether the basic rates are listed.
    pub rates: bool,
}

impl Default for TableStyle {
    fn default() -> Self {
        let title = "Estimates of stochastic actor-oriented models".into();
        Self { title, decimals: 3, stars: true, rates: true }
    }
}

impl Comparison {
    /// Matches the fits' parameters, however their effects are spelt.
    pub fn new(fits: Vec<(String, Fit)>) -> Self {
        let lists = fits.iter().map(|(_, fit)| fit.parameters.iter().map(|own| &own.parameter));
        let mut rows = merged_parameters(lists);
        let variables: Vec<_> = rows.iter().map(|row| row.variable().to_owned()).collect();
        rows.sort_by_cached_key(|row| {
            let variable = variables.iter().position(|name| *name == row.variable());
            (variable, row.function() != Function::Rate, !row.is_basic_rate())
        });
        Self { fits: fits.into_iter().map(Column::new).collect(), rows }
    }

    /// A report that has only the table.
    pub fn document(&self, style: &TableStyle) -> Document {
        let mut document = Document::new("Fits side by side");
        document.table(self.table(style));
        document
    }

    /// A row for each parameter, and for each fit its estimates, stars and standard errors.
    pub fn table(&self, style: &TableStyle) -> Table {
        let mut table =
            Table::new(&style.title, ["effect"]).with_name("estimates").stacking("s.e.");
        for Column { name, has_failed, .. } in &self.fits {
            let name = if *has_failed { format!("{name} (not converged)") } else { name.clone() };
            table = table.with_group(&name, &["estimate", "mark", "s.e."]);
        }
        for rows in self.rows.chunk_by(|a, b| a.variable() == b.variable()) {
            table.section(rows[0].variable());
            for row in rows.iter().filter(|row| style.rates || !row.is_basic_rate()) {
                let cells = self.fits.iter().flat_map(|fit| cells(fit, row, style));
                table.row(std::iter::once(row.title().into()).chain(cells));
            }
        }
        self.add_convergence(&mut table, style.decimals);
        table.without_blank_columns().with_note(self.note(style))
    }

    fn add_convergence(&self, table: &mut Table, decimals: usize) {
        table.section("convergence");
        let mut add = |name: &str, cell: &dyn Fn(&Column) -> Cell| {
            let cells = self.fits.iter().map(cell);
            if cells.clone().any(|cell| cell != Cell::Blank) {
                let cells = cells.flat_map(|cell| [cell, Cell::Blank, Cell::Blank]);
                table.row(std::iter::once(name.into()).chain(cells));
            }
        };
        add("overall maximum ratio", &|fit| Cell::number(fit.max_convergence_ratio, decimals));
        add("largest absolute t-ratio", &|fit| {
            let ratios = fit.parameters.iter().filter_map(|found| found.t_ratio.map(f64::abs));
            Cell::number(ratios.reduce(f64::max), decimals)
        });
        add("converged", &|fit| {
            fit.converged.map_or(Cell::Blank, |yes| if yes { "yes" } else { "no" }.into())
        });
    }

    fn note(&self, style: &TableStyle) -> String {
        let mut parts = vec!["Standard errors are in brackets.".to_owned()];
        if style.stars {
            parts.push("* p < 0.05, ** p < 0.01, *** p < 0.001 (two-sided).".into());
        }
        if self.fits.iter().any(|fit| fit.has_failed) {
            parts.push(format!("{FAILED} Not an estimate: the search stopped here unconverged."));
        }
        if !style.rates {
            parts.push("Basic rates are estimated but not shown.".into());
        }
        let mut methods = IndexMap::<String, Vec<&str>>::new();
        for fit in &self.fits {
            method(fit).into_iter().for_each(|how| methods.entry(how).or_default().push(&fit.name));
        }
        parts.extend(methods.iter().map(|(how, names)| match names.len() == self.fits.len() {
            true => format!("Estimated by {how}."),
            false => format!("{}: estimated by {how}.", names.join(", ")),
        }));
        parts.join(" ")
    }
}

/// A parameter's estimate, mark and standard error in one fit.
fn cells(fit: &Column, parameter: &Parameter, style: &TableStyle) -> [Cell; 3] {
    let Some(found) = fit.parameters.iter().find(|found| found.parameter.is(parameter)) else {
        return [Cell::Blank, Cell::Blank, Cell::Blank];
    };
    let estimate = Cell::number(found.estimate, style.decimals);
    match found.se.filter(|&se| se > 0.0) {
        _ if found.fixed => [estimate, Cell::Blank, "fixed".into()],
        _ if fit.has_failed => [estimate, Cell::Mark(FAILED), Cell::Blank],
        None => [estimate, Cell::Blank, Cell::Blank],
        Some(se) => {
            let first_digit = -se.log10().floor().max(-15.0);
            let is_lost = first_digit > style.decimals as f64;
            let decimals = if is_lost { first_digit as usize + 1 } else { style.decimals };
            // A rate of zero would mean no change at all, so a basic rate has no test.
            let is_tested = style.stars && !parameter.is_basic_rate();
            let p = found.p.unwrap_or_else(|| tieflow_stats::two_sided_p(found.estimate / se));
            let stars = STARS.iter().find(|&&(level, _)| is_tested && p < level);
            let stars = stars.map_or(Cell::Blank, |&(_, stars)| Cell::Mark(stars));
            [Cell::number(found.estimate, decimals), stars, Cell::Bracketed(se, decimals)]
        }
    }
}
