//! How alike tied actors are in a score, by Moran's and Geary's coefficients.

use tieflow_graph::Digraph;

use crate::state::Attribute;

/// Both coefficients, among the actors whose score is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Autocorrelation {
    /// Above its chance value if tied actors are alike.
    pub moran: f64,
    /// Below its chance value if tied actors are alike.
    pub geary: f64,
    /// The actors who count.
    pub actors: usize,
}

impl Autocorrelation {
    /// In a two-mode network, two actors have a tie for each node that they share. There is none
    /// without a tie between those actors, or if their scores are all the same.
    pub fn new(ties: &Digraph, Attribute { values, known }: &Attribute) -> Option<Self> {
        let scores = || values.iter().zip(known).filter(|own| *own.1).map(|own| *own.0);
        let first = scores().next()?;
        scores().find(|&score| score != first)?;
        let actors = scores().count();
        let mean = scores().sum::<f64>() / actors as f64;
        let squares: f64 = scores().map(|score| (score - mean).powi(2)).sum();
        let (mut count, mut products, mut differences) = (0.0, 0.0, 0.0);
        for node in (0..ties.alter_count()).filter(|_| ties.is_two_mode()) {
            let members =
                ties.incoming(node).iter().filter(|&i| known[i]).map(|i| values[i] - mean);
            let [size, sum, squared] =
                members.fold([0.0; 3], |[n, sum, squared], d| [n + 1.0, sum + d, squared + d * d]);
            count += size * (size - 1.0);
            products += sum * sum - squared;
            differences += 2.0 * (size * squared - sum * sum);
        }
        let pairs = (!ties.is_two_mode()).then(|| ties.ties()).into_iter().flatten();
        for (i, j) in pairs.filter(|&(i, j)| known[i] && known[j]) {
            count += 1.0;
            products += (values[i] - mean) * (values[j] - mean);
            differences += (values[i] - values[j]).powi(2);
        }
        let n = actors as f64;
        (count > 0.0).then(|| Self {
            moran: n * products / (count * squares),
            geary: (n - 1.0) * differences / (2.0 * count * squares),
            actors,
        })
    }

    /// The means of both over all ways to share these actors' scores out among them.
    pub fn by_chance(actors: usize) -> Self {
        Self { moran: -1.0 / (actors.max(2) - 1) as f64, geary: 1.0, actors }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coefficients_average_to_chance_over_all_permutations() {
        let ties = Digraph::from_ties(5, [(0, 1), (1, 0), (1, 2), (3, 2), (4, 0), (2, 4)]);
        let of = |order: [usize; 4]| {
            // The last actor's score is not known, so that its ties do not count.
            let values = order.map(|k| [1.0, 2.0, 2.0, 7.0][k]).into_iter().chain([50.0]).collect();
            let known = vec![true, true, true, true, false];
            Autocorrelation::new(&ties, &Attribute { values, known }).unwrap()
        };
        // The deviations are -2, -1, -1 and 4, whose squares sum to 22.
        let (moran, geary) = (4.0 * 1.0 / (4.0 * 22.0), 3.0 * 27.0 / (2.0 * 4.0 * 22.0));
        assert_eq!(of([0, 1, 2, 3]), Autocorrelation { moran, geary, actors: 4 });

        let orders = (0..256).map(|code: usize| [0, 2, 4, 6].map(|shift| code >> shift & 3));
        let all: Vec<_> = orders.filter(|o| (0..4).all(|k| o.contains(&k))).map(of).collect();
        let mean = |value: fn(&Autocorrelation) -> f64| all.iter().map(value).sum::<f64>() / 24.0;
        let chance = Autocorrelation::by_chance(4);
        assert!((mean(|own| own.moran) - chance.moran).abs() < 1e-12);
        assert!((mean(|own| own.geary) - chance.geary).abs() < 1e-12);
        assert_eq!(Autocorrelation::new(&ties, &Attribute::complete(vec![0.1; 5])), None);
    }
}
