//! The fits of several imputations as one fit (Rubin 1987).

use tieflow_stats::Rubin;

use super::PoolError;
use crate::estimate::{Contrast, Estimate, Fit, InfluenceTable, SelectionTable};

/// Pools the named fits of one model to several completions of one panel.
pub fn pool_imputations(fits: &[(String, Fit)]) -> Result<Fit, PoolError> {
    PoolError::check(fits)?;
    let (first_name, first) = &fits[0];
    // For each fit, its place of each of the first one's parameters.
    let mut places = Vec::new();
    for (k, (name, fit)) in fits.iter().enumerate() {
        let is_same = |(_, other): &&(String, Fit)| {
            let [own, others] =
                [fit, other].map(|fit| fit.parameters.iter().map(|own| own.estimate));
            !fit.data_digest.is_empty() && other.data_digest == fit.data_digest && own.eq(others)
        };
        let place = |of: &Fit, estimate: &Estimate| {
            let place = of.parameters.iter().position(|own| own.parameter.is(&estimate.parameter));
            place.ok_or_else(|| PoolError::OtherModel {
                fits: [first_name.clone(), name.clone()],
                parameter: estimate.parameter.to_string(),
            })
        };
        if fit.has_failed() {
            return Err(PoolError::NotConverged(name.clone()));
        } else if fit.parameters.iter().any(|own| !own.fixed && own.se.is_none()) {
            return Err(PoolError::NoErrors(name.clone()));
        } else if fit.imputations.is_some() {
            return Err(PoolError::AlreadyPooled(name.clone()));
        } else if let Some((earlier, _)) = fits[..k].iter().find(is_same) {
            return Err(PoolError::SameFit([earlier.clone(), name.clone()]));
        } else if fit.estimator.as_ref().zip(first.estimator.as_ref()).is_some_and(|(a, b)| a != b)
        {
            return Err(PoolError::OtherEstimator([first_name.clone(), name.clone()]));
        }
        fit.parameters.iter().try_for_each(|own| place(first, own).map(drop))?;
        places.push(
            first.parameters.iter().map(|own| place(fit, own)).collect::<Result<Vec<_>, _>>()?,
        );
    }
    let all = || fits.iter().map(|(_, fit)| fit);
    let estimates =
        |k: usize| all().zip(&places).map(move |(fit, places)| &fit.parameters[places[k]]);
    let pool = |k: usize| {
        let rubin = Rubin::new(estimates(k).map(|own| (own.estimate, own.se.unwrap_or(0.0))));
        let Estimate { parameter, estimate, .. } = first.parameters[k].clone();
        let fixed = estimates(k).all(|own| own.fixed && own.estimate == estimate);
        let t_ratios = estimates(k).filter_map(|own| own.t_ratio);
        Estimate {
            estimate: if fixed { estimate } else { rubin.mean },
            fixed,
            se: (!fixed).then_some(rubin.se),
            se_error: None,
            p: (!fixed && !parameter.is_basic_rate()).then_some(rubin.p),
            target: None,
            t_ratio: t_ratios.max_by(|a, b| a.abs().total_cmp(&b.abs())),
            missing_information: (!fixed).then_some(rubin.missing_information),
            df: rubin.freedom.filter(|_| !fixed),
            parameter,
        }
    };
    let parameters: Vec<_> = (0..first.parameters.len()).map(pool).collect();

    let count = fits.len() as f64;
    let entry = |i: usize, j: usize| {
        let within = |(fit, places): (&Fit, &Vec<usize>)| {
            fit.covariance.as_ref()?.get(places[i])?.get(places[j]).copied()
        };
        let gaps = |k: usize| {
            let mean = parameters[k].estimate;
            estimates(k).map(move |own| own.estimate - mean)
        };
        let between = gaps(i).zip(gaps(j)).map(|(a, b)| a * b).sum::<f64>() / (count - 1.0);
        let within = all().zip(&places).map(within).sum::<Option<f64>>()? / count;
        Some(within + (1.0 + count.recip()) * between)
    };
    let indices = || 0..parameters.len();
    let covariance = indices().map(|i| indices().map(|j| entry(i, j)).collect()).collect();

    let selection = first.selection.iter().enumerate().filter_map(|(k, table)| {
        let is_like = |own: &&SelectionTable| {
            (&own.network, &own.attribute, &own.values)
                == (&table.network, &table.attribute, &table.values)
        };
        let cells = all().map(|fit| Some(&fit.selection.get(k).filter(is_like)?.cells[..]));
        Some(SelectionTable {
            cells: pool_cells(&cells.collect::<Option<Vec<_>>>()?)?,
            ..table.clone()
        })
    });
    let influence = first.influence.iter().enumerate().filter_map(|(k, table)| {
        let is_like = |own: &&InfluenceTable| {
            (&own.behavior, own.friends, &own.values)
                == (&table.behavior, table.friends, &table.values)
        };
        let cells = all().map(|fit| Some(&fit.influence.get(k).filter(is_like)?.cells[..]));
        Some(InfluenceTable {
            cells: pool_cells(&cells.collect::<Option<Vec<_>>>()?)?,
            ..table.clone()
        })
    });
    let mut data_digest = first.data_digest.clone();
    data_digest.retain(|name, digest| all().all(|fit| fit.data_digest.get(name) == Some(digest)));
    Ok(Fit {
        covariance,
        selection: selection.collect(),
        influence: influence.collect(),
        parameters,
        imputations: Some(fits.len()),
        estimator: first
            .estimator
            .clone()
            .filter(|own| all().all(|fit| fit.estimator.as_ref() == Some(own))),
        max_convergence_ratio: all().filter_map(|fit| fit.max_convergence_ratio).reduce(f64::max),
        converged: all().all(Fit::has_converged).then_some(true),
        simulations: all().fold(0, |sum, fit| sum.saturating_add(fit.simulations)),
        notes: first
            .notes
            .iter()
            .filter(|&note| all().all(|fit| fit.notes.contains(note)))
            .cloned()
            .collect(),
        data_digest,
        derivative: None,
        statistics_covariance: None,
        ..first.clone()
    })
}

/// Tables of one shape, pooled cell by cell.
fn pool_cells(tables: &[&[Vec<Contrast>]]) -> Option<Vec<Vec<Contrast>>> {
    let cell = |i: usize, j: usize| {
        let cells = tables.iter().map(|rows| rows.get(i)?.get(j).map(|own| (own.estimate, own.se)));
        let Rubin { mean, se, .. } = Rubin::new(cells.collect::<Option<Vec<_>>>()?);
        Some(Contrast { estimate: mean, se })
    };
    let rows = tables[0].iter().enumerate();
    rows.map(|(i, row)| (0..row.len()).map(|j| cell(i, j)).collect()).collect()
}
