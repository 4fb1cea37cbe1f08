//! RSiena's saved objects.

use tieflow_io::{SienaData, read_siena_data};

use super::{assert_refused, data, show, waves};

fn read(object: &str) -> SienaData {
    read_siena_data(&data(&format!("siena.RData#{object}"))).unwrap().unwrap()
}

#[test]
fn a_data_object_gives_its_variables_as_they_were_observed() {
    let SienaData { groups, uncentered, .. } = read("study");
    let [panel] = &groups[..] else { panic!("{groups:?}") };
    let shown = |k: usize| panel.networks[k].waves.iter().map(show).collect::<Vec<_>>();
    assert_eq!([shown(0), shown(1)], [["01 10 20", "02 31"], ["00 21 30 31", "01 11 20 30"]]);
    assert_eq!(panel.networks[1].nodes.as_ref().unwrap().ids(), ["teams 1", "teams 2"]);
    assert_eq!(panel.behaviors[0].waves[1], [Some(2), None, Some(1), Some(3)]);
    assert_eq!(panel.covariates[0].periods, [[Some(12.5), None, Some(1.125), Some(13.0)]]);
    assert_eq!(panel.covariates[1].second_mode.as_deref(), Some("clubs"));
    assert_eq!(panel.dyadic[0].periods[0].to_array()[[1, 3]], 6.0);
    assert_eq!(uncentered, ["fee"]);
    let spells: Vec<_> = panel.spells.iter().map(|spell| (spell.from, spell.to)).collect();
    assert_eq!(spells, [(1.0, 2.0), (1.0, 2.0), (1.0, 2.0), (1.5, 2.0)]);
}

#[test]
fn groups_stay_apart() {
    let groups = read("classes").groups;
    let waves: Vec<_> = groups
        .iter()
        .map(|own| own.networks[0].waves.iter().map(show).collect::<Vec<_>>())
        .collect();
    assert_eq!(waves, [["01 10 20", "02 31"], ["02 31", "01 10 20"]]);
    let ages: Vec<_> = groups.iter().map(|own| own.covariates[0].periods[0][0]).collect();
    assert_eq!(ages, [Some(12.5), Some(15.5)]);
}

#[test]
fn what_is_declared_is_not_dropped() {
    assert_refused(read_siena_data(&data("siena.RData")), "data objects `study`, `classes`");
    assert_eq!(read("leavers").composition_option, Some(2));
    assert_refused(waves(&data("siena.RData#square"), None), "declared to have two modes");
}
