//! Predicting each day's ties from the days before it.

mod gain;
mod history;
mod regression;
mod results;
#[cfg(test)]
mod tests;
mod transition;

use rayon::prelude::*;
use tieflow_stats::Run;

use crate::error::Error;
use crate::ranking::Ranking;
use crate::study::Study;
use gain::Tally;
use history::History;
use regression::{Regression, TERMS};
pub use results::{Candidates, Forecast, Gain, MeanAuc, Prediction, Predictor, Verdict, Weight};
use transition::Transition;

/// Takes days in order, and predicts each before it learns from it. People are matched by id.
pub struct Forecaster<'a> {
    last: Study<'a>,
    history: History<'a>,
    /// The number in the history of each node of the last day.
    people: Vec<u32>,
    /// With and without circle links, from the days so far.
    models: [Regression; 2],
    /// Until there have been two days, those from the two halves of the first.
    first_models: Option<[Regression; 2]>,
    /// For each kind of pair.
    tallies: [Tally; 2],
}

impl<'a> Forecaster<'a> {
    /// Starts from a first day.
    pub fn new(first: Study<'a>) -> Result<Self, Error> {
        let events = first.window.events();
        let middle = events[events.len() / 2].time;
        let halves = [[f64::MIN, middle], [middle, f64::MAX]].map(|[from, to]| {
            Study::new(first.window.between(from, to), &first.settings, &first.run)
        });
        let first_models = match halves {
            [Err(Error::NoContacts), _] | [_, Err(Error::NoContacts)] => None,
            [early, late] => {
                let (Self { last, history, people, mut models, .. }, late) =
                    (Self::at(early?), late?);
                let transition = Transition::new([&last, &late], &people, history.among(&people));
                learn(&mut models, &transition, &last.run)?;
                Some(models)
            }
        };
        Ok(Self { first_models, ..Self::at(first) })
    }

    fn at(last: Study<'a>) -> Self {
        let (mut history, models) = (History::default(), [true, false].map(Regression::new));
        let people = history.add(&last);
        Self { last, history, people, models, first_models: None, tallies: Default::default() }
    }

    /// How well each predictor finds the edges of the next day, which then becomes the last.
    pub fn forecast(&mut self, day: Study<'a>) -> Result<Vec<Forecast>, Error> {
        let earlier = self.history.among(&self.people);
        let transition = Transition::new([&self.last, &day], &self.people, earlier);
        let models = self.first_models.take().unwrap_or_else(|| self.models.clone());
        let rankings = transition.rankings(&models)?;

        let mut forecasts = Vec::new();
        for (kind, candidates) in Candidates::BOTH.into_iter().enumerate() {
            let totals @ [others, ties] = transition.pairs[kind].totals;
            let forecast = |(predictor, ranking): (Predictor, &Ranking)| {
                let performance = ranking.performance(totals);
                Forecast { candidates, pairs: others + ties, ties, predictor, performance }
            };
            let own = Predictor::ALL.into_par_iter().zip(&rankings[kind]).map(forecast);
            day.run.complete(|| forecasts.par_extend(own))?;
        }
        let auc =
            |kind: usize, k: usize| forecasts[kind * Predictor::ALL.len() + k].performance.auc;
        let influences = [0, 1].map(|kind| {
            [Predictor::Combined, Predictor::CombinedWithoutWcl].map(|predictor| {
                let (k, totals) = (predictor as usize, transition.pairs[kind].totals);
                rankings[kind][k].influence(totals, auc(kind, k).unwrap_or(f64::NAN))
            })
        });
        let errors = transition.errors(&models, &influences)?;
        for kind in (0..2).filter(|&kind| auc(kind, 0).is_some()) {
            let (tally, pairs) = (&mut self.tallies[kind], &transition.pairs[kind]);
            let ties = pairs.totals[1];
            (tally.days, tally.ties) = (tally.days + 1, tally.ties + ties);
            for (k, sum) in tally.aucs.iter_mut().enumerate() {
                *sum += ties as f64 * auc(kind, k).unwrap_or_default();
            }
            tally.errors.add_all(ties as f64, &errors[kind]);
            tally.tied.add_all(1.0, &pairs.ties);
        }

        learn(&mut self.models, &transition, &day.run)?;
        self.people = self.history.add(&day);
        day.run.check()?;
        self.last = day;
        Ok(forecasts)
    }

    /// The forecasts so far, taken together.
    pub fn prediction(&self) -> Prediction {
        let kinds = || Candidates::BOTH.into_iter().zip(&self.tallies);
        let means = kinds().flat_map(|(candidates, tally)| {
            let mean =
                move |(predictor, sum)| MeanAuc { candidates, predictor, auc: tally.mean(sum) };
            Predictor::ALL.into_iter().zip(tally.aucs).map(mean)
        });
        let weights = TERMS.into_iter().zip(&self.models[0].weights);
        Prediction {
            mean_aucs: means.collect(),
            circle_link_gains: kinds().map(|(candidates, tally)| tally.gain(candidates)).collect(),
            weights: weights.map(|(term, &weight)| Weight { term, weight }).collect(),
        }
    }
}

fn learn(models: &mut [Regression; 2], transition: &Transition, run: &Run) -> Result<(), Error> {
    let cases = transition.cases()?;
    Ok(run.complete(|| models.par_iter_mut().for_each(|model| model.learn(&cases)))?)
}
