//! Events as datasets.

use tieflow_graph::{Actors, Event, EventLog, EventLogBuilder};

use super::dataset::{Dataset, Fault, Source, Values, index};

pub(super) fn datasets(log: &EventLog) -> Vec<Dataset> {
    let events = log.window().events();
    let nodes = |node: fn(&Event) -> u32| {
        Values::Integer(events.iter().map(|event| node(event) as i32).collect())
    };
    vec![
        Dataset::texts("kind", ["events"]),
        Dataset::texts("ids", log.ids()),
        Dataset::new(
            "time",
            &[events.len()],
            Values::Real(events.iter().map(|event| event.time).collect()),
        ),
        Dataset::new("source", &[events.len()], nodes(|event| event.source)),
        Dataset::new("target", &[events.len()], nodes(|event| event.target)),
    ]
}

pub(super) fn read(store: &Source) -> Result<EventLog, Fault> {
    let nodes = Actors::new(store.texts("ids")?)?;
    let ids = nodes.ids();
    let ([count], times) = store.numbers("time", [None])?;
    let ((_, sources), (_, targets)) =
        (store.numbers("source", [Some(count)])?, store.numbers("target", [Some(count)])?);
    let mut builder = EventLogBuilder::default();
    for ((time, source), target) in times.into_iter().zip(sources).zip(targets) {
        builder.push(time, &ids[index(source, ids.len())?], &ids[index(target, ids.len())?])?;
    }
    Ok(builder.finish())
}
