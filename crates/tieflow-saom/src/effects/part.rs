//! The forms that a network effect can take, from which the simulator gets its speed.
//!
//! An effect's *contribution* for an alter is what the tie to that alter adds to ego's statistic,
//! whether or not the tie exists now. It is declared as a sum of [`Part`]s.

use std::sync::Arc;

use super::count::Tally;
use super::feature::{ByFeatures, Feature};
use super::neighborhood::Near;
use super::paths::{Paths, Route, Side, TieStep};
use crate::state::{Dummy, Ego, Scale};

pub(crate) type OfDegree = Arc<dyn Fn(f64) -> f64 + Send + Sync>;
type OfEgoAndDegree = Arc<dyn Fn(&Ego, f64) -> f64 + Send + Sync>;
pub(crate) type OfScores = Arc<dyn Fn(f64, &[f64], &mut [f64]) + Send + Sync>;
type OfPaths = Arc<dyn Fn(&Ego, &Paths, &mut Near) + Send + Sync>;

/// A function of scores at ego's value and one alter's.
#[inline]
pub(crate) fn of_pair(f: &OfScores, [own, other]: [f64; 2]) -> f64 {
    let mut value = [0.0];
    f(own, &[other], &mut value);
    value[0]
}

/// One summand of a contribution.
#[derive(Clone)]
pub(crate) enum Part {
    /// A function of ego's outdegree without the tie.
    EgoOutdegree(OfDegree),
    /// A function of that outdegree and of anything else about ego.
    Ego(OfEgoAndDegree),
    /// One value in a period, and another in the rest.
    Period(Dummy),
    /// A function of ego's and alter's values of one attribute. It fills a row of alters.
    Scores(Scale, Whose, OfScores),
    /// The value of a dyadic covariate.
    Dyadic(usize),
    /// The product of parts that are constant during a period.
    Product(Vec<Part>),
    /// A function of a degree of the alter. An indegree in ego's own network leaves out ego's tie.
    AlterDegree(TieStep, OfDegree),
    /// A function of ego and of a few numbers of the alter, whether or not ego names it.
    Features(ByFeatures),
    /// Zero for all but the alters that a walk from ego lists.
    Local(Walk),
}

#[derive(Clone)]
pub(crate) struct Walk {
    /// The two-paths that it needs counted.
    pub routes: Vec<Route>,
    pub run: OfPaths,
    pub form: Form,
}

/// What is known of the list that a walk writes.
#[derive(Clone)]
pub(crate) enum Form {
    /// It has some alters near ego.
    Near,
    /// It has every alter, and perhaps some again.
    Everyone,
    /// It has every alter once, in order.
    Row,
    /// It is a row, with the sum of each alter's overlaps with the others whom ego names.
    Overlaps,
    Tally(Tally),
    /// It is a tally times some parts that depend on ego alone, and not on its ties.
    Moderated(Tally, Vec<Part>),
}

impl Form {
    pub fn listing(everyone: bool) -> Self {
        if everyone { Self::Everyone } else { Self::Near }
    }
}

impl Walk {
    pub fn new(
        routes: impl IntoIterator<Item = Route>,
        run: impl Fn(&Ego, &Paths, &mut Near) + Send + Sync + 'static,
    ) -> Self {
        Self { routes: routes.into_iter().collect(), run: Arc::new(run), form: Form::Near }
    }

    pub fn tally(&self) -> Option<&Tally> {
        if let Form::Tally(tally) = &self.form { Some(tally) } else { None }
    }

    /// The tally that it is a multiple of, and the parts of ego that multiply that.
    pub fn moderated_tally(&self) -> Option<(&Tally, &[Part])> {
        match &self.form {
            Form::Tally(tally) => Some((tally, &[])),
            Form::Moderated(tally, moderators) => Some((tally, moderators)),
            _ => None,
        }
    }
}

impl From<Tally> for Part {
    fn from(tally: Tally) -> Self {
        let form = Form::Tally(tally.clone());
        Self::Local(Walk { form, ..Walk::new([], move |ego, _, near| tally.list(ego, near)) })
    }
}

/// Whose value of an attribute a tie's contribution depends on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whose {
    Ego,
    Alter,
    Both,
}

impl Whose {
    /// Ego's and alter's entries, with `unused` for one that does not matter.
    #[inline]
    pub fn pick<T: Copy>(self, all: &[T], ego: usize, alter: usize, unused: T) -> [T; 2] {
        [
            if self == Self::Alter { unused } else { all[ego] },
            if self == Self::Ego { unused } else { all[alter] },
        ]
    }
}

impl Part {
    pub fn walk(&self) -> Option<&Walk> {
        if let Self::Local(walk) = self { Some(walk) } else { None }
    }

    pub fn tally(&self) -> Option<&Tally> {
        self.walk()?.tally()
    }

    /// Whether it is a walk over all alters.
    pub fn lists_everyone(&self) -> bool {
        self.walk()
            .is_some_and(|walk| matches!(walk.form, Form::Everyone | Form::Row | Form::Overlaps))
    }

    /// Whether it depends on others' values of a continuous behaviour, which no table can hold.
    pub fn reads_continuous(&self) -> bool {
        match self {
            Self::Scores(scale, whose, _) => scale.continuous && *whose != Whose::Ego,
            Self::Features(part) => part.features.iter().any(|feature| match feature {
                Feature::Value(v) | Feature::Sum(_, v) | Feature::Alike(_, v) => v.continuous,
                Feature::Degree(_) | Feature::DegreeSum { .. } | Feature::Betweenness { .. } => {
                    false
                }
            }),
            _ => false,
        }
    }

    /// The same values, as a pass over all alters.
    pub fn as_row(&self) -> Walk {
        let part = self.clone();
        let walk = Walk::new([], move |ego, _, near| part.fill_row(ego, near.add_row(ego)));
        Walk { form: Form::Row, ..walk }
    }

    /// Whether it is constant during a period.
    pub fn is_fixed(&self) -> bool {
        match self {
            Self::Scores(scale, ..) => !scale.changes,
            Self::Period(_) | Self::Dyadic(_) | Self::Product(_) => true,
            _ => false,
        }
    }

    /// Whether [`of_ego`](Self::of_ego) gives it, as it does not depend on who the alter is.
    pub fn is_of_ego(&self) -> bool {
        matches!(
            self,
            Self::EgoOutdegree(_) | Self::Ego(_) | Self::Period(_) | Self::Scores(_, Whose::Ego, _)
        )
    }

    /// The value of a part that depends on ego alone, given ego's outdegree without the tie.
    #[inline]
    pub fn of_ego(&self, ego: &Ego, degree: f64) -> f64 {
        match self {
            Self::EgoOutdegree(f) => f(degree),
            Self::Ego(f) => f(ego, degree),
            _ => self.value(ego, 0),
        }
    }

    /// The same for a new tie and for an existing one, given ego's outdegree.
    #[inline(never)]
    pub fn of_new_and_existing(&self, ego: &Ego, degree: usize) -> (f64, f64) {
        if let Self::Ego(f) = self {
            let degree = f64::from(degree as u32);
            return (f(ego, degree), f(ego, (degree - 1.0).max(0.0)));
        }
        let new = self.of_ego(ego, degree as f64);
        (new, if self.is_fixed() { new } else { self.of_ego(ego, degree.saturating_sub(1) as f64) })
    }

    /// The value for one alter. That of a walk is not found here, and counts as zero.
    #[inline]
    pub fn value(&self, ego: &Ego, alter: usize) -> f64 {
        let without_tie = || (ego.outgoing().len() - usize::from(ego.names(alter))) as f64;
        match self {
            Self::EgoOutdegree(f) => f(without_tie()),
            Self::Ego(f) => f(ego, without_tie()),
            Self::Period(dummy) => dummy.at(ego.state.period),
            Self::Scores(scale, whose, f) => {
                let values = &ego.state.attributes[scale.index].values;
                of_pair(f, whose.pick(values, ego.actor, alter, 0.0))
            }
            Self::Dyadic(index) => ego.state.dyadic[*index][[ego.actor, alter]],
            Self::Product(parts) => parts.iter().map(|part| part.value(ego, alter)).product(),
            Self::AlterDegree(step, f) => {
                let own_tie = *step == Side::In.of(ego.network) && ego.names(alter);
                f((step.degree(ego.state, alter) - usize::from(own_tie)) as f64)
            }
            Self::Features(part) => part.at(ego, alter),
            Self::Local(_) => 0.0,
        }
    }

    /// The attribute of which it reads the alter's value.
    pub fn alter_attribute(&self) -> Option<usize> {
        match self {
            Self::Scores(scale, whose, _) if *whose != Whose::Ego => Some(scale.index),
            _ => None,
        }
    }

    /// Its least and greatest value for alters whose attributes are within some spans. It must be of
    /// ego alone, or the function of scores of an effect that is no interaction.
    pub fn extremes(&self, ego: &Ego, spans: &[[f64; 2]]) -> [f64; 2] {
        let (Self::Scores(_, whose, f), Some(v)) = (self, self.alter_attribute()) else {
            return [self.value(ego, 0); 2];
        };
        let own = whose.pick(&ego.state.attributes[v].values, ego.actor, 0, 0.0)[0];
        let ([low, high], mut values) = (spans[v], [0.0; 4]);
        f(own, &[low, high, own.clamp(low, high), 0.0_f64.clamp(low, high)], &mut values);
        [f64::min, f64::max].map(|pick| values.into_iter().fold(values[0], pick))
    }

    /// Whether its value for an alter may depend on whether ego names that alter.
    pub fn sees_own_tie(&self) -> bool {
        match self {
            Self::AlterDegree(step, _) => step.side == Side::In,
            _ => matches!(self, Self::EgoOutdegree(_) | Self::Ego(_)),
        }
    }

    /// Its value for those whom ego does not name, as a function of features, if it is one.
    pub fn by_features(&self) -> Option<ByFeatures> {
        Some(match self.clone() {
            Self::Features(part) => part,
            part if part.is_of_ego() => ByFeatures::new([], move |ego| {
                let value = part.of_ego(ego, ego.outgoing().len() as f64);
                move |[]| value
            }),
            Self::AlterDegree(step, f) => {
                let small: [f64; 64] = std::array::from_fn(|degree| f(degree as f64));
                ByFeatures::of_rows([Feature::Degree(step)], move |_, rows, row| {
                    for (cell, &degree) in row.iter_mut().zip(rows[0]) {
                        *cell *=
                            small.get(degree as i32 as usize).copied().unwrap_or_else(|| f(degree));
                    }
                })
            }
            Self::Scores(scale, whose, f) => {
                ByFeatures::of_rows([Feature::Value(scale)], move |ego, rows, row| {
                    let values = &ego.state.attributes[scale.index].values;
                    let (own, mut factors) = (whose.pick(values, ego.actor, 0, 0.0)[0], [0.0; 32]);
                    for (cells, alters) in row.chunks_mut(32).zip(rows[0].chunks(32)) {
                        f(own, alters, &mut factors[..cells.len()]);
                        cells.iter_mut().zip(&factors).for_each(|(cell, factor)| *cell *= factor);
                    }
                })
            }
            _ => return None,
        })
    }

    /// Writes the value for each of some alters, as if ego named none of them.
    #[inline]
    pub fn fill_for_unnamed(
        &self,
        ego: &Ego,
        alters: &[u32],
        scratch: &mut Vec<f64>,
        row: &mut [f64],
    ) {
        let cells = row.iter_mut().zip(alters.iter().map(|&alter| alter as usize));
        match self {
            Self::Scores(scale, whose, f) if *whose != Whose::Ego => {
                let values = &ego.state.attributes[scale.index].values[..];
                scratch.resize(alters.len(), 0.0);
                scratch
                    .iter_mut()
                    .zip(alters)
                    .for_each(|(own, &alter)| *own = values[alter as usize]);
                f(whose.pick(values, ego.actor, 0, 0.0)[0], scratch, row);
            }
            Self::AlterDegree(step, f) => {
                cells.for_each(|(cell, alter)| *cell = f(step.degree(ego.state, alter) as f64));
            }
            Self::Features(part) => {
                part.fill_for(ego, alters.iter().map(|&alter| alter as usize), scratch, row)
            }
            _ => cells.for_each(|(cell, alter)| *cell = self.value(ego, alter)),
        }
    }

    /// Writes the value for every alter.
    pub fn fill_row(&self, ego: &Ego, row: &mut [f64]) {
        match self {
            Self::Period(_) | Self::Scores(_, Whose::Ego, _) => row.fill(self.value(ego, 0)),
            Self::Scores(scale, whose, f) => {
                let values = &ego.state.attributes[scale.index].values;
                f(whose.pick(values, ego.actor, 0, 0.0)[0], values, row);
            }
            Self::Dyadic(index) => ego.state.dyadic[*index].fill_row(ego.actor, row),
            Self::Product(parts) if parts.iter().filter(|part| !part.is_of_ego()).count() <= 1 => {
                let factor: f64 = parts
                    .iter()
                    .filter(|part| part.is_of_ego())
                    .map(|part| part.value(ego, 0))
                    .product();
                match parts.iter().find(|part| !part.is_of_ego()) {
                    Some(part) => part.fill_row(ego, row),
                    None => row.fill(1.0),
                }
                row.iter_mut().for_each(|cell| *cell *= factor);
            }
            Self::Features(part) => part.fill_for(ego, 0..row.len(), &mut Vec::new(), row),
            Self::Local(walk) => {
                let mut paths = Paths::new(walk.routes.iter().copied(), ego.state);
                let mut near = Near::default();
                paths.count_from(ego);
                (walk.run)(ego, &paths, &mut near);
                row.fill(0.0);
                let (alters, values) = near.entries();
                for (&alter, &value) in alters.iter().zip(values) {
                    row[alter as usize] += value;
                }
            }
            _ => row.iter_mut().enumerate().for_each(|(j, cell)| *cell = self.value(ego, j)),
        }
    }
}
