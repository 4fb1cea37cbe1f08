//! What forecasts report.

use schemars::JsonSchema;
use serde::Serialize;

use crate::ranking::Performance;

/// A score of a pair, from the day before the one that is predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Predictor {
    /// Its circle links.
    Wcl,
    /// Its common neighbours.
    CommonNeighbours,
    /// The sum of `1 / ln(degree)` over them.
    AdamicAdar,
    /// The sum of `1 / degree` over them.
    ResourceAllocation,
    /// Its own records.
    OwnContacts,
    /// Its own records on that day and all before it.
    EarlierContacts,
    /// All of the above, weighted by a logistic regression on earlier days.
    Combined,
    /// The same, fitted without the circle links.
    CombinedWithoutWcl,
}

impl Predictor {
    pub(super) const ALL: [Self; 8] = [
        Self::Wcl,
        Self::CommonNeighbours,
        Self::AdamicAdar,
        Self::ResourceAllocation,
        Self::OwnContacts,
        Self::EarlierContacts,
        Self::Combined,
        Self::CombinedWithoutWcl,
    ];

    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wcl => "W_CL",
            Self::CommonNeighbours => "common neighbours",
            Self::AdamicAdar => "Adamic-Adar",
            Self::ResourceAllocation => "resource allocation",
            Self::OwnContacts => "own contacts, day before",
            Self::EarlierContacts => "own contacts, all earlier days",
            Self::Combined => "combined",
            Self::CombinedWithoutWcl => "combined without W_CL",
        }
    }
}

/// Which pairs a forecast is about, among the people who are in both windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Candidates {
    /// Those that were no edge in the first window.
    New,
    /// All.
    All,
}

impl Candidates {
    pub(super) const BOTH: [Self; 2] = [Self::New, Self::All];

    /// Its name.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::All => "all",
        }
    }
}

/// How well one predictor, computed on one window, finds the edges of a later one.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Forecast {
    /// The kind of pair.
    pub candidates: Candidates,
    /// The number of such pairs.
    pub pairs: u64,
    /// Those that are edges of the later window.
    pub ties: u64,
    /// The predictor.
    pub predictor: Predictor,
    /// How it did.
    #[serde(flatten)]
    pub performance: Performance,
}

/// The forecasts of all days together. In a mean, each day weighs as its number of ties.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Prediction {
    /// Each predictor's mean AUC, on new pairs and on all.
    pub mean_aucs: Vec<MeanAuc>,
    /// What circle links add, on new pairs and on all.
    pub circle_link_gains: Vec<Gain>,
    /// The combined score for the day after the last, as fitted on all days.
    pub weights: Vec<Weight>,
}

/// One predictor over all days.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct MeanAuc {
    /// The kind of pair.
    pub candidates: Candidates,
    /// The predictor.
    pub predictor: Predictor,
    /// The mean over the days that have an AUC.
    pub auc: Option<f64>,
}

/// The mean AUC of the combined score, less that of the one without circle links.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Gain {
    /// The kind of pair.
    pub candidates: Candidates,
    /// The predicted days that have an AUC.
    pub days: usize,
    /// Their ties.
    pub ties: u64,
    /// The difference.
    pub gain: Option<f64>,
    /// Its standard error for the scores as they were fitted. It allows for pairs that share a
    /// person, on one day or several.
    pub se: Option<f64>,
    /// Its 95% interval. Too few ties give none.
    pub interval: Option<[f64; 2]>,
    /// On which side of zero that is.
    pub verdict: Verdict,
}

/// What circle links do to a forecast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// They improve it.
    Better,
    /// The score that has them did worse, as their weight was fitted to noise.
    Worse,
    /// The interval has zero, or there is none.
    NotShown,
}

/// One term of the combined score.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Weight {
    /// A predictor, which enters as `ln(1 + score)`; or `met`, which is 1 for an edge of the day before.
    pub term: &'static str,
    /// What one unit of it adds to the log odds of a tie.
    pub weight: f64,
}
