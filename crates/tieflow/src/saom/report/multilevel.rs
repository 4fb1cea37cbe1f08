//! The report of a multilevel model.

use tieflow_graph::Setting;
use tieflow_report::{Axis, Cell, Chart, Document, Interval, Table, Vertical};
use tieflow_saom::{MultilevelFit, Parameter, PopulationParameter, Posterior, PredictiveCheck};

use super::{add_remarks, decimals, parameter_cells, probability};

/// A trace shows at most this many draws of each chain, evenly spaced.
const TRACE_DRAWS: usize = 250;
/// A predictive check gets a warning below this p-value.
const MISFIT: f64 = 0.01;

/// A table whose rows are named in these columns.
fn table(caption: &str, names: &[&'static str]) -> Table {
    let numbers = ["mean", "s.d.", "2.5%", "97.5%", "R-hat", "ESS"];
    Table::new(caption, names.iter().copied().chain(numbers))
}

fn row(names: impl IntoIterator<Item = Cell>, own: &Posterior) -> impl Iterator<Item = Cell> {
    let mixing = [Cell::number(own.rhat, 3), Cell::number(own.ess.map(f64::floor), 0)];
    let values = [own.mean, own.sd, own.interval[0], own.interval[1]];
    names.into_iter().chain(values.map(|x| Cell::number(x, decimals(Some(own.sd))))).chain(mixing)
}

/// The population's posterior, the predictive checks, the priors, each group's estimates, and traces.
pub fn multilevel(fit: &MultilevelFit) -> Document {
    let mut document = Document::new(match fit.groups.len() {
        0 => "Bayesian fit".into(),
        count => format!("Multilevel model of {count} groups"),
    });
    let MultilevelFit { chains, sweeps, warmup, seed, .. } = fit;
    let run =
        format!("{chains} chains of {sweeps} sweeps, of which {warmup} are warm-up; seed {seed}");
    match &fit.failure {
        None => document.paragraph(format!("Converged after {run}.")),
        Some(failure) => document.warning(format!(
            "NOT CONVERGED in {run}. {failure}. Do not use these estimates; raise {:#}.",
            Setting::named("max_sweeps")
        )),
    }
    add_population(&mut document, fit);
    add_remarks(&mut document, &fit.notes, &fit.constraints);
    add_checks(&mut document, fit);
    add_priors(&mut document, fit);
    add_groups(&mut document, fit);
    for (name, chains) in &fit.draws {
        let chart = Chart::new(Axis::Linear, "draw after warm-up", name).vertical(Vertical::Free);
        let chart = (1..=4).zip(chains).fold(chart, |chart, (number, draws)| {
            let points = (1..).map(f64::from).zip(draws.iter().copied());
            chart
                .line(&format!("chain {number}"), points.step_by(draws.len().div_ceil(TRACE_DRAWS)))
        });
        document.figure(chart.figure(format!("Trace of {name}. Chains that agree overlap")));
    }
    document
}

fn add_population(document: &mut Document, fit: &MultilevelFit) {
    let (names, is_alone) = (["variable", "effect"], fit.groups.is_empty());
    let mut means = table(if is_alone { "Posterior" } else { "Means over the groups" }, &names);
    let mut spreads = table("Standard deviations between the groups", &names);
    for PopulationParameter { parameter, mean, between_sd, .. } in &fit.parameters {
        means.row(row(parameter_cells(parameter), mean));
        between_sd.iter().for_each(|own| spreads.row(row(parameter_cells(parameter), own)));
    }
    let periods = if is_alone { "" } else { " Periods count from 1 in each group." };
    document.table(means.with_note(format!("ESS is the effective number of draws.{periods}")));
    let mut slopes =
        table("Slopes on covariates of the groups", &["variable", "effect", "covariate"]);
    for own in &fit.slopes {
        let names =
            parameter_cells(&own.parameter).into_iter().chain([own.covariate.as_str().into()]);
        slopes.row(row(names, &own.slope));
    }
    document.table(slopes.with_note("A rate's slope is that of its logarithm."));
    document.table(spreads);

    let mut correlations = table("Correlations between the groups' parameters", &["one", "other"]);
    for own in &fit.correlations {
        let [low, high] = own.correlation.interval;
        if low > 0.0 || high < 0.0 {
            correlations.row(row(
                [&own.first, &own.second].map(|name| name.as_str().into()),
                &own.correlation,
            ));
        }
    }
    document.table(correlations.with_note("Those whose interval excludes 0. The JSON has all."));
}

fn add_checks(document: &mut Document, fit: &MultilevelFit) {
    let header = ["variable", "effect", "data", "model", "2.5%", "97.5%", "p", "p between groups"];
    let mut table = Table::new("Predictive checks", header);
    for (estimated, section) in [(true, "estimated"), (false, "not estimated")] {
        let checks = || fit.checks.iter().filter(move |check| check.estimated == estimated);
        checks().take(1).for_each(|_| table.section(section));
        for check in checks() {
            let values = [check.observed, check.mean, check.interval[0], check.interval[1]];
            let tests = [Cell::Probability(check.p), probability(check.between_p)];
            let names = parameter_cells(&check.parameter).into_iter();
            table.row(names.chain(values.map(|x| Cell::number(x, 1))).chain(tests));
        }
    }
    document.table(table.without_blank_columns().with_note(
        "Each effect's statistic, summed over groups and periods, in the data and in simulations \
         from the posterior. A small p is a misfit.",
    ));
    let misfits = |p: fn(&PredictiveCheck) -> Option<f64>| {
        let checks = fit.checks.iter().filter(|check| p(check).is_some_and(|p| p < MISFIT));
        let names: Vec<_> = checks.map(|check| format!("`{}`", check.parameter)).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    if let Some(names) = misfits(|check| Some(check.p)) {
        document.warning(format!("The model does not reproduce the statistic of {names}."));
    }
    if let Some(names) = misfits(|check| check.between_p) {
        document.warning(format!(
            "The groups differ more than the model allows in the statistic of {names}. A parameter \
             that differs between them but is not under `varying` has too narrow an interval."
        ));
    }
}

fn add_priors(document: &mut Document, fit: &MultilevelFit) {
    let header = ["variable", "effect", "mean", "sd", "between_sd", "slope_sd"];
    let mut table = Table::new("Priors", header);
    for PopulationParameter { parameter, prior, .. } in &fit.parameters {
        let values = [prior.mean, prior.sd, prior.between_sd, prior.slope_sd];
        table.row(
            parameter_cells(parameter).into_iter().chain(values.map(|x| Cell::significant(x, 3))),
        );
    }
    document.table(
        table
            .without_blank_columns()
            .with_note("For a basic rate, all but `mean` are of its logarithm."),
    );
}

/// A table of all groups' estimates, and a forest plot of each parameter.
fn add_groups(document: &mut Document, fit: &MultilevelFit) {
    let of_groups = |parameter: &Parameter| -> Vec<_> {
        let groups = fit.groups.iter();
        groups
            .map(|group| group.parameters.iter().find(|own| own.parameter == *parameter))
            .collect()
    };
    let columns = fit.parameters.iter().map(|own| (own, of_groups(&own.parameter)));
    let columns: Vec<_> =
        columns.filter(|(_, groups)| groups.iter().any(Option::is_some)).collect();
    let mut table = Table::new("Each group's estimates", ["group"]);
    for run in columns.chunk_by(|a, b| a.0.parameter.variable() == b.0.parameter.variable()) {
        let labels: Vec<_> = run.iter().map(|(own, _)| own.parameter.label()).collect();
        let labels: Vec<_> = labels.iter().map(String::as_str).collect();
        table = table.with_group(run[0].0.parameter.variable(), &labels);
    }
    for (g, group) in fit.groups.iter().enumerate() {
        let means = columns.iter().map(|(population, groups)| {
            Cell::number(groups[g].map(|own| own.mean), decimals(Some(population.mean.sd)))
        });
        table.row([group.group.as_str().into()].into_iter().chain(means));
    }
    document.table(table.with_note(
        "Posterior means, which are shrunken towards the mean over the groups. The figures and the \
         JSON have their intervals.",
    ));
    for (PopulationParameter { parameter, mean, .. }, estimates) in columns {
        let rows = fit.groups.iter().zip(estimates).filter_map(|(group, own)| {
            Some(Interval {
                label: group.group.clone(),
                estimate: own?.mean,
                bounds: own?.interval,
            })
        });
        let mean = Interval { label: "mean".into(), estimate: mean.mean, bounds: mean.interval };
        let caption = format!("{}: {}", parameter.variable(), parameter.title());
        let axis = "estimate, with its 95% interval";
        document.figure(Interval::forest_around(
            Some(mean.estimate),
            rows.collect(),
            Some(mean),
            axis,
            caption,
        ));
    }
}
