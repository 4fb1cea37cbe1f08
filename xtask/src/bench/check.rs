//! Whether two programs computed the same. Their times compare only if they did.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// Means of two samples agree within this many Monte Carlo errors.
const MONTE_CARLO_ERRORS: f64 = 4.0;

/// The simulated values of one statistic, over all rounds.
pub struct Means {
    pub name: String,
    /// The mean and the number of runs of each side.
    pub sides: [(f64, usize); 2],
    /// That of one run, on either side.
    pub variance: f64,
}

impl Means {
    fn errors_apart(&self) -> f64 {
        let [(a, a_runs), (b, b_runs)] = self.sides;
        let error = (self.variance * (1.0 / a_runs as f64 + 1.0 / b_runs as f64)).sqrt();
        if a == b { 0.0 } else { (a - b).abs() / error }
    }
}

/// The largest of some distances, with its name. One that is not a number counts as infinite.
pub fn furthest<T>(distances: impl IntoIterator<Item = (T, f64)>) -> Result<(T, f64)> {
    let distances = distances
        .into_iter()
        .map(|(name, x)| (name, if x.is_nan() { f64::INFINITY } else { x.abs() }));
    distances.max_by(|a, b| a.1.total_cmp(&b.1)).context("nothing was compared")
}

/// The statistic whose means differ the most, and by how many Monte Carlo errors.
pub fn widest_gap(statistics: &[Means]) -> Result<(&str, f64)> {
    furthest(statistics.iter().map(|means| (means.name.as_str(), means.errors_apart())))
}

pub fn same_means(statistics: &[Means]) -> Result<String> {
    let (name, gap) = widest_gap(statistics)?;
    ensure!(gap <= MONTE_CARLO_ERRORS, "the means of {name} are {gap:.1} errors apart");
    Ok(format!("means within {gap:.1} errors"))
}

/// Finds every number of `theirs` in `ours`, within the tolerance of its key and value. Gives how
/// many there were.
pub fn same_values(
    key: &str,
    [theirs, ours]: [&Value; 2],
    tolerance: fn(&str, f64) -> f64,
) -> Result<usize> {
    match (theirs, theirs.as_f64().zip(ours.as_f64())) {
        (Value::Object(entries), _) => {
            ensure!(!entries.is_empty(), "{key} is empty");
            let compare =
                |(key, value): (&String, _)| same_values(key, [value, &ours[key]], tolerance);
            entries.iter().map(compare).sum()
        }
        _ if theirs == ours => Ok(1),
        (_, Some((a, b))) if !theirs.is_u64() && (a - b).abs() <= tolerance(key, a.abs()) => Ok(1),
        _ => bail!("{key} is {ours}, and the peer has {theirs}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn means_agree_only_within_their_error() {
        // The error of the difference is 1.
        let with = |mean, variance| {
            same_means(&[Means { name: "recip".into(), sides: [(mean, 8), (0.0, 8)], variance }])
        };
        assert_eq!(with(-3.9, 4.0).unwrap(), "means within 3.9 errors");
        assert_eq!(
            with(4.1, 4.0).unwrap_err().to_string(),
            "the means of recip are 4.1 errors apart"
        );
        assert!(with(0.0, 0.0).is_ok());
        assert!(
            with(0.1, 0.0).is_err() && with(f64::NAN, 4.0).is_err() && same_means(&[]).is_err()
        );
    }

    #[test]
    fn values_must_all_be_there_and_counts_exact() {
        let theirs = json!({"edges": 10, "fit": {"tau": 0.5}});
        let compare = |ours| same_values("", [&theirs, &ours], |_, _| 2.0).ok();
        assert_eq!(compare(json!({"edges": 10, "fit": {"tau": 2.4}, "more": 1})), Some(2));
        assert_eq!(compare(json!({"edges": 10, "fit": {"tau": 2.6}})), None);
        assert_eq!(compare(json!({"edges": 11, "fit": {"tau": 0.5}})), None);
        assert_eq!(compare(json!({"edges": 10})), None);
    }
}
