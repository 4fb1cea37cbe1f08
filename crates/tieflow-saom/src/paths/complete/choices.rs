//! Each decision of a path as multinomial logits over its change statistics.

use super::logits::Logits;
use super::merged::Merger;
use crate::data::Period;
use crate::effects::neighborhood::Near;
use crate::effects::part::Part;
use crate::effects::paths::Paths;
use crate::engine::{Action, Outcome};
use crate::model::{Group, Model, open_steps, weight_of_staying};
use crate::state::{Ego, State, row_length};
use crate::terms::TieRule;

pub(super) const CLOSED: f64 = f64::NEG_INFINITY;

pub(super) struct Statistics<'m> {
    model: &'m Model,
    group: &'m Group,
    period: &'m Period,
    /// By network.
    paths: Vec<Paths>,
    mergers: Vec<Option<Merger<'m>>>,
    near: Near,
    row: Vec<f64>,
    /// A row of options for what they add to the log weights whatever the parameters, then one for
    /// each effect.
    table: Vec<f64>,
}

impl<'m> Statistics<'m> {
    pub fn new(model: &'m Model, start: &State) -> Self {
        let group = model.group_of(start.period);
        let paths = group.network_effects.iter().map(|effects| {
            let walks = effects.iter().flat_map(|effect| &effect.parts).filter_map(Part::walk);
            Paths::new(walks.flat_map(|walk| walk.routes.iter().copied()), start)
        });
        let (period, paths) = (group.period(start.period), paths.collect());
        let mergers = (0..start.networks.len()).map(|x| Merger::new(group, start, x)).collect();
        Self {
            model,
            group,
            period,
            paths,
            mergers,
            near: Near::default(),
            row: vec![],
            table: vec![],
        }
    }

    pub fn add(&mut self, state: &State, action: Action, logits: &mut Logits) {
        let variable = &self.model.variables[action.variable];
        if let Some(z) = variable.id.behavior() {
            let (actor, scale) = (action.actor, self.group.data.scale(z));
            let (down, up) = open_steps(state, scale, self.period.trend(variable.id), actor);
            let log = |is_open| if is_open { 0.0 } else { CLOSED };
            self.table.clear();
            self.table.extend([log(down), weight_of_staying(state, scale, actor).ln(), log(up)]);
            for effect in &self.group.behavior_effects[z] {
                let steps = effect.steps(state, actor);
                self.table.extend([
                    if down { steps.down } else { 0.0 },
                    0.0,
                    if up { steps.up } else { 0.0 },
                ]);
            }
            return logits.add_choice(&self.table, (action.rise() + 1) as usize);
        }
        let ego = state.ego(action.variable, action.actor);
        let restrictions = &self.period.networks[action.variable].restrictions;
        if !variable.is_pairwise() {
            let mut chosen = action.alter().unwrap_or(ego.blank());
            if let Some(merger) = &mut self.mergers[ego.network] {
                let walking = (&mut self.paths[ego.network], &mut self.near);
                chosen = merger.tabulate((&ego, chosen), restrictions, walking, &mut self.table);
            } else {
                self.tabulate(&ego);
            }
            logits.add_choice(&self.table, chosen);
        }
        let (Some(rule), Some(alter)) = (variable.tie_rule, action.alter()) else { return };
        let asks = match rule {
            TieRule::Forcing => false,
            TieRule::Confirmation => !ego.names(alter),
            _ => restrictions.allow(&ego, alter),
        };
        if asks {
            let toggles = matches!(action.outcome, Outcome::Toggle(_));
            self.add_answer(&ego, alter, (rule, variable.rules.offset), toggles, logits);
        }
    }

    /// Adds the decision of a tie rule.
    fn add_answer(
        &mut self,
        ego: &Ego,
        alter: usize,
        (rule, offset): (TieRule, f64),
        toggles: bool,
        logits: &mut Logits,
    ) {
        let mut changes = |judge: &Ego, other: usize, is_asked: bool| {
            let effects = self.group.network_effects[ego.network].len();
            if !is_asked {
                return vec![0.0; effects];
            }
            self.tabulate(judge);
            self.table.chunks(row_length(ego.ties)).skip(1).map(|row| row[other]).collect()
        };
        let own = changes(ego, alter, rule != TieRule::Confirmation);
        let other = changes(
            &ego.state.ego(ego.network, alter),
            ego.actor,
            rule != TieRule::PairwiseForcing,
        );
        let both = own.iter().zip(&other);
        if rule != TieRule::PairwiseAgreement {
            let table: Vec<_> =
                [0.0, offset].into_iter().chain(both.flat_map(|(a, b)| [0.0, a + b])).collect();
            return logits.add_choice(&table, toggles.into());
        }
        // The options are that neither wants the tie, that one does, that the other does, and both.
        let sign = if ego.names(alter) { -1.0 } else { 1.0 };
        let options = both.flat_map(|(a, b)| [0.0, sign * a, sign * b, sign * (a + b)]);
        let mut table: Vec<_> = [0.0; 4].into_iter().chain(options).collect();
        if toggles != ego.names(alter) {
            return logits.add_choice(&table, 3);
        }
        logits.add_total(&table, -1.0);
        table[3] = CLOSED;
        logits.add_total(&table, 1.0);
    }

    /// Writes the table of an actor's ties. Its blank place stands for changing nothing.
    fn tabulate(&mut self, ego: &Ego) {
        let Self { table, near, row, .. } = self;
        let (effects, paths) =
            (&self.group.network_effects[ego.network], &mut self.paths[ego.network]);
        let (width, named) = (row_length(ego.ties), ego.outgoing());
        table.clear();
        table.resize((1 + effects.len()) * width, 0.0);
        row.resize(ego.ties.alter_count(), 0.0);
        paths.count_from(ego);
        let (offsets, rows) = table.split_at_mut(width);
        self.period.networks[ego.network].restrictions.forbid(ego, offsets, CLOSED);
        offsets[ego.blank()] = 0.0;
        for (effect, changes) in effects.iter().zip(rows.chunks_mut(width)) {
            for part in &effect.parts {
                if let Some(walk) = part.walk() {
                    near.clear();
                    (walk.run)(ego, paths, near);
                    let (alters, values) = near.entries();
                    alters.iter().zip(values).for_each(|(&j, value)| changes[j as usize] += value);
                    continue;
                } else if part.is_of_ego() {
                    let (new, existing) = part.of_new_and_existing(ego, named.len());
                    row.fill(new);
                    named.iter().for_each(|alter| row[alter] = existing);
                } else {
                    part.fill_row(ego, row);
                }
                changes.iter_mut().zip(&*row).for_each(|(change, value)| *change += value);
            }
            named.iter().for_each(|alter| changes[alter] = -changes[alter]);
            changes[ego.blank()] = 0.0;
        }
    }
}
