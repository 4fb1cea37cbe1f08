//! RSiena's effects and algorithm as the keys of a model file.

use tieflow_io::{SienaData, SienaEffect, SienaEstimate, SienaStudy, SienaVariable};
use tieflow_saom::{
    AbsentActors, Boundary, Function, ModelRecord, Parameter, Study, TieRule, Trend, VariableRecord,
};
use toml::Table;

use super::declared::declared;
use super::departures::departures;
use super::rows::{Row, expand, factors};
use crate::error::SienaError;

/// The tie rules, by `modelType` from 2.
const TIE_RULES: [TieRule; 5] = [
    TieRule::Forcing,
    TieRule::Confirmation,
    TieRule::PairwiseForcing,
    TieRule::PairwiseAgreement,
    TieRule::PairwiseJoint,
];

/// RSiena's own simulators, and no name for an algorithm that is not given.
const SIMULATORS: [&str; 3] = ["simstats0c", "maxlikec", ""];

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

/// The model that RSiena's objects mean.
pub(crate) struct SienaModel {
    /// The tables of its model file, without the data.
    pub tables: Table,
    /// What its user must know, as sentences.
    pub notes: Vec<String>,
    /// The covariates that no effect uses.
    pub unused: Vec<String>,
    pub(super) rows: Vec<Row>,
    /// In RSiena's order, with the rates that may be conditioned on.
    pub(super) requested: Vec<Requested>,
    pub(super) values: Values,
    /// The variable that its periods are conditioned on.
    pub(super) conditioned: Option<String>,
    pub(super) model_types: [Vec<(String, f64)>; 2],
}

impl SienaModel {
    /// The model that is to be estimated.
    pub fn new(study: &SienaStudy) -> Result<Self, SienaError> {
        Self::for_call(study, &[], Values::Estimated)
    }

    pub(super) fn for_call(
        study: &SienaStudy,
        previous: &[SienaEstimate],
        values: Values,
    ) -> Result<Self, SienaError> {
        let (mut record, mut notes) = (declared(&study.data), Vec::new());
        let model_types = add_rules(&mut record, study)?;
        let conditioned = conditioned(study)?;
        let rows = expand(&study.effects, &study.data, &mut notes)?;
        let mut lists = Lists { study, previous, values, conditioned, record, notes };
        let included = (0..rows.len()).filter(|&k| rows[k].effect.is_included);
        let requested = included.map(|row| lists.add(&rows, row)).collect::<Result<Vec<_>, _>>()?;
        check_rates(study, &requested)?;

        let Lists { mut record, mut notes, .. } = lists;
        let is_used = |name: &String| {
            let of_dummy =
                |row: &Row| row.dummy.as_ref().is_some_and(|own| own.1.as_ref() == Some(name));
            rows.iter().any(|row| row.effect.arguments.contains(name) || of_dummy(row))
        };
        let mut unused = Vec::new();
        for kind in [&mut record.covariate, &mut record.dyadic] {
            unused.extend(kind.keys().filter(|name| !is_used(name)).cloned());
            kind.retain(|name, _| is_used(name));
        }
        notes.extend(departures(study, &record, &rows, conditioned.is_some()));
        let mut tables = Table::try_from(record).unwrap_or_default();
        let (key, value) = match conditioned {
            Some(name) if study.data.dependent.len() > 1 => ("condition_on", name),
            Some(_) => ("method", "conditional"),
            None if study.estimator.maxlike => ("method", "likelihood"),
            None => ("method", "unconditional"),
        };
        tables.insert("estimation".into(), Table::from_iter([(key.into(), value.into())]).into());
        let conditioned = conditioned.map(Into::into);
        Ok(Self { tables, notes, unused, rows, requested, values, conditioned, model_types })
    }

    /// Whether any value is to be estimated.
    pub fn estimates(&self) -> bool {
        self.values == Values::Estimated
    }

    /// Refuses a study in which a variable may change in other directions than the data object says.
    pub fn check_directions(data: &SienaData, study: &Study) -> Result<(), SienaError> {
        let constraints = study.model().constraints();
        // RSiena finds the directions before it fills in the values of absent actors.
        for SienaVariable { name, one_way, distances, .. } in
            data.dependent.iter().filter(|own| !own.is_continuous() && !data.has_composition)
        {
            for ((period, &declared), _) in
                (1..).zip(one_way).zip(distances).filter(|own| *own.1 > 0.0)
            {
                let own =
                    constraints.iter().find(|own| (&own.variable, own.period) == (name, period));
                let trend = own.map_or(Trend::Both, |own| own.trend);
                if declared != [trend == Trend::UpOnly, trend == Trend::DownOnly] {
                    return Err(SienaError::OneWay { variable: name.clone(), period });
                }
            }
        }
        Ok(())
    }
}

/// The variable that the fit is conditioned on.
fn conditioned(study: &SienaStudy) -> Result<Option<&str>, SienaError> {
    let SienaStudy { data, estimator, .. } = study;
    if !estimator.gmm && study.effects.iter().any(|own| own.is_included && own.function == "gmm") {
        return Err(SienaError::Needs("includeGMoMStatistics", "`gmm = TRUE`"));
    } else if !SIMULATORS.contains(&&*estimator.simulator) {
        return Err(SienaError::Lacking(format!(
            "a simulator of your own (`fn = {}`)",
            estimator.simulator
        )));
    }
    let is_asked = estimator
        .conditional
        .unwrap_or(matches!(&data.dependent[..], [only] if !only.is_continuous()));
    if !is_asked || estimator.maxlike || data.has_composition {
        return Ok(None);
    }
    let variable = match &*estimator.condname {
        "" if estimator.conditional.is_none() => data.dependent.first(),
        "" => data.dependent.get(estimator.condvarno.saturating_sub(1)),
        name => data.dependent.iter().find(|own| own.name == name),
    };
    Ok(Some(&variable.ok_or(SienaError::Conditioning)?.name))
}

/// Adds the rules of change, and gives the `modelType` and `behModelType` of every variable.
fn add_rules(
    record: &mut ModelRecord,
    study: &SienaStudy,
) -> Result<[Vec<(String, f64)>; 2], SienaError> {
    let (rules, variables) = (&study.rules, &study.data.dependent);
    record.absent_actors = match &*rules.absent_actors {
        "" | "removed" => None,
        "passive" => study.data.has_composition.then_some(AbsentActors::Passive),
        _ => return Err(SienaError::Needs("absentActors", "to be \"removed\" or \"passive\"")),
    };
    let value = |field, given: &[(String, f64)], variable: &SienaVariable, default| {
        let own = given.iter().find(|(name, _)| *name == variable.name).map(|own| own.1);
        let alike = variables.iter().filter(|own| own.is_network() == variable.is_network());
        match own.filter(|_| given.len() == alike.clone().count()) {
            Some(value) => Ok(value),
            None if given.iter().all(|own| own.1 == default) => Ok(default),
            None => {
                let names: Vec<_> = alike.map(|own| format!("`{}`", own.name)).collect();
                Err(SienaError::Names { field, names: names.join(", ") })
            }
        }
    };
    let [mut network_types, mut behavior_types] = [Vec::new(), Vec::new()];
    for variable in variables {
        let name = &variable.name;
        let Some(own) = record.network.get_mut(name) else {
            let kind = value("behModelType", &rules.behavior_model_type, variable, 1.0)?;
            if ![1.0, 2.0].contains(&kind) {
                return Err(SienaError::Lacking(format!("`behModelType = {kind}`")));
            } else if let Some(own) = record.behavior.get_mut(name) {
                own.boundary = (kind == 2.0).then_some(Boundary::Absorbing);
            }
            behavior_types.push((name.clone(), kind));
            continue;
        };
        let kind = value("modelType", &rules.model_type, variable, 1.0)?;
        let unsuited =
            |what| SienaError::ModelType { value: kind, variable: name.clone(), kind: what };
        own.tie_rule = match (kind as usize, variable.is_symmetric) {
            (1 | 7..=11, false) => None,
            (7..=11, true) => Some(TieRule::Forcing),
            (1..=6, true) => Some(TIE_RULES[(kind as usize).max(2) - 2]),
            (2..=6, false) => return Err(unsuited("not symmetric")),
            _ => return Err(SienaError::Lacking(format!("`modelType = {kind}`"))),
        };
        let most = value("MaxDegree", &rules.max_degree, variable, 0.0)?;
        own.max_degree = (most > 0.0).then_some(most as usize);
        // RSiena passes over an offset, or a double step, where it has no meaning.
        let offset = value("Offset", &rules.offset, variable, 0.0)?;
        own.offset = (offset != 0.0 && kind == 3.0).then_some(offset);
        let has_double_steps = (7.0..=10.0).contains(&kind) && variable.kind == "oneMode";
        own.double_step = has_double_steps.then_some((kind - 6.0) / 4.0);
        own.contemporaneous = (kind == 11.0).then_some(true);
        network_types.push((name.clone(), kind));
    }
    Ok([network_types, behavior_types])
}

fn check_rates(study: &SienaStudy, requested: &[Requested]) -> Result<(), SienaError> {
    let periods = 1..=study.data.periods.iter().sum();
    for SienaVariable { name, .. } in &study.data.dependent {
        let own = requested.iter().filter_map(|own| match &own.parameter {
            Parameter::BasicRate { variable, period } if variable == name => Some(*period),
            _ => None,
        });
        if !own.eq(periods.clone()) {
            return Err(SienaError::BasicRates(name.clone()));
        }
    }
    Ok(())
}

/// The lists of effects, while they are written.
struct Lists<'a> {
    study: &'a SienaStudy,
    previous: &'a [SienaEstimate],
    values: Values,
    conditioned: Option<&'a str>,
    record: ModelRecord,
    notes: Vec<String>,
}

impl Lists<'_> {
    fn add(&mut self, rows: &[Row], row: usize) -> Result<Requested, SienaError> {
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
        let value = match self.previous.iter().find(|own| is_same(&own.effect, effect)) {
            _ if self.study.estimator.use_std_inits => match is_from_data(effect) {
                true if is_kept => {
                    return Err(SienaError::StandardValue(effect.effect_name.clone()));
                }
                false if !is_interaction => 0.0,
                _ => effect.initial_value,
            },
            Some(own) if own.is_conditioned && self.is_pairwise(&effect.variable) => {
                own.value.sqrt()
            }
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
        Ok(value)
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
