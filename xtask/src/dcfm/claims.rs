//! What the text says of Figures 2 to 5, each as a comparison of two numbers.

use std::ops::Range;

use serde::Serialize;
use tieflow_stats::{Correlation, jackknife_error};

use super::experiments::{BLOCK, Experiments, Rates, Sample, Statistic};

/// A claim holds if its first number exceeds its second by this many standard errors.
pub const ERRORS: f64 = 3.0;
/// The values of `friend_b` and of `switch_every` that the claims look at.
pub const FRIEND_B: [usize; 2] = [1, 10];
pub const SWITCH_EVERY: [usize; 5] = [1, 20, 30, 40, 0];

pub const DEGREE: Statistic = |graph| graph.mean_degree;
pub const CLUSTERING: Statistic = |graph| graph.clustering;
pub const PATH: Statistic = |graph| graph.mean_path_length;
pub const DIAMETER: Statistic = |graph| graph.diameter;

pub struct Claim {
    pub figure: usize,
    pub text: &'static str,
    /// What the two numbers are.
    pub test: &'static str,
    numbers: fn(&Sample) -> [f64; 2],
}

pub const CLAIMS: [Claim; 17] = [
    Claim {
        figure: 2,
        text: "Less friendly people have fewer neighbours",
        test: "mean degree at b = 1, against b = 10",
        numbers: |s| [1, 10].map(|b| s.mean((b, 0), DEGREE)),
    },
    Claim {
        figure: 2,
        text: "Clustering rises as friendliness falls",
        test: "clustering at b = 10, against b = 1",
        numbers: |s| [10, 1].map(|b| s.mean((b, 0), CLUSTERING)),
    },
    Claim {
        figure: 2,
        text: "Path length varies more at low friendliness",
        test: "its SD over runs at b = 10, against b = 1",
        numbers: |s| [10, 1].map(|b| s.sd((b, 0), PATH)),
    },
    Claim {
        figure: 2,
        text: "The diameter varies more at low friendliness",
        test: "its SD over runs at b = 10, against b = 1",
        numbers: |s| [10, 1].map(|b| s.sd((b, 0), DIAMETER)),
    },
    Claim {
        figure: 3,
        text: "Fast switching gives fewer neighbours",
        test: "mean degree when switching every 20 to 40 steps, against every step",
        numbers: |s| [moderate(s, DEGREE), s.mean((8, 1), DEGREE)],
    },
    Claim {
        figure: 3,
        text: "Fast switching gives longer paths",
        test: "path length when switching every step, against every 20 to 40",
        numbers: |s| [s.mean((8, 1), PATH), moderate(s, PATH)],
    },
    Claim {
        figure: 3,
        text: "Fast switching gives a longer diameter",
        test: "the diameter when switching every step, against every 20 to 40",
        numbers: |s| [s.mean((8, 1), DIAMETER), moderate(s, DIAMETER)],
    },
    Claim {
        figure: 3,
        text: "Never switching gives high clustering",
        test: "clustering when never switching, against a half: the text has everybody in a context know everybody",
        numbers: |s| [s.mean((8, 0), CLUSTERING), 0.5],
    },
    Claim {
        figure: 3,
        text: "Never switching gives long paths",
        test: "path length when never switching, against every 20 to 40 steps",
        numbers: |s| [s.mean((8, 0), PATH), moderate(s, PATH)],
    },
    Claim {
        figure: 3,
        text: "Never switching gives a long diameter",
        test: "the diameter when never switching, against every 20 to 40 steps",
        numbers: |s| [s.mean((8, 0), DIAMETER), moderate(s, DIAMETER)],
    },
    Claim {
        figure: 3,
        text: "There is a transition near 30 steps",
        test: "change in clustering from 20 to 40, against the larger of those from 1 to 20 and from 40 to never",
        numbers: |s| {
            let change = |a, b| (s.mean((8, a), CLUSTERING) - s.mean((8, b), CLUSTERING)).abs();
            [change(20, 40), change(1, 20).max(change(40, 0))]
        },
    },
    Claim {
        figure: 4,
        text: "Less friendly is nearer a power law",
        test: "log-log R² at b = 8, against b = 3",
        numbers: |s| [8, 3].map(|b| straightness(&s.degree_shares(b))),
    },
    Claim {
        figure: 4,
        text: "Friendlier has the longer tail",
        test: "largest degree at b = 3, against b = 8",
        numbers: |s| {
            let largest: Statistic =
                |graph| graph.degrees.iter().copied().max().unwrap_or(0).into();
            [3, 8].map(|b| s.mean((b, BLOCK), largest))
        },
    },
    Claim {
        figure: 4,
        text: "That tail falls more slowly than a power law",
        test: "log-log slope at b = 3 over the higher half of the degrees, against the lower half",
        numbers: |s| {
            let shares = s.degree_shares(3);
            [&shares[shares.len() / 2..], &shares[..shares.len().div_ceil(2)]].map(slope)
        },
    },
    Claim {
        figure: 5,
        text: "The birth rate declines",
        test: "births per 1,000 unlinked pairs in the first 100 steps, against the last 100",
        numbers: |s| [1..101, 501..601].map(|steps| 1000.0 * s.rate(steps, |r| r.births)),
    },
    Claim {
        figure: 5,
        text: "Births jump at a switch",
        test: "births per 1,000 unlinked pairs in its step, against the 5 before",
        numbers: |s| [0..1, -5..0].map(|lags| 1000.0 * near_switches(s, lags, |r| r.births)),
    },
    Claim {
        figure: 5,
        text: "Deaths jump after a switch",
        test: "deaths per link in the 5 steps after, against the 5 before",
        numbers: |s| [1..6, -5..0].map(|lags| near_switches(s, lags, |r| r.deaths)),
    },
];

/// How one claim fared.
#[derive(Clone, Copy, Serialize)]
pub struct Outcome {
    pub figure: usize,
    pub claim: &'static str,
    pub numbers: [f64; 2],
    /// The standard error of their difference.
    pub se: f64,
    pub holds: bool,
}

impl Outcome {
    /// The verdict with its numbers.
    pub fn describe(&self) -> String {
        let [first, second] = self.numbers;
        let (verdict, sign) = match self.holds {
            true => ("holds", '>'),
            false if second - first > ERRORS * self.se => ("FAILS", '<'),
            false => ("NOT SHOWN", '≈'),
        };
        format!("{verdict} ({first:.3}\u{a0}{sign}\u{a0}{second:.3})")
    }
}

pub fn judge(experiments: &Experiments) -> Vec<Outcome> {
    let outcome = |claim: &Claim| {
        let gap = |[first, second]: [f64; 2]| first - second;
        let gaps: Vec<_> = experiments.parts().map(|part| gap((claim.numbers)(&part))).collect();
        let (numbers, se) = ((claim.numbers)(&experiments.whole()), jackknife_error(&gaps));
        Outcome {
            figure: claim.figure,
            claim: claim.text,
            numbers,
            se,
            holds: gap(numbers) > ERRORS * se,
        }
    };
    CLAIMS.iter().map(outcome).collect()
}

pub fn held(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|outcome| outcome.holds).count()
}

fn moderate(sample: &Sample, statistic: Statistic) -> f64 {
    [20, 30, 40].iter().map(|&every| sample.mean((8, every), statistic)).sum::<f64>() / 3.0
}

/// A rate at these distances from every switch.
pub fn near_switches(sample: &Sample, lags: Range<isize>, kind: fn(&Rates) -> [usize; 2]) -> f64 {
    let near = |step: usize| lags.clone().map(move |lag| step.saturating_add_signed(lag));
    sample.rate((BLOCK + 1..600).step_by(BLOCK).flat_map(near), kind)
}

fn straightness(shares: &[(f64, f64)]) -> f64 {
    let mut logs = Correlation::default();
    shares.iter().for_each(|(degree, share)| logs.add(degree.ln(), share.ln()));
    logs.among(shares.len() as u64).map_or(f64::NAN, |r| r * r)
}

/// From the first point to the last, on logarithmic axes.
fn slope(shares: &[(f64, f64)]) -> f64 {
    let ends = shares.first().zip(shares.last());
    ends.map_or(f64::NAN, |(a, b)| (b.1 / a.1).ln() / (b.0 / a.0).ln())
}
