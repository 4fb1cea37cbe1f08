//! Each native function by its name. That of a command is its words on the command line.

use std::path::PathBuf;

use tieflow::Culprit;
use tieflow::commands::saom::Networks;
use tieflow::commands::{self, Input, NoSettings, circle, dcfm, growth, saom};
use tieflow::graph::{Actors, Event};
use tieflow::saom::{Fit, Kind, SimulatedVariable};

use crate::call::{Answer, Call, Reply};
use crate::errors::Condition;
use crate::value::Value;
use crate::{inputs, json, siena};

pub fn dispatch(name: &str, call: &Call) -> Answer {
    let events = |name| call.required(name).map(inputs::events);
    let output = call.path("output");
    match name {
        "circle" => {
            let contacts = events("contacts")?;
            call.run(|own, session| circle::circle(contacts, own, session))
        }
        "circle by day" => {
            let contacts = events("contacts")?;
            call.run(|own, session| circle::circle_by_day(contacts, own, session))
        }
        "growth fit" => {
            let edges = events("edges")?;
            call.run(|own, session| growth::fit(edges, own, session))
        }
        "growth simulate" => {
            let like = call.optional("like").map(inputs::events);
            call.run_with(
                move |own, session| growth::simulate(like, output.as_deref(), own, session),
                |grown| vec![("edge_list", edge_frame(&grown.edge_list))],
            )
        }
        "growth forecast" => {
            let edges = events("edges")?;
            call.run(|own, session| growth::forecast(edges, own, session))
        }
        "dcfm simulate" => {
            call.run(move |own, session| dcfm::simulate(output.as_deref(), own, session))
        }
        "dcfm fit" => {
            let (weights, draws) = (events("weights")?, call.path("draws"));
            call.run(move |own, session| dcfm::fit(weights, draws.as_deref(), own, session))
        }
        "convert" => {
            let source = events("source")?;
            let output = call.required_path("output")?;
            call.run(move |own, session| commands::convert(source, &output, own, session))
        }
        "saom init" => {
            let files: Vec<PathBuf> = call.required("files")?.texts().map(Into::into).collect();
            call.run(move |_: &NoSettings, session| saom::init(&files, output.as_deref(), session))
        }
        "saom table" => {
            let fits = fits(call)?;
            call.run(|own, session| saom::table(fits, own, session))
        }
        "saom pool" => {
            let fits = fits(call)?;
            call.run(|_: &NoSettings, session| saom::pool(fits, session))
        }
        "saom effects" => {
            let name = call.optional("name").and_then(Value::text).map(String::from);
            let model = call.optional("model").map(inputs::model).transpose()?;
            call.run(move |own, session| saom::effects(name.as_deref(), model, own, session))
        }
        "siena" => siena::answer(call),
        "example" => {
            let folder = call.required_path("folder")?;
            call.compute(move |_| commands::write_example(&folder).map(|_| Reply::default()))
        }
        "fields" => Ok(json::fields(call.required("json")?.text().unwrap_or_default())?.into()),
        "discard drafts" => {
            drop(tieflow::io::halt_writing());
            Ok(Reply::default())
        }
        _ => on_model(name, call),
    }
}

fn on_model(name: &str, call: &Call) -> Answer {
    let model = || inputs::model(call.required("model")?);
    let (at, keep) = (|| inputs::values(call.required("at")?), call.path("keep"));
    match name {
        "saom describe" => {
            let model = model()?;
            call.run(|_: &NoSettings, session| saom::describe(model, session))
        }
        "saom fit" => {
            let (model, from) = (model()?, call.optional("from").map(inputs::values).transpose()?);
            call.run(|own, session| saom::fit(model, from, own, session))
        }
        "saom simulate" => {
            let (model, at, waves) = (model()?, at()?, call.path("waves"));
            let (file, keep) = (call.path("networks"), call.optional("networks").is_some());
            call.run_with(
                move |own, session| {
                    let networks =
                        file.as_deref().map(Networks::File).or(keep.then_some(Networks::Memory));
                    saom::simulate(model, at, waves.as_deref(), networks, own, session)
                },
                |found| match found.networks.is_empty() {
                    true => Vec::new(),
                    false => vec![("networks", found.networks.into_iter().map(ends).collect())],
                },
            )
        }
        "saom decompose" => {
            let (model, at) = (model()?, at()?);
            call.run(|own, session| saom::decompose(model, at, own, session))
        }
        "saom choices" => {
            let (model, at) = (model()?, at()?);
            call.run(|own, session| saom::choices(model, at, own, session))
        }
        "saom what if" => {
            let (model, at) = (model()?, at()?);
            call.run(|own, session| saom::what_if(model, at, own, session))
        }
        "saom gof" => {
            let (model, at) = (model()?, at()?);
            let asked =
                call.optional("own").into_iter().flat_map(Value::texts).map(Into::into).collect();
            let values = call.optional("values").map(inputs::events);
            let own = saom::OwnStatistics { asked, values, functions: Vec::new() };
            call.run(|settings, session| saom::gof(model, at, own, settings, session))
        }
        "saom test" => {
            let (model, at) = (model()?, at()?);
            call.run(|own, session| saom::test(model, at, own, session))
        }
        "saom meta" => {
            let (model, fits) =
                (call.optional("model").map(inputs::model).transpose()?, fits(call)?);
            call.run(move |own, session| saom::meta(model, fits, keep.as_deref(), own, session))
        }
        "saom multilevel" => {
            let model = model()?;
            call.run(move |own, session| saom::multilevel(model, keep.as_deref(), own, session))
        }
        "saom power" => {
            let (model, at) = (model()?, at()?);
            call.run(move |own, session| saom::power(model, at, keep.as_deref(), own, session))
        }
        _ => Err(Condition::new(Culprit::Program, format!("there is no function `{name}`"))),
    }
}

/// The places of a tie's ends are counted from 1.
fn ends(own: SimulatedVariable) -> Value {
    let ids = |nodes: &Actors| Value::from(nodes.ids().to_vec());
    let column = |k: usize| own.ties.iter().map(|tie| tie[k] as usize + k.min(1)).collect();
    let ties = || {
        Value::frame(own.ties.len(), ["run", "actor", "alter"].into_iter().zip((0..3).map(column)))
    };
    let ties = (!matches!(own.kind, Kind::Behavior | Kind::Continuous)).then(ties);
    Value::list([
        ("variable", own.variable.into()),
        ("group", own.group.into()),
        ("period", own.period.into()),
        ("runs", own.runs.collect()),
        ("actors", ids(&own.actors)),
        ("absent", own.absent.iter().map(|place| place + 1).collect()),
        ("nodes", own.nodes.as_ref().map(ids).into()),
        ("directed", (own.kind == Kind::Directed).into()),
        ("ties", ties.into()),
        ("scores", own.scores.into()),
    ])
}

fn fits(call: &Call) -> Result<Vec<Input<Fit>>, Condition> {
    call.optional("fits").iter().flat_map(|fits| fits.items()).map(inputs::values).collect()
}

/// Nodes are counted from 1.
fn edge_frame(edges: &[Event]) -> Value {
    let columns = [
        ("source", edges.iter().map(|edge| edge.source as usize + 1).collect()),
        ("target", edges.iter().map(|edge| edge.target as usize + 1).collect()),
        ("time", edges.iter().map(|edge| edge.time).collect()),
    ];
    Value::frame(edges.len(), columns)
}
