//! Fits a model with two effects that the catalogue does not have.
//!
//! `cargo run --release -p tieflow-saom --example own_effects`

use tieflow_graph::ndarray::{Array2, Array3};
use tieflow_graph::{Panel, TieCodes};
use tieflow_saom::{Argument, Definition, Effect, Method, Run, Specification, Study};

const OWN: &[Definition] = &[
    Definition::of_actor("mutualRoot", "root of the mutual ties", |x, i, _| {
        (x.outgoing(i).count_common(x.incoming(i)) as f64).sqrt()
    })
    .formula("sqrt(sum_j x_ij x_ji)"),
    Definition::of_scores("nearestAlt", "nearness to the nearest friend", |z, i, brackets| {
        let distances = brackets.network(0).outgoing(i).iter().map(|j| (z[i] - z[j]).abs());
        -distances.reduce(f64::min).unwrap_or(0.0)
    })
    .takes(&[Argument::OneMode]),
];

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Sixty actors on a ring name the next two. The second wave only stands in for a simulated one.
    let ties = Array3::from_shape_fn((2, 60, 60), |(wave, i, j)| {
        let ahead = (60 + j - i) % 60;
        ahead == 1 || ahead == 2 + wave
    });
    let scores = Array2::from_shape_fn((2, 60), |(wave, i)| ((i * i + i / 7 + wave) % 5) as f64);
    let panel = Panel::builder((1..=60).map(|id| format!("a{id}")))
        .network("friends", ties.view(), &TieCodes::default())
        .behavior("sport", scores.view())
        .build()?;

    let effect = |text| Effect::with(text, OWN);
    let specification = Specification::new()
        .evaluation("friends", [effect("density")?, effect("mutualRoot")?])
        .evaluation("sport", [effect("linear")?, effect("nearestAlt(friends)")?]);
    let run = Run::new();
    let design = Study::new([panel], specification.clone())?;
    let truth = design.theta(&[3.0, -2.0, 2.0, 2.0, 0.0, 0.6])?;
    let panels = design.simulate_panels(&truth, tieflow_saom::Observed::Waves, &run)?;

    let fit = Study::new(panels, specification)?.fit(Method::Auto, &run)?;
    for (found, value) in fit.parameters.iter().zip(truth.values()) {
        let (estimate, se) = (found.estimate, found.se.unwrap_or(f64::NAN));
        println!("{}: {estimate:.2} ({se:.2}), simulated at {value}", found.parameter);
    }
    Ok(())
}
