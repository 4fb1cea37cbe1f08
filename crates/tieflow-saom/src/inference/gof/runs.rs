//! Measuring the data and each run.

use std::ops::Range;
use std::sync::Arc;

use tieflow_stats::{Monitor, Progress};

use super::effects::{Larger, Tested};
use super::measure::{Measure, Scene, censor};
use super::own::{GroupNames, OwnSource};
use super::scoring::Scoring;
use super::tally::Tally;
use super::{ComparedEnd, GofError, OwnStatistic};
use crate::data::Predictors;
use crate::engine::Process;
use crate::inference::TestError;
use crate::sample::{Activity, Design, ROUND, RunError};
use crate::state::State;

/// The states that are held at once have about this many actors together, unless that is fewer
/// than so many runs.
const HELD_ACTORS: usize = 100_000;
const LEAST_HELD: usize = 8;

#[derive(Clone)]
pub(super) struct Measuring<'a> {
    pub tested: Tested<'a>,
    pub measures: &'a [Measure],
    /// The model that measures any effects among those.
    pub larger: Option<&'a Larger>,
    pub own: &'a [OwnStatistic<'a>],
    pub by_period: bool,
    /// The numbers of the runs. Those from 0 follow the data.
    pub runs: Range<usize>,
    pub design: Design,
    pub monitor: &'a dyn Monitor<Activity>,
}

/// What is kept of the end of one period.
#[derive(Clone, Default)]
struct Record {
    /// Those of all measures.
    values: Vec<f64>,
    end: Option<Arc<State>>,
    /// See [`Scoring::record`].
    scored: Vec<f64>,
}

impl Measuring<'_> {
    /// A tally for each measure, and then for each of the user's statistics. The runs also go to
    /// any `scoring`.
    pub fn tallies(
        &self,
        process: &Process,
        mut scoring: Option<&mut Scoring>,
    ) -> Result<Vec<Tally>, TestError> {
        let (model, mut tallies) = (self.tested.model, self.empty_tallies()?);
        if self.measures.is_empty() && !self.has_functions() && scoring.is_none() {
            return Ok(tallies);
        }
        let groups = self.tested.groups.iter().filter(|_| self.has_functions());
        let groups: Vec<_> = groups.map(GroupNames::new).collect();
        let scratch = |larger: Option<&Larger>| larger.map(Larger::scratch).unwrap_or_default();
        if self.runs.start == 0 {
            let mut own = scratch(self.larger);
            let observed =
                model.periods().map(|period| self.record(&mut own, &mut period.end.clone()));
            self.enter(&mut tallies, &groups, 0, observed.collect())?;
        }

        let actors: usize = model.groups.iter().map(|g| g.data.actors * g.periods.len()).sum();
        let round = if self.has_functions() { HELD_ACTORS / actors } else { ROUND };
        let round = round.clamp(LEAST_HELD, ROUND);
        let activity = if scoring.is_some() { Activity::Ranking } else { Activity::Simulating };
        for first in self.runs.clone().step_by(round) {
            let (done, scored) = (first - self.runs.start, scoring.as_deref());
            self.monitor.report(&Progress { activity, done, runs: self.runs.len() });
            let records: Vec<Record> = process.record(
                Design { scored: scored.is_some(), ..self.design },
                first..self.runs.end.min(first + round),
                1,
                self.monitor,
                || [self.larger, scored.map(|own| own.larger)].map(scratch),
                |[own, of_scoring], _, simulator, _, record| {
                    // Effects are measured on an end that has not been censored yet.
                    let mut copy = self.larger.and(scored).map(|_| simulator.state.clone());
                    let scored = scored.map(|own| own.record(of_scoring, simulator));
                    let measured = self.record(own, copy.as_mut().unwrap_or(&mut simulator.state));
                    record[0] = Record { scored: scored.unwrap_or_default(), ..measured };
                },
            )?;
            if let Some(scoring) = &mut scoring {
                scoring.add(done, &records.iter().map(|own| &own.scored[..]).collect::<Vec<_>>());
            }
            self.enter(&mut tallies, &groups, 1 + done, records)?;
        }
        Ok(tallies)
    }

    fn has_functions(&self) -> bool {
        self.own.iter().any(|own| matches!(own.source, OwnSource::Function(_)))
    }

    /// Only those of tables are complete.
    fn empty_tallies(&self) -> Result<Vec<Tally>, GofError> {
        let (periods, by_period) = (self.tested.model.period_count(), self.by_period);
        let empty = || Tally::new(self.runs.len(), if by_period { periods } else { 0 });
        let of_measures = self.measures.iter().map(|measure| {
            let mut tally = empty();
            // Labels may be alike, so their places stand for them.
            (0..measure.labels.len()).for_each(|place| _ = tally.place(place.to_string()));
            Ok(tally)
        });
        let of_own = self.own.iter().map(|own| match &own.source {
            OwnSource::Function(_) => Ok(empty()),
            OwnSource::Table(labels, values) => Tally::of_table(labels, values, periods, by_period)
                .map_err(|cause| GofError::Own { name: own.name.clone(), cause }),
        });
        of_measures.chain(of_own).collect()
    }

    fn record(&self, scratch: &mut [Predictors], end: &mut State) -> Record {
        let (model, mut effects) = (self.tested.model, Vec::new());
        if let Some(larger) = self.larger {
            effects.resize(larger.0.slot_count(), 0.0);
            larger.measure(scratch, end, &mut effects);
        }
        censor(model, end.period, end);
        let scene = Scene { model, end, stop: &|| self.monitor.is_cancelled() };
        let mut values = vec![0.0; self.measures.iter().map(|own| own.labels.len()).sum()];
        let mut first = 0;
        for measure in self.measures {
            measure.write(scene, &effects, &mut values[first..][..measure.labels.len()]);
            first += measure.labels.len();
        }
        let end = self.has_functions().then(|| Arc::new(end.clone()));
        Record { values, end, scored: Vec::new() }
    }

    /// Enters some records, which are by run and then by period, from one column of the tallies on.
    fn enter(
        &self,
        tallies: &mut [Tally],
        groups: &[Arc<GroupNames>],
        first: usize,
        records: Vec<Record>,
    ) -> Result<(), TestError> {
        let (model, periods) = (self.tested.model, self.tested.model.period_count());
        let (of_measures, of_own) = tallies.split_at_mut(self.measures.len());
        let mut ends = Vec::new();
        for (k, Record { values, end, .. }) in records.into_iter().enumerate() {
            let (column, m, mut values) = (first + k / periods, k % periods, values.into_iter());
            for tally in &mut *of_measures {
                let own = (0..tally.labels.len()).zip(&mut values);
                own.for_each(|(label, value)| tally.add(column, m, label, value));
            }
            ends.extend(end.map(|state| {
                let group = Arc::clone(&groups[model.group_index(m)]);
                ComparedEnd { run: self.runs.start + column, group, state }
            }));
        }
        let entered = self.own.iter().zip(of_own).try_for_each(|(own, tally)| {
            let OwnSource::Function(function) = &own.source else { return Ok(()) };
            let entered =
                function(&ends).and_then(|all| tally.add_batch(self.runs.start, &ends, all));
            entered.map_err(|cause| GofError::Own { name: own.name.clone(), cause })
        });
        // A statistic that was cut short has wrong values, or none.
        if self.monitor.is_cancelled() { Err(RunError::Cancelled.into()) } else { Ok(entered?) }
    }
}
