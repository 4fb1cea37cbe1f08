//! The groups' models, without the rules that a lone fit takes from the outcomes.
//!
//! A small group may by chance lack a score, or change only one way or not at all. Its own fit
//! takes that as a rule of the process, or is refused. Either would bias a mean over groups.

use std::sync::Arc;

use tieflow_graph::Panel;

use crate::data::{Period, Trend, Turnover};
use crate::jobs::Inputs;
use crate::model::Model;
use crate::state::{GroupCentring, Scale};
use crate::terms::{Parameter, Specification};

/// So many changes in one direction, and none in the other, are no chance.
const DECISIVE_CHANGES: usize = 20;

/// A group that has a part in the pooling.
pub(super) struct Member {
    /// Its place among all groups.
    pub place: usize,
    pub inputs: Arc<Inputs>,
    pub model: Arc<Model>,
}

impl Member {
    fn new(place: usize, panel: &Panel, specification: Specification) -> Option<Self> {
        let inputs = Inputs::new(vec![panel.clone()], specification);
        let model = inputs.model().ok()?.clone();
        // A period in which nothing at all changes is more likely one wave given twice.
        let is_still = |(m, period): (usize, &Period)| {
            let mut rates = model.variables.iter().map(|own| own.rate_parameter(m));
            period.turnover.iter().all(|turnover| turnover.changes() == 0)
                && rates.any(|k| is_free(&inputs.specification, &model.parameters()[k]))
        };
        let is_sound = !model.periods().enumerate().any(is_still);
        is_sound.then_some(Self { place, inputs, model })
    }

    /// Whether a parameter is estimated, as a rate is though its period had no change.
    pub fn is_free(&self, parameter: usize) -> bool {
        is_free(&self.inputs.specification, &self.model.parameters()[parameter])
    }

    /// The direction and the number of a variable's changes, in each period that has any.
    fn trends(&self, variable: usize) -> impl Iterator<Item = (Trend, usize)> {
        let own = self
            .model
            .periods()
            .map(move |period| Turnover { two_way: false, ..period.turnover[variable] });
        own.map(|own| (own.trend(), own.changes())).filter(|&(_, changes)| changes > 0)
    }
}

fn is_free(specification: &Specification, parameter: &Parameter) -> bool {
    let mut fixed = specification.effects.iter().filter(|listed| listed.fixed.is_some());
    !parameter.is_statistic() && !fixed.any(|listed| listed.parameter.is(parameter))
}

/// The groups whose data make a model, each with the behaviours' common scales.
pub(super) fn members<'a>(
    panels: impl Iterator<Item = (usize, &'a Panel)> + Clone,
    specification: &Specification,
) -> Vec<Member> {
    let Some((_, first)) = panels.clone().next() else { return Vec::new() };
    let names: Vec<_> =
        first.networks.iter().map(|x| &x.name).chain(first.behavior_names()).collect();
    let lifted = |is_lifted: &dyn Fn(usize) -> bool| {
        let names = names.iter().enumerate().filter(|&(v, _)| is_lifted(v));
        names.fold(specification.clone(), |own, (_, name)| own.allow_only(name, false))
    };
    let build = |specification: &Specification| -> Vec<_> {
        let member = |(place, panel)| Member::new(place, panel, specification.clone());
        panels.clone().filter_map(member).collect()
    };
    let mut two_way = lifted(&|_| true);
    let alone = build(&two_way);
    let behaviors = (0..first.behavior_names().count()).filter_map(|z| common_scale(&alone, z));
    let mut common = GroupCentring { behaviors: behaviors.collect(), ..GroupCentring::default() };
    two_way.centring = vec![common.clone()];

    let all = build(&two_way);
    for v in (0..names.len()).filter(|&v| !specification.rules_of(names[v]).two_way) {
        let is_always =
            |trend| all.iter().flat_map(|member| member.trends(v)).all(|own| own.0 == trend);
        if is_always(Trend::UpOnly) != is_always(Trend::DownOnly) {
            common.one_way.push((v, is_always(Trend::UpOnly)));
        }
    }
    let constrained = |member: Member| {
        let is_decisive = |(trend, changes)| trend != Trend::Both && changes >= DECISIVE_CHANGES;
        let is_kept = |v: usize| member.trends(v).any(is_decisive);
        if common.one_way.is_empty() && !(0..names.len()).any(is_kept) {
            return Some(member);
        }
        let own = Specification { centring: vec![common.clone()], ..lifted(&|v| !is_kept(v)) };
        Member::new(member.place, &member.inputs.groups[0], own)
    };
    all.into_iter().filter_map(constrained).collect()
}

/// A behaviour's range in all groups, and the means of their constants on that range.
fn common_scale(members: &[Member], behavior: usize) -> Option<Scale> {
    let scales: Vec<_> =
        members.iter().map(|own| own.model.groups[0].data.scale(behavior)).collect();
    let lowest = scales.iter().map(|own| own.lowest).reduce(f64::min)?;
    let range = scales.iter().map(|own| own.lowest + own.range).reduce(f64::max)? - lowest;
    let mean =
        |of: &dyn Fn(&Scale) -> f64| scales.iter().map(of).sum::<f64>() / scales.len() as f64;
    let distance = |own: &Scale| {
        if own.variance > 0.0 { (1.0 - own.mean_similarity) * own.range } else { 0.0 }
    };
    Some(Scale {
        lowest,
        range,
        mean: mean(&|own| own.mean),
        mean_similarity: 1.0 - mean(&distance) / range,
        variance: mean(&|own| own.variance),
        ..scales[0]
    })
}
