//! Statistics of lost and gained ties and with missing values, counted by hand.

use tieflow_graph::{Actors, Covariate, Digraph, Network, Panel, TieValue};

use super::Texts;
use crate::Function::{self, Creation, Endowment, Evaluation};
use crate::estimate::check_model;
use crate::{Method, Model, ModelError, Specification};

/// Actor 0 drops two of three ties, 1 and 2 each add one, and 3 has no value of `v`.
fn panel() -> Panel {
    let start = [(0, 1), (0, 2), (0, 3), (1, 2), (3, 2)];
    let end = [(0, 1), (1, 2), (1, 3), (2, 0), (3, 2)];
    let mut panel = Panel::new(Actors::numbered(4));
    let waves = [start, end].map(|ties| Digraph::from_ties(4, ties).into());
    panel.networks.push(Network::new("x", waves.to_vec()));
    panel.covariates.push(Covariate::new("v", vec![vec![Some(1.0), Some(1.0), Some(4.0), None]]));
    panel
}

fn model(panel: &Panel, function: Function, effect: &str) -> Result<Model, ModelError> {
    Model::new(panel, &Specification::new().uncentered("v").listed("x", function, [effect]))
}

#[test]
fn targets_are_those_counted_by_hand() {
    let cases = [
        // The outdegrees at the start, and at the end.
        (Endowment, "outTrunc(p=2)", -(2.0 + 1.0 + 0.0 + 1.0)),
        (Creation, "outTrunc(p=2)", 1.0 + 2.0 + 1.0 + 1.0),
        // The numbers of ties that each actor lost, and gained.
        (Endowment, "outInv", -(1.0 / 3.0 + 3.0)),
        (Creation, "outInv", 2.0 + 2.0 / 2.0),
        (Endowment, "outInv * egoX(v)", -(1.0 / 3.0 + 1.0 + 4.0)),
        (Endowment, "outAct", -2.0 * 3.0),
        (Creation, "outAct", 1.0 + 0.0),
        // Actors 0 to 3 name others whose known values have the means 1, 4, 1 and 4.
        (Evaluation, "altDist2(v)", 4.0 + 1.0 + 4.0 + 1.0 + 1.0),
        // The known values of those who name 0 to 2 sum to 4, 1 and 1. The tie to 3 is left out.
        (Evaluation, "inPopX(v)", 4.0 + 1.0 + 2.0 * 1.0),
        // Actor 3 has the mean of 2, and so is in a category of its own.
        (Evaluation, "sameXInPop(v, p=3)", 0.5 + 0.5 + 0.5 + 1.0),
    ];
    for (function, effect, expected) in cases {
        let target = model(&panel(), function, effect).unwrap().targets()[1];
        assert!((target - expected).abs() < 1e-12, "{function:?} {effect}: {target} {expected}");
    }
}

#[test]
fn balance_leaves_out_a_tie_that_is_missing_at_the_end() {
    let mut panel = panel();
    panel.networks[0].waves[1].set(0, 3, TieValue::Missing);
    // The one lost tie is to 2. The one third actor left is 1, whom 0 names and 2 does not.
    let model = model(&panel, Endowment, "balance").unwrap();
    let mean = model.groups[0].data.centring[0].disagreement;
    assert!((model.targets()[1] + (mean - 1.0)).abs() < 1e-12);
}

#[test]
fn what_is_not_defined_is_refused() {
    let panel = panel();
    let constant = model(&panel, Endowment, "outTrunc(p=2)").unwrap();
    let refusal = check_model(&constant, Method::Unconditional).unwrap_err().to_string();
    assert!(refusal.contains("moments cannot estimate it"), "{refusal}");
    assert!(check_model(&constant, Method::Likelihood).is_ok());

    let centred = Specification::new().effects("x", ["inPopX(v, p=2)"]);
    let refusal = Model::new(&panel, &centred).err().unwrap().to_string();
    assert!(refusal.contains("centered = false"), "{refusal}");
}
