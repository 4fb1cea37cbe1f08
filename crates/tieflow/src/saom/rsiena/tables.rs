//! The tables of effects in a `sienaFit`.

use tieflow_io::SienaEffect;

use super::model::SienaModel;
use super::rows::Row;
use crate::r::Value;

/// Some rows of the effects object, with the columns in which they differ from it.
pub(super) fn table(rows: Vec<&Row>, model: &SienaModel) -> Value {
    let column = |value: fn(&SienaEffect) -> &str| {
        Value::from_iter(rows.iter().map(|own| value(&own.effect)))
    };
    let flags = |value: fn(&SienaEffect) -> bool| {
        Value::from_iter(rows.iter().map(|own| value(&own.effect)))
    };
    let numbers = |value: &dyn Fn(&SienaEffect) -> usize| {
        Value::from_iter(rows.iter().map(|own| value(&own.effect)))
    };
    let argument = |k: usize| {
        Value::from_iter(
            rows.iter().map(|own| own.is_added().then(|| own.effect.arguments[k].clone())),
        )
    };
    let value = |row: &&Row| {
        let requested = model
            .requested
            .iter()
            .find(|own| model.rows[own.row].effect.number == row.effect.number);
        requested.map_or(row.effect.initial_value, |own| own.value)
    };
    let columns = [
        ("effectName", column(|own| &own.effect_name)),
        ("functionName", column(|own| &own.function_name)),
        ("shortName", column(|own| &own.short_name)),
        ("interaction1", argument(0)),
        ("interaction2", argument(1)),
        ("include", flags(|_| true)),
        ("fix", flags(|own| own.is_fixed)),
        ("test", flags(|own| own.is_tested)),
        ("timeDummy", column(|own| &own.time_dummy)),
        ("initialValue", rows.iter().map(value).collect()),
        ("effect1", numbers(&|own| own.factors[0])),
        ("effect2", numbers(&|own| own.factors[1])),
        ("effect3", numbers(&|own| own.factors[2])),
        ("interactionType", column(|own| &own.interaction_type)),
        ("effectNumber", numbers(&|own| own.number)),
        ("requested", flags(|own| own.is_included)),
    ];
    let sources = Value::from_iter(rows.iter().map(|own| own.source + 1));
    Value::list([("rows", sources), ("columns", Value::list(columns))])
}
