//! Events as datasets.

use tieflow_graph::{Actors, Event, EventLog};

use super::dataset::{Dataset, Fault, Source, Values, index};
use crate::events::weights::{WeightedEvents, WeightedEventsBuilder, whole};

pub(super) fn datasets(log: &EventLog, weights: Option<&[u64]>) -> Vec<Dataset> {
    let events = log.window().events();
    let nodes = |node: fn(&Event) -> u32| {
        Values::Integer(events.iter().map(|event| node(event) as i32).collect())
    };
    let weights = weights.map(|weights| {
        let values = weights.iter().map(|&weight| weight as f64).collect();
        Dataset::new("weight", &[weights.len()], Values::Real(values))
    });
    let datasets = [
        Dataset::texts("kind", [if weights.is_some() { "weights" } else { "events" }]),
        Dataset::texts("ids", log.ids()),
        Dataset::new(
            "time",
            &[events.len()],
            Values::Real(events.iter().map(|event| event.time).collect()),
        ),
        Dataset::new("source", &[events.len()], nodes(|event| event.source)),
        Dataset::new("target", &[events.len()], nodes(|event| event.target)),
    ];
    datasets.into_iter().chain(weights).collect()
}

pub(super) fn read(store: &Source, has_weights: bool) -> Result<WeightedEvents, Fault> {
    let nodes = Actors::new(store.texts("ids")?)?;
    let ids = nodes.ids();
    let ([count], times) = store.numbers("time", [None])?;
    let ((_, sources), (_, targets)) =
        (store.numbers("source", [Some(count)])?, store.numbers("target", [Some(count)])?);
    let weights = has_weights.then(|| store.numbers("weight", [Some(count)])).transpose()?;
    let mut weights = weights.into_iter().flat_map(|(_, weights)| weights);
    let mut builder = WeightedEventsBuilder::default();
    for ((time, source), target) in times.into_iter().zip(sources).zip(targets) {
        let weight = weights.next().map(|weight| whole(Some(weight), weight)).transpose()?;
        builder.push(
            time,
            [&ids[index(source, ids.len())?], &ids[index(target, ids.len())?]],
            weight,
        )?;
    }
    Ok(builder.finish())
}
