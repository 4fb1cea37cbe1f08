//! Statistics that an R function computes.

use tieflow::commands::Question;
use tieflow::saom::{ComparedEnd, OwnValues};

use crate::value::{Data, Value};

/// The news that asks R for values. Statistics and nodes are counted from 1.
pub fn news(Question { statistic, ends, .. }: &Question) -> Value {
    Value::list([
        ("statistic", (statistic + 1).into()),
        ("ends", ends.iter().map(fields).collect()),
    ])
}

fn fields(end: &ComparedEnd) -> Value {
    let edges = end.networks().map(|(name, ties)| {
        let nodes = ties.ties().map(|tie| tie.0 + 1).chain(ties.ties().map(|tie| tie.1 + 1));
        (name, Value::from_iter(nodes).with_shape([ties.tie_count(), 2]))
    });
    let behaviors = end.behaviors().map(|(name, scores)| {
        (name, scores.into_iter().map(|own| own.unwrap_or(f64::NAN)).collect())
    });
    Value::list([
        ("run", end.run().into()),
        ("period", (end.period() + 1).into()),
        ("group", end.group().into()),
        ("actors", end.actors().iter().cloned().collect()),
        ("edges", Value::list(edges)),
        ("behaviors", Value::list(behaviors)),
        ("alters", end.networks().map(|(_, ties)| ties.alter_count()).collect()),
    ])
}

/// From a list of doubles with names. R gives anything else after an interrupt.
pub fn values(reply: &Value) -> Option<Vec<OwnValues>> {
    let Data::List(items) = &reply.data else { return None };
    let labelled = |item: &Value| {
        let numbers = if let Data::Reals(numbers) = &item.data { &numbers[..] } else { &[] };
        item.names().into_iter().flatten().map(Into::into).zip(numbers.iter().copied()).collect()
    };
    Some(items.iter().map(labelled).collect())
}
