//! Events as datasets.

use tieflow_graph::{Actors, EventLog, EventLogBuilder, EventRow};

use super::dataset::{Dataset, Fault, Source, Values, index};

pub(super) fn datasets(log: &EventLog) -> Vec<Dataset> {
    let count = [log.rows().count()];
    let nodes = |name, node: fn(EventRow) -> u32| {
        Dataset::new(
            name,
            &count,
            Values::Integer(log.rows().map(|row| node(row) as i32).collect()),
        )
    };
    let reals = |name, value: fn(EventRow) -> f64| {
        Dataset::new(name, &count, Values::Real(log.rows().map(value).collect()))
    };
    // A reader that does not know a kind refuses it, and so never takes spells for instants.
    let kind = match (log.has_ends(), log.has_weights()) {
        (true, _) => "spells",
        (false, true) => "weights",
        (false, false) => "events",
    };
    let mut datasets = vec![
        Dataset::texts("kind", [kind]),
        Dataset::texts("ids", log.ids()),
        reals("time", |row| row.event.time),
        nodes("source", |row| row.event.source),
        nodes("target", |row| row.event.target),
    ];
    datasets.extend(log.has_weights().then(|| reals("weight", |row| row.weight)));
    datasets.extend(log.has_ends().then(|| reals("end", |row| row.end)));
    datasets.extend(log.unit.map(|unit| Dataset::texts("time_unit", [unit.name()])));
    let offset = |seconds| Dataset::new("utc_offset", &[1], Values::Integer(vec![seconds]));
    datasets.extend(log.utc_offset.map(offset));
    datasets.extend((!log.notes.is_empty()).then(|| Dataset::texts("notes", &log.notes)));
    datasets
}

pub(super) fn read(store: &Source) -> Result<EventLog, Fault> {
    let (nodes, kind) = (Actors::new(store.texts("ids")?)?, store.text("kind")?);
    let ids = nodes.ids();
    let ([count], times) = store.numbers("time", [None])?;
    let column = |name: &str| store.numbers(name, [Some(count)]).map(|(_, values)| values);
    let has = |name: &str| store.0.shape(name).is_ok();
    let optional = |name: &str, of_kind: &str| {
        let values = (kind == of_kind || has(name)).then(|| column(name)).transpose();
        values.map(|values| values.into_iter().flatten())
    };
    let (mut weights, mut ends) = (optional("weight", "weights")?, optional("end", "spells")?);
    let mut builder = EventLogBuilder::default();
    for ((time, source), target) in times.into_iter().zip(column("source")?).zip(column("target")?)
    {
        let nodes = [&ids[index(source, ids.len())?], &ids[index(target, ids.len())?]];
        builder.push_row(time, nodes.map(String::as_str), weights.next(), ends.next())?;
    }
    let mut log = builder.finish();
    if has("time_unit") {
        log.unit = Some(store.text("time_unit")?.parse()?);
    }
    if has("utc_offset") {
        log.utc_offset = store.numbers("utc_offset", [Some(1)])?.1.first().map(|&s| s as i32);
    }
    if has("notes") {
        log.notes = store.texts("notes")?;
    }
    Ok(log)
}
