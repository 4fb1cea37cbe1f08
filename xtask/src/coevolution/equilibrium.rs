//! Slide 22: the fitted process drifts from its start to an equilibrium.

use anyhow::Result;
use serde::Serialize;
use tieflow::graph::Digraph;
use tieflow::report::{Axis, Chart, Document};
use tieflow::saom::{Parameter, Run};
use tieflow_stats::{central_moment, mean};

use super::study::Study;
use crate::findings::{extremes, range};

/// How long the process runs, in lengths of the first period.
const LENGTHS: [f64; 6] = [0.25, 0.5, 1.0, 3.0, 10.0, 30.0];
const RUNS: usize = 100;
/// Means agree if they are within this many standard errors.
const ERRORS: f64 = 4.0;

/// The ties of the class from one start.
#[derive(Serialize)]
struct Course {
    start: &'static str,
    first_ties: usize,
    /// After each length, their mean and its standard error.
    ties: Vec<[f64; 2]>,
}

#[derive(Serialize)]
pub struct Equilibrium(Vec<Course>);

impl Equilibrium {
    /// None if the fit did not converge.
    pub fn new(class: &Study, seed: u64) -> Result<Option<Self>> {
        if !class.fit.has_converged() {
            return Ok(None);
        }
        let pupils = class.panel.actors.len();
        let ring = |reach: usize| {
            let ties = (0..pupils).flat_map(|i| (1..=reach).map(move |k| (i, (i + k) % pupils)));
            Digraph::from_ties(pupils, ties).into()
        };
        let observed = class.panel.networks[0].waves[0].clone();
        let mut courses = Vec::new();
        for (start, wave) in [("observed", observed), ("sparse", ring(1)), ("dense", ring(8))] {
            let (mut panel, first_ties) = (class.panel.clone(), wave.ties().tie_count());
            panel.networks[0].waves[0] = wave;
            let study = class.file.study_of([panel])?;
            // Each start has its own random numbers, so that their errors are independent.
            let run = Run::new().seed(seed.wrapping_add(courses.len() as u64));
            let after = |length: f64| {
                let mut theta = study.arrange(&class.fit.theta())?;
                for (parameter, value) in study.parameters().iter().zip(theta.values_mut()) {
                    if let Parameter::BasicRate { period: 1, .. } = parameter {
                        *value *= length;
                    }
                }
                let mut ties = Vec::new();
                for end in study.simulate(&theta, RUNS, &run).step_by(study.model().period_count())
                {
                    ties.push(end?.network("friendship")?.tie_count() as f64);
                }
                let error = (central_moment(&ties, 2) / (RUNS - 1) as f64).sqrt();
                Ok([mean(ties).unwrap_or_default(), error])
            };
            let ties = LENGTHS.into_iter().map(after).collect::<Result<_>>()?;
            courses.push(Course { start, first_ties, ties });
        }
        Ok(Some(Self(courses)))
    }

    pub fn outcome(&self) -> (bool, String) {
        let last = || self.0.iter().map(|course| course.ties[LENGTHS.len() - 1]);
        let agree = last().all(|[a, x]| last().all(|[b, y]| (a - b).abs() <= ERRORS * x.hypot(y)));
        let why = format!(
            "Under the class's fit, starts of {} ties lead to means of {} after {} periods, with standard errors \
             of up to {:.1}. We ask that they are within {ERRORS} errors of each other.",
            range(self.0.iter().map(|course| course.first_ties as f64), 0),
            range(last().map(|[mean, _]| mean), 1),
            LENGTHS[LENGTHS.len() - 1],
            extremes(last().map(|[_, error]| error))[1],
        );
        (agree, why)
    }

    pub fn describe(&self, report: &mut Document) {
        report.heading("Slide 22: the drift to an equilibrium");
        report.paragraph(format!(
            "{} The sparse and the dense start are rings, in which each pupil names the next one or the next \
             eight. Each point is the mean of {RUNS} runs at the rates of the first period.",
            self.outcome().1
        ));
        let chart = Chart::new(Axis::Logarithmic, "time (periods)", "ties");
        let chart = self.0.iter().fold(chart, |chart, Course { start, ties, .. }| {
            chart.line(start, LENGTHS.into_iter().zip(ties.iter().map(|[mean, _]| *mean)))
        });
        report.figure(chart.figure("Slide 22: ties from three starts"));
    }
}
