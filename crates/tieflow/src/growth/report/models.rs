//! Tables that rank models of the same edges.

use tieflow_growth::{ModelFit, Ranking};
use tieflow_report::{Cell, Table};

/// A row for each model, best first: its name, the `columns` that `cells` fills, and its merits.
pub(super) fn ranked<'a>(
    title: &str,
    ranking: &Ranking,
    columns: &[&str],
    cells: impl Fn(&str) -> (Vec<Cell>, &'a ModelFit),
) -> Table {
    let models: Vec<_> = ranking.by_aic.iter().map(|name| (name, cells(name))).collect();
    let merits = ["loglik", "ΔAIC", "held out", "its rank", "not estimable"];
    let header = ["model"].iter().chain(columns).chain(&merits);
    let mut table = Table::new(title, header.copied());
    let best = models.first().map_or(0.0, |(_, (_, fit))| fit.aic);
    for (name, (cells, fit)) in models {
        let rank = ranking.by_held_out.iter().position(|other| other == name);
        let merits = [
            Cell::number(fit.loglik, 1),
            Cell::number(fit.aic - best, 1),
            Cell::number(fit.held_out_loglik, 1),
            rank.map_or(Cell::Blank, |rank| (rank + 1).into()),
            fit.not_estimable.map_or(Cell::Blank, |reason| reason.to_string().into()),
        ];
        table.row([name.as_str().into()].into_iter().chain(cells).chain(merits));
    }
    table.without_blank_columns()
}

/// A parameter's estimate and standard error, or blanks if the model lacks it.
pub(super) fn estimate(fit: &ModelFit, name: &str) -> [Cell; 2] {
    let parameter = fit.parameters.iter().find(|parameter| parameter.name == name);
    [parameter.and_then(|p| p.estimate), parameter.and_then(|p| p.se)]
        .map(|value| Cell::number(value, 3))
}
