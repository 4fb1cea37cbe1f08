//! Each command as a method of a call.

use std::path::PathBuf;

use pyo3::prelude::*;
use pythonize::depythonize;
use tieflow::commands::saom::Networks;
use tieflow::commands::{self, NoSettings, circle, dcfm, growth, saom};

use crate::call::{Call, Ending};
use crate::ends::Ends;
use crate::inputs::{Events, Model, Values};

type Output = Option<PathBuf>;

#[pymethods]
impl Call {
    #[new]
    fn new(
        settings: &Bound<PyAny>,
        out: Output,
        cluster: Option<Py<PyAny>>,
        tell: Py<PyAny>,
    ) -> PyResult<Self> {
        Ok(Self { settings: depythonize(settings)?, out, cluster, tell, evaluate: None })
    }

    fn saom_init(&self, py: Python, files: Vec<PathBuf>, output: Output) -> PyResult<Ending> {
        self.run(py, move |_: &NoSettings, session| saom::init(&files, output.as_deref(), session))
    }

    fn saom_describe(&self, py: Python, model: Model) -> PyResult<Ending> {
        let model = model.input()?;
        self.run(py, |_: &NoSettings, session| saom::describe(model, session))
    }

    fn saom_fit(&self, py: Python, model: Model, start: Option<Values>) -> PyResult<Ending> {
        let (model, start) = (model.input()?, start.map(Values::input).transpose()?);
        self.run(py, |own, session| saom::fit(model, start, own, session))
    }

    fn saom_pool(&self, py: Python, fits: Vec<Values>) -> PyResult<Ending> {
        let fits = fits.into_iter().map(Values::input).collect::<PyResult<_>>()?;
        self.run(py, |_: &NoSettings, session| saom::pool(fits, session))
    }

    /// Also gives any networks that were to be kept.
    fn saom_simulate(
        &self,
        py: Python,
        model: Model,
        at: Values,
        waves: Output,
        networks: Output,
        keep: bool,
    ) -> PyResult<(Ending, Vec<Ends>)> {
        let (model, at) = (model.input()?, at.input()?);
        let (ending, found) = self.run_for_result(py, move |own, session| {
            let networks =
                networks.as_deref().map(Networks::File).or(keep.then_some(Networks::Memory));
            saom::simulate(model, at, waves.as_deref(), networks, own, session)
        })?;
        Ok((ending, found.into_iter().flat_map(|found| found.networks).map(Ends::from).collect()))
    }

    fn saom_decompose(&self, py: Python, model: Model, at: Values) -> PyResult<Ending> {
        let (model, at) = (model.input()?, at.input()?);
        self.run(py, |own, session| saom::decompose(model, at, own, session))
    }

    fn saom_choices(&self, py: Python, model: Model, at: Values) -> PyResult<Ending> {
        let (model, at) = (model.input()?, at.input()?);
        self.run(py, |own, session| saom::choices(model, at, own, session))
    }

    fn saom_what_if(&self, py: Python, model: Model, at: Values) -> PyResult<Ending> {
        let (model, at) = (model.input()?, at.input()?);
        self.run(py, |own, session| saom::what_if(model, at, own, session))
    }

    fn saom_gof(
        &self,
        py: Python,
        model: Model,
        at: Values,
        own: (Vec<String>, Py<PyAny>),
        values: Option<Events>,
    ) -> PyResult<Ending> {
        let (model, at, (asked, evaluate)) = (model.input()?, at.input()?, own);
        let own =
            saom::OwnStatistics { asked, values: values.map(Into::into), functions: Vec::new() };
        let (settings, out, tell) =
            (self.settings.clone(), self.out.clone(), self.tell.clone_ref(py));
        let call = Self { settings, out, cluster: None, tell, evaluate: Some(evaluate) };
        call.run(py, |settings, session| saom::gof(model, at, own, settings, session))
    }

    fn saom_test(&self, py: Python, model: Model, at: Values) -> PyResult<Ending> {
        let (model, at) = (model.input()?, at.input()?);
        self.run(py, |own, session| saom::test(model, at, own, session))
    }

    fn saom_meta(
        &self,
        py: Python,
        model: Option<Model>,
        fits: Vec<Values>,
        keep: Output,
    ) -> PyResult<Ending> {
        let model = model.map(Model::input).transpose()?;
        let fits = fits.into_iter().map(Values::input).collect::<PyResult<_>>()?;
        self.run(py, move |own, session| saom::meta(model, fits, keep.as_deref(), own, session))
    }

    fn saom_multilevel(&self, py: Python, model: Model, keep: Output) -> PyResult<Ending> {
        let model = model.input()?;
        self.run(py, move |own, session| saom::multilevel(model, keep.as_deref(), own, session))
    }

    fn saom_power(&self, py: Python, model: Model, at: Values, keep: Output) -> PyResult<Ending> {
        let (model, at) = (model.input()?, at.input()?);
        self.run(py, move |own, session| saom::power(model, at, keep.as_deref(), own, session))
    }

    fn saom_table(&self, py: Python, fits: Vec<Values>) -> PyResult<Ending> {
        let fits = fits.into_iter().map(Values::input).collect::<PyResult<_>>()?;
        self.run(py, |own, session| saom::table(fits, own, session))
    }

    fn saom_effects(
        &self,
        py: Python,
        name: Option<String>,
        model: Option<Model>,
    ) -> PyResult<Ending> {
        let model = model.map(Model::input).transpose()?;
        self.run(py, move |own, session| saom::effects(name.as_deref(), model, own, session))
    }

    fn circle(&self, py: Python, contacts: Events) -> PyResult<Ending> {
        self.run(py, |own, session| circle::circle(contacts.into(), own, session))
    }

    fn circle_by_day(&self, py: Python, contacts: Events) -> PyResult<Ending> {
        self.run(py, |own, session| circle::circle_by_day(contacts.into(), own, session))
    }

    fn growth_fit(&self, py: Python, edges: Events) -> PyResult<Ending> {
        self.run(py, |own, session| growth::fit(edges.into(), own, session))
    }

    /// Also gives the bytes of three doubles for each edge: its source and target from 1, and its time.
    fn growth_simulate(
        &self,
        py: Python,
        like: Option<Events>,
        output: Output,
    ) -> PyResult<(Ending, Vec<u8>)> {
        let (ending, grown) = self.run_for_result(py, move |own, session| {
            growth::simulate(like.map(Into::into), output.as_deref(), own, session)
        })?;
        let edges = grown.into_iter().flat_map(|grown| grown.edge_list);
        let rows =
            edges.map(|edge| [edge.source as f64 + 1.0, edge.target as f64 + 1.0, edge.time]);
        Ok((ending, rows.flatten().flat_map(f64::to_ne_bytes).collect()))
    }

    fn growth_forecast(&self, py: Python, edges: Events) -> PyResult<Ending> {
        self.run(py, |own, session| growth::forecast(edges.into(), own, session))
    }

    fn dcfm_simulate(&self, py: Python, output: Output) -> PyResult<Ending> {
        self.run(py, move |own, session| dcfm::simulate(output.as_deref(), own, session))
    }

    fn dcfm_fit(&self, py: Python, weights: Events, draws: Output) -> PyResult<Ending> {
        self.run(py, move |own, session| dcfm::fit(weights.into(), draws.as_deref(), own, session))
    }

    fn convert(&self, py: Python, source: Events, output: PathBuf) -> PyResult<Ending> {
        self.run(py, move |own, session| commands::convert(source.into(), &output, own, session))
    }
}
