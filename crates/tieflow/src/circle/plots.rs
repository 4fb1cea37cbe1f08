//! The paper's three relations as charts.

use tieflow_circle::Analysis;
use tieflow_report::{Axis, Chart, Document};

/// A chart shows at most this many egos or edges, evenly spaced among them all.
const MOST_POINTS: usize = 1500;

/// The points of one window's charts.
#[derive(Clone, Debug)]
pub struct Plots {
    /// Each ego's H1 and H2.
    pub entropies: Vec<(f64, f64)>,
    /// Each ego's degree and self circle rate.
    pub scr: Vec<(f64, f64)>,
    /// Each edge's betweenness and `W_CL`.
    pub edges: Vec<(f64, f64)>,
}

impl Plots {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let stride = |count: usize| count.div_ceil(MOST_POINTS).max(1);
        let egos = || analysis.egos().step_by(stride(analysis.measures.nodes));
        Self {
            entropies: egos().map(|ego| (ego.h1, ego.h2)).collect(),
            scr: egos().filter_map(|ego| Some((ego.degree as f64, ego.scr?))).collect(),
            edges: analysis
                .edges(stride(analysis.measures.edges))
                .map(|(b, w)| (b, w.into()))
                .collect(),
        }
    }

    /// Adds entropies, SCR against degree, and `W_CL` against betweenness.
    pub fn add_to(&self, document: &mut Document, name: &str) {
        let largest =
            |points: &[(f64, f64)]| points.iter().map(|point| point.0).fold(1.0, f64::max);
        let diagonal = [0.0, largest(&self.entropies)].map(|bits| (bits, bits));
        let chart = Chart::new(
            Axis::Linear,
            "H1, entropy of the partner (bits)",
            "H2, given the last partner (bits)",
        );
        document.figure(
            chart
                .points("ego", self.entropies.clone())
                .line("H2 = H1", diagonal)
                .figure(format!("{name}: entropies")),
        );

        let null = (0..=50)
            .map(|step| largest(&self.scr).powf(f64::from(step) / 50.0))
            .map(|k| (k, k.recip()));
        let chart =
            Chart::new(Axis::Linear, "degree k (partners)", "self circle rate (share of links)");
        document.figure(
            chart
                .points("ego", self.scr.clone())
                .line("1 / k", null)
                .figure(format!("{name}: SCR against degree")),
        );

        let chart =
            Chart::new(Axis::Logarithmic, "betweenness (shortest paths)", "W_CL (circle links)");
        document.figure(
            chart
                .points("edge", self.edges.clone())
                .figure(format!("{name}: W_CL against betweenness")),
        );
    }
}
