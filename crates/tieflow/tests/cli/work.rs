//! Jobs that are sent away as bytes give what they would have given here.

use std::path::Path;
use std::sync::Arc;

use tieflow::saom::jobs::{Job, ResultSink, Study, Workers};
use tieflow::saom::message::{pack, unpack};
use tieflow::saom::{
    FitSettings, ModelFile, Parameter, RunError, SimulationSettings, fit, fit_on, simulate,
};

/// Shares nothing with its sink but messages, and does the last job first.
struct Distant;

impl Workers for Distant {
    fn width(&self) -> Result<usize, RunError> {
        Ok(7)
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        let study: Study = unpack(&pack(&*jobs[0].study)?)?;
        for (index, job) in jobs.iter().enumerate().rev() {
            let output = study.perform(&unpack(&pack(&job.task)?)?, &())?;
            sink.deliver(index, unpack(&pack(&output)?)?);
        }
        Ok(())
    }
}

fn study(name: &str) -> Arc<Study> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/coevolution");
    let file = ModelFile::read(&fixtures.join(name)).unwrap();
    Study::new(file.groups().unwrap(), file.specification().unwrap())
}

#[test]
fn a_fit_on_distant_workers_is_the_local_one() {
    let (study, settings) = (study("class/small.toml"), FitSettings::default());
    let here = fit(study.model().unwrap(), &settings, &()).unwrap();
    let there = fit_on(&Distant, &study, &settings, &()).unwrap();
    assert!(here.converged && pack(&here).unwrap() == pack(&there).unwrap());
}

#[test]
fn every_kind_of_study_arrives_whole() {
    for name in ["networks", "composition", "groups", "confirmation", "functions"] {
        let sent = study(&format!("kinds/{name}.toml"));
        let arrived: Study = unpack(&pack(&*sent).unwrap()).unwrap();
        let [sent, arrived] = [&*sent, &arrived].map(|study| {
            let model = study.model().unwrap();
            let value = |p: &Parameter| if p.is_basic_rate() { 0.5 } else { -0.1 };
            let theta: Vec<_> = model.parameters().iter().map(value).collect();
            let settings = SimulationSettings { runs: 5, ..SimulationSettings::default() };
            pack(&simulate(model, &theta, &settings, &()).unwrap()).unwrap()
        });
        assert!(sent == arrived, "{name}");
    }
}
