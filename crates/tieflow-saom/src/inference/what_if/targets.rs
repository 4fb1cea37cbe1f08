//! The actors whom a scenario changes.

use std::ops::Range;

use tieflow_graph::Panel;

use super::{WhatIfSettings, text};
use crate::inference::question::{self, QuestionError};
use crate::model::Model;
use crate::state::State;

/// A number of each actor at the start of a period.
#[derive(Clone, Copy)]
enum Property {
    Attribute(usize),
    Indegree(usize),
    Outdegree(usize),
}

impl Property {
    /// Also gives the words of its values, if it has any.
    fn new<'p>(
        setting: &'static str,
        text: &str,
        panel: &'p Panel,
    ) -> Result<(Self, &'p [String]), QuestionError> {
        let behaviors = panel.behavior_names().count();
        let mut known: Vec<(String, Self, &[String])> = Vec::new();
        known.extend(
            (0..)
                .zip(panel.behavior_names())
                .map(|(z, name)| (name.clone(), Self::Attribute(z), &[][..])),
        );
        for (index, v) in
            (behaviors..).zip(&panel.covariates).filter(|own| own.1.second_mode.is_none())
        {
            known.push((v.name.clone(), Self::Attribute(index), &v.categories));
        }
        for (x, network) in panel.networks.iter().enumerate() {
            let indegree = network.nodes.is_none().then_some(("indegree", Self::Indegree(x)));
            for (word, degree) in indegree.into_iter().chain([("outdegree", Self::Outdegree(x))]) {
                known.push((format!("{word}({})", network.name), degree, &[]));
                known.push((word.into(), degree, &[]));
            }
        }
        let (names, needed) =
            (known.iter().map(|own| &own.0), "a degree, a behaviour or a covariate of the actors");
        let found = known.iter().find(|own| own.0 == text.trim()).map(|own| (own.1, own.2));
        found.ok_or_else(|| QuestionError::unknown(setting, text, needed, names))
    }

    /// None if it is missing.
    fn of(self, model: &Model, start: &State, actor: usize) -> Option<f64> {
        let group = model.group_of(start.period);
        match self {
            Self::Attribute(index) => {
                group.data.columns[index].observed(start.period - group.periods.start)[actor]
            }
            Self::Indegree(x) => Some(start.networks[x].incoming(actor).len() as f64),
            Self::Outdegree(x) => Some(start.networks[x].outgoing(actor).len() as f64),
        }
    }
}

/// Who is changed in each of some periods.
pub(super) struct Targets {
    pub periods: Range<usize>,
    /// For each of those, whether each actor is. There is none if all are.
    chosen: Option<Vec<Vec<bool>>>,
    /// The periods, from 1, in which the last of the top actors has the same rank as one left out.
    pub tied: Vec<usize>,
}

impl Targets {
    pub fn new(
        panels: &[Panel],
        model: &Model,
        settings: &WhatIfSettings,
    ) -> Result<Self, QuestionError> {
        let WhatIfSettings { actor: ids, among, top, by, .. } = settings;
        let (periods, mut tied) = (question::periods(model, settings.period)?, Vec::new());
        if by.is_some() && top.is_none() {
            return Err(QuestionError::Needs(["by", "top"]));
        }
        if top.is_some() && by.is_none() && panels[0].networks.iter().all(|x| x.nodes.is_some()) {
            return Err(QuestionError::Needs(["top", "by"]));
        }
        let given =
            [("actor", !ids.is_empty()), ("among", !among.is_empty()), ("top", top.is_some())];
        match given.into_iter().find(|own| own.1) {
            None => return Ok(Self { periods, chosen: None, tied }),
            Some((name, _)) if settings.set.is_empty() => {
                return Err(QuestionError::Needs([name, "set"]));
            }
            Some(_) => {}
        }
        let named = question::actors(panels, ids)?;
        let conditions = among.iter().map(|text| {
            let (name, comparison, operand) = text::condition(text)?;
            let (property, categories) = Property::new("among", name, &panels[0])?;
            Ok((property, comparison, text::number("among", operand, categories)?))
        });
        let conditions: Vec<_> = conditions.collect::<Result<_, QuestionError>>()?;
        let ranking = |count| {
            Ok((count, Property::new("by", by.as_deref().unwrap_or("indegree"), &panels[0])?.0))
        };
        let ranking: Option<(usize, Property)> = top.map(ranking).transpose()?;

        let mut chosen = Vec::new();
        for m in periods.clone() {
            let (g, observed) = (model.group_index(m), &model.group_of(m).period(m).start);
            let (mut start, actors) = (observed.clone(), panels[g].actors.ids());
            start.take_absences(observed);
            let mut is_chosen = vec![ids.is_empty(); actors.len()];
            named[g].iter().for_each(|&actor| is_chosen[actor] = true);
            start.absent.iter().for_each(|&actor| is_chosen[actor] = false);
            for (actor, own) in is_chosen.iter_mut().enumerate() {
                *own &= conditions.iter().all(|&(property, comparison, operand)| {
                    let order =
                        property.of(model, &start, actor).and_then(|v| v.partial_cmp(&operand));
                    order.is_some_and(|order| comparison[(order as isize + 1) as usize])
                });
            }
            if let Some((count, property)) = ranking {
                let candidates = (0..actors.len()).filter(|&actor| is_chosen[actor]);
                let mut ranked: Vec<_> =
                    candidates.filter_map(|i| Some((property.of(model, &start, i)?, i))).collect();
                // Ids settle equal ranks, so that the order of the data does not matter.
                ranked.sort_by(|a, b| {
                    b.0.total_cmp(&a.0).then_with(|| actors[a.1].cmp(&actors[b.1]))
                });
                if (1..ranked.len()).contains(&count) && ranked[count - 1].0 == ranked[count].0 {
                    tied.push(m + 1);
                }
                is_chosen.fill(false);
                ranked.iter().take(count).for_each(|&(_, actor)| is_chosen[actor] = true);
            }
            chosen.push(is_chosen);
        }
        match chosen.iter().any(|own| own.contains(&true)) {
            true => {
                let are_all = chosen.iter().flatten().all(|&own| own);
                Ok(Self { periods, chosen: (!are_all).then_some(chosen), tied })
            }
            false => Err(QuestionError::Nobody),
        }
    }

    pub fn are_all(&self) -> bool {
        self.chosen.is_none()
    }

    /// The period must be one of its own.
    #[inline]
    pub fn has(&self, period: usize, actor: usize) -> bool {
        self.chosen.as_ref().is_none_or(|chosen| chosen[period - self.periods.start][actor])
    }
}
