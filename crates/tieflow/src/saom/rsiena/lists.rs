//! Rows of effects as the entries of a model file's lists, with their values.

use tieflow_io::{SienaEffect, SienaEstimate, SienaStudy};
use tieflow_saom::{Function, ModelRecord, Parameter, TieRule, VariableRecord};

use super::rows::{Row, factors};
use crate::error::SienaError;

/// What is done with a model's values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Values {
    /// Those that are not fixed are estimated.
    Estimated,
    /// All are kept.
    Kept,
    /// All are replaced, the fixed ones too.
    Replaced,
}

/// A parameter of a fit.
pub(super) struct Requested {
    /// Its place among the rows.
    pub row: usize,
    pub parameter: Parameter,
    /// Its initial or fixed value.
    pub value: f64,
}

/// The lists of effects, while they are written.
pub(super) struct Lists<'a> {
    pub study: &'a SienaStudy,
    pub previous: &'a [SienaEstimate],
    pub values: Values,
    pub conditioned: Option<&'a str>,
    pub record: ModelRecord,
    pub notes: Vec<String>,
}

impl Lists<'_> {
    pub fn add(&mut self, rows: &[Row], row: usize) -> Result<Requested, SienaError> {
        let (effect, data) = (&rows[row].effect, &self.study.data);
        let function = match &*effect.function {
            "rate" => Function::Rate,
            "eval" => Function::Evaluation,
            "endow" => Function::Endowment,
            "creation" => Function::Creation,
            "gmm" => Function::Gmm,
            other => return Err(SienaError::Lacking(format!("effects of the type `{other}`"))),
        };
        if !effect.setting.is_empty() {
            return Err(SienaError::Lacking("settings models".into()));
        }
        let variable = data.dependent.iter().find(|own| own.name == effect.variable);
        let variable =
            variable.ok_or_else(|| SienaError::OtherVariable(effect.variable.clone()))?;
        let period =
            data.periods.iter().take(effect.group.saturating_sub(1)).sum::<usize>() + effect.period;
        let name = if effect.is_basic_rate {
            format!("period {period}")
        } else {
            spell(rows, &rows[row])?
        };
        let mut value = self.value(effect)?;
        let mut is_fixed = effect.is_fixed && self.values != Values::Replaced;
        if effect.is_basic_rate {
            if is_fixed && self.conditioned == Some(&variable.name) {
                is_fixed = false;
                self.notes.push(format!(
                    "`{}` is fixed, but is estimated all the same, as RSiena does with a rate that it conditions on. Set `cond = FALSE` to keep it fixed.",
                    effect.effect_name
                ));
            }
            // RSiena lets nothing change in a period that is both `uponly` and `downonly`.
            let m = period.wrapping_sub(1);
            let is_unchanged = variable.distances.get(m) == Some(&0.0);
            if variable.one_way.get(m) == Some(&[true; 2]) {
                (value, is_fixed) = (0.0, true);
            } else if is_unchanged && self.values == Values::Kept && self.conditioned.is_none() {
                is_fixed = true;
            }
        }
        let listed = if is_fixed && function != Function::Gmm {
            Some(format!("{name} = {value}"))
        } else {
            (!effect.is_basic_rate).then(|| name.clone())
        };
        let kinds = [&mut self.record.network, &mut self.record.behavior];
        if let Some(own) = kinds.into_iter().find_map(|kind| kind.get_mut(&variable.name)) {
            list(own, function).extend(listed);
        }
        Ok(Requested { row, parameter: Parameter::new(&variable.name, function, &name), value })
    }

    /// The initial value, as `useStdInits` and `prevAns` change it: in RSiena, even a fixed one.
    fn value(&mut self, effect: &SienaEffect) -> Result<f64, SienaError> {
        let is_kept = effect.is_fixed || self.values == Values::Kept;
        let is_interaction = effect.factors[0] > 0;
        let previous = self.previous.iter().find(|own| is_same(&own.effect, effect));
        let value = match previous {
            _ if self.study.estimator.use_std_inits => match is_from_data(effect) {
                true if is_kept => {
                    return Err(SienaError::StandardValue(effect.effect_name.clone()));
                }
                false if !is_interaction => 0.0,
                _ => effect.initial_value,
            },
            Some(own) => own.value,
            None => effect.initial_value,
        };
        if !value.is_finite() {
            return Err(SienaError::InitialValue(effect.effect_name.clone()));
        } else if effect.is_fixed && value != effect.initial_value {
            self.notes.push(format!(
                "`{}` is fixed at {value} and not at its `initialValue`, as `prevAns` and `useStdInits` also replace fixed values in RSiena.",
                effect.effect_name
            ));
        }
        // RSiena has the square of a rate of pairs that it conditions on.
        let is_conditioned = effect.is_basic_rate && self.conditioned == Some(&effect.variable);
        let is_squared = previous.map_or(is_conditioned, |own| own.is_conditioned);
        Ok(if is_squared && self.is_pairwise(&effect.variable) { value.sqrt() } else { value })
    }

    fn is_pairwise(&self, network: &str) -> bool {
        self.record
            .network
            .get(network)
            .and_then(|own| own.tie_rule)
            .is_some_and(TieRule::is_pairwise)
    }
}

/// Whether RSiena finds an effect's standard initial value from the data. Any other has 0.
pub(super) fn is_from_data(effect: &SienaEffect) -> bool {
    effect.is_basic_rate
        || effect.function == "eval"
            && ["density", "linear", "feedback", "intercept", "wiener"]
                .contains(&&*effect.short_name)
}

fn is_same(a: &SienaEffect, b: &SienaEffect) -> bool {
    let key = |own: &'_ SienaEffect| (own.group, own.period, own.factors);
    let names =
        [(&a.variable, &b.variable), (&a.short_name, &b.short_name), (&a.function, &b.function)];
    // A scale may still be under the name `sde`.
    let names = &names[usize::from(a.short_name == "scale")..];
    key(a) == key(b) && a.arguments == b.arguments && names.iter().all(|(a, b)| a == b)
}

fn list(variable: &mut VariableRecord, function: Function) -> &mut Vec<String> {
    match function {
        Function::Rate => &mut variable.rate,
        Function::Evaluation => variable.effects.get_or_insert_default(),
        Function::Endowment => &mut variable.endowment,
        Function::Creation => &mut variable.creation,
        Function::Gmm => &mut variable.gmm,
    }
}

/// An effect as a model file has it.
fn spell(rows: &[Row], row: &Row) -> Result<String, SienaError> {
    let SienaEffect { short_name, arguments, parm, .. } = &row.effect;
    match &row.dummy {
        Some((period, None)) => return Ok(format!("timeDummy({period})")),
        Some((period, Some(covariate))) => return Ok(format!("RateXDummy({covariate}, {period})")),
        None if row.is_interaction() => {
            let factors = factors(rows, row)?.into_iter().map(|own| spell(rows, own));
            return Ok(factors.collect::<Result<Vec<_>, _>>()?.join(" * "));
        }
        None => {}
    }
    let definition = tieflow_saom::definition(short_name)
        .map_err(|_| SienaError::Lacking(format!("the effect `{short_name}`")))?;
    let p = definition.p.filter(|own| own.default != *parm).map(|_| format!("p={parm}"));
    let words: Vec<_> = arguments.iter().filter(|own| !own.is_empty()).cloned().chain(p).collect();
    Ok(if words.is_empty() {
        short_name.clone()
    } else {
        format!("{short_name}({})", words.join(", "))
    })
}
