//! The rows of an effects object.

use super::fields::{unusable, variable_name};
use crate::error::Cause;
use crate::formats::r::object::Object;

/// A row of an effects object. Its fields are the columns.
#[derive(Clone, Debug, PartialEq)]
pub struct SienaEffect {
    /// `name`: the dependent variable.
    pub variable: String,
    /// `shortName`.
    pub short_name: String,
    /// `effectName`.
    pub effect_name: String,
    /// `functionName`.
    pub function_name: String,
    /// `type`: `rate`, `eval`, `endow`, `creation` or `gmm`.
    pub function: String,
    /// `interaction1` and `interaction2`: the effect's variables, or empty.
    pub arguments: [String; 2],
    /// `parm`, without any fraction, as RSiena takes it.
    pub parm: f64,
    /// `basicRate`.
    pub is_basic_rate: bool,
    /// `include`.
    pub is_included: bool,
    /// `fix`.
    pub is_fixed: bool,
    /// `test`.
    pub is_tested: bool,
    /// `initialValue`.
    pub initial_value: f64,
    /// `timeDummy`.
    pub time_dummy: String,
    /// `group`, from 1.
    pub group: usize,
    /// `period`, from 1 within the group; 0 unless it is a basic rate.
    pub period: usize,
    /// `effectNumber`.
    pub number: usize,
    /// `effect1` to `effect3`: the numbers of an interaction's factors, and else 0.
    pub factors: [usize; 3],
    /// `interactionType`.
    pub interaction_type: String,
    /// `rateType`.
    pub rate_type: String,
    /// `setting`.
    pub setting: String,
}

pub(super) fn read(frame: &Object) -> Result<Vec<SienaEffect>, Cause> {
    let lacking = || unusable("effects", "it lacks a column, or is not laid out as usual");
    let rows = frame.item("shortName").and_then(Object::length).ok_or_else(lacking)?;
    let column = |name| frame.item(name).filter(|own| own.length() == Some(rows));
    // Older objects have factors.
    let optional = |name| {
        column(name).and_then(|own| if own.is("factor") { own.cells() } else { own.texts() })
    };
    let texts = |name| optional(name).map(Vec::into_iter).ok_or_else(lacking);
    let numbers = |name| column(name).and_then(Object::numbers).ok_or_else(lacking);
    let or_blank = |name| optional(name).unwrap_or_else(|| vec![String::new(); rows]).into_iter();

    let mut words = [
        texts("name")?,
        texts("shortName")?,
        texts("effectName")?,
        texts("functionName")?,
        texts("type")?,
        texts("interaction1")?,
        texts("interaction2")?,
        texts("timeDummy")?,
        texts("period")?,
        or_blank("interactionType"),
        or_blank("rateType"),
        or_blank("setting"),
    ];
    let (parm, start) = (numbers("parm")?, numbers("initialValue")?);
    let (group, number) = (numbers("group")?, numbers("effectNumber")?);
    let flags = [numbers("basicRate")?, numbers("include")?, numbers("fix")?, numbers("test")?];
    let factors = [numbers("effect1")?, numbers("effect2")?, numbers("effect3")?];
    let row = |k: usize| {
        let [
            variable,
            short_name,
            effect_name,
            function_name,
            function,
            first,
            second,
            time_dummy,
            period,
            interaction_type,
            rate_type,
            setting,
        ] = words.each_mut().map(|column| column.next().unwrap_or_default());
        let [is_basic_rate, is_included, is_fixed, is_tested] = flags.map(|own| own[k] > 0.0);
        SienaEffect {
            variable: variable_name(&variable),
            short_name,
            effect_name,
            function_name,
            function,
            arguments: [variable_name(&first), variable_name(&second)],
            parm: parm[k].trunc(),
            is_basic_rate,
            is_included,
            is_fixed,
            is_tested,
            initial_value: start[k],
            time_dummy,
            group: group[k] as usize,
            period: period.parse().unwrap_or(0),
            number: number[k] as usize,
            factors: factors.map(|own| own[k] as usize),
            interaction_type,
            rate_type,
            setting,
        }
    };
    Ok((0..rows).map(row).collect())
}
