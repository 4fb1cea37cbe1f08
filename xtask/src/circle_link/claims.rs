//! A verdict on each table, figure and claim of the paper.

use tieflow::circle::{Outcome, Shuffle};
use tieflow_stats::mean;

use super::example::Example;
use super::published::{Comparison, PRIVATE};
use super::{DataSet, shapes};
use crate::findings::{Findings, extremes, range};

const RELATIONS: &str = "The relations";

/// The paper's six public days, if they could be had.
struct Days<'a>(Option<[&'a DataSet; 2]>);

impl Days<'_> {
    /// Judges a measure by its values on the days of HT, and of SG.
    fn by(
        &self,
        measure: impl Fn(&Outcome) -> Option<f64>,
        judge: impl Fn(&[f64], &[f64]) -> (bool, String),
    ) -> Option<(bool, String)> {
        let values = |set: &DataSet| -> Option<Vec<_>> {
            set.daily.days.iter().map(|day| measure(&day.outcome)).collect()
        };
        let [ht, sg] = self.0?.map(values);
        Some(judge(&ht?, &sg?))
    }

    /// Whether a measure passes a test on every day.
    fn always(
        &self,
        what: &str,
        measure: impl Fn(&Outcome) -> Option<f64>,
        test: fn(f64) -> bool,
    ) -> Option<(bool, String)> {
        self.by(measure, |ht, sg| (ht.iter().chain(sg).all(|&x| test(x)), shown(what, ht, sg)))
    }
}

fn shown(what: &str, ht: &[f64], sg: &[f64]) -> String {
    let [ht, sg] = [ht, sg].map(|values| range(values.iter().copied(), 2));
    format!("{what} is {ht} for HT, and {sg} for SG.")
}

fn average(values: &[f64]) -> f64 {
    mean(values.iter().copied()).unwrap_or(f64::NAN)
}

pub fn findings(sets: &[DataSet], tables: &Comparison, example: &Example) -> Findings {
    let set = |name: &str| sets.iter().find(|set| set.name == name);
    let (mut found, days) = (Findings::default(), Days(set("HT").zip(set("SG")).map(Into::into)));
    tables.add_table(&mut found, 1);
    found.at("Figure 1", "Figure 1");
    found.judge(
        "B and C have a circle link of weight 2, and D a self link",
        Some(example.outcome()),
    );
    add_entropies(&mut found, &days);
    tables.add_table(&mut found, 2);
    add_memory(&mut found, &days);
    tables.add_table(&mut found, 3);
    add_correlations(&mut found, &days);
    found.at("Table 4", "The classes of Table 4");
    found.untestable(
        "The classes of a prediction",
        "It is a definition without numbers. The report counts them.",
    );
    tables.add_table(&mut found, 5);
    add_prediction(&mut found, &days);
    found
}

fn add_entropies(found: &mut Findings, days: &Days) {
    found.at("Figure 2", "Figures 2 and 3");
    let gap = |day: &Outcome| Some(day.measures.links.h1_mean? - day.measures.links.h2_mean?);
    found.judge(
        "The conditional entropy H2 is below H1",
        days.always("The mean of H1 less H2, in bits,", gap, |gap| gap > 0.0),
    );
    let judge = |_: &[f64], sg: &[f64]| {
        let rejected = sg.iter().filter(|&&p| p < 0.05).count();
        let each: Vec<_> = sg.iter().map(|p| format!("{p:.3}")).collect();
        let why = format!(
            "Jarque and Bera's test rejects that at 5% on {rejected} of {} days (p = {}). The paper gives no test.",
            sg.len(),
            each.join(", ")
        );
        (rejected == 0, why)
    };
    found.judge(
        "H2 is normally distributed in SG",
        days.by(|day| Some(shapes::normality(day)[2]), judge),
    );
    found.untestable("It is in WF too", PRIVATE);
}

fn add_memory(found: &mut Findings, days: &Days) {
    found.at("Section 4.1", "The paper's tables");
    let m0 = |day: &Outcome| day.measures.links.m0;
    let above = |ht: &[f64], sg: &[f64]| (ht.iter().all(|&m0| m0 > 1.0), shown("m0", ht, sg));
    found.judge("HT has memory: m0 is above 1", days.by(m0, above));
    let near = |_: &[f64], sg: &[f64]| {
        // The paper calls its own 0.75 near 1.
        let is_near = sg.iter().all(|m0| m0.ln().abs() <= -0.749_f64.ln());
        (
            is_near,
            format!(
                "By its formula m0 is {}. The paper's own are within a factor of 1.34 of 1.",
                range(sg.to_vec(), 2)
            ),
        )
    };
    found.judge("SG has none: m0 is near 1", days.by(m0, near));
    found.untestable("WF avoids the last partner: m0 is at most 0.65", PRIVATE);
    let steady = |ht: &[f64], sg: &[f64]| {
        let [[a, b], [c, d]] = [ht, sg].map(|values| extremes(values.to_vec()));
        (
            (b - a).max(d - c) < a - d,
            shown("m0", ht, sg) + " We ask that days differ by less than the sets do.",
        )
    };
    found.judge("m0 is constant over the days of a data set", days.by(m0, steady));

    found.at("Section 6", "Beyond the paper: shuffled");
    let over_shuffled = |day: &Outcome| {
        let mut tests = day.null_tests.iter();
        let test = tests.find(|test| (test.shuffle, test.measure) == (Shuffle::Partners, "m0"))?;
        Some(test.observed? / test.interval?[1])
    };
    let in_one = |ht: &[f64], sg: &[f64]| {
        let what = "Over the 97.5% point of shuffles of each ego's partners, m0";
        (ht.iter().all(|&x| x > 1.0) && sg.iter().all(|&x| x <= 1.0), shown(what, ht, sg))
    };
    found.judge(
        "Memory is not universal: HT has it, and SG does not",
        days.by(over_shuffled, in_one),
    );
}

fn add_correlations(found: &mut Findings, days: &Days) {
    found.at("Section 4.2", RELATIONS);
    found.judge(
        "Strong ties have many circle links: W_L and W_CL correlate above 0.5",
        days.always("The correlation", |day| day.measures.links.rho_wl_wcl, |rho| rho > 0.5),
    );
    found.judge(
        "CC_L and W_CL correlate below 0.5 in face-to-face data",
        days.always("The correlation", |day| day.measures.rho_ccl_wcl, |rho| rho < 0.5),
    );
    found.untestable("They correlate above 0.5 in WF", PRIVATE);
    found.untestable("So groups of more than three talk in WF, and not face to face", PRIVATE);
    found.at("Figure 3", "Figures 2 and 3");
    found.judge(
        "W_CL falls as betweenness rises",
        days.always("The correlation", |day| day.measures.rho_betweenness_wcl, |rho| rho < 0.0),
    );
    found.judge(
        "It is inversely proportional",
        days.always(
            "The log-log slope, which we ask to be within 0.25 of -1,",
            |day| Some(shapes::slope(day)),
            |slope| (slope + 1.0).abs() <= 0.25,
        ),
    );
}

fn add_prediction(found: &mut Findings, days: &Days) {
    found.at("Section 5", "Beyond the paper: baselines");
    let lead = |day: &Outcome| {
        let aucs = day.baselines.as_ref()?;
        Some(aucs.auc_wcl? - aucs.auc_common_neighbours?)
    };
    let facts = |outcome: Option<(bool, String)>| outcome.map_or(String::new(), |(_, why)| why);
    let lead = facts(days.always("Its AUC less that of common neighbours", lead, |_| true));
    found.untestable(
        "The method performs well",
        format!("The paper gives no standard. {lead}").trim(),
    );

    found.at("Section 5", "Beyond the paper: few sensors");
    let tenth = |day: &Outcome| Some(day.sensor_curve.get(2)?.either);
    let tenth = facts(days.always(
        "With a tenth of the people, the share of edges recovered",
        tenth,
        |_| true,
    ));
    found.untestable(
        "A few sensors can observe a network",
        format!("The paper proposes this, and measures nothing. {tenth}").trim(),
    );

    found.at("Section 5", "The paper's tables");
    let twice = |ht: &[f64], sg: &[f64]| {
        let ratio = average(sg) / average(ht);
        (ratio.round() == 2.0, format!("The ratio of the means over the days is {ratio:.2}."))
    };
    found.judge("Recall in SG is twice that in HT", days.by(|day| day.measures.ego_recall, twice));
    found.untestable(
        "That is because SG has more temporal clustering",
        "This is an explanation, which two public data sets cannot test.",
    );
    found.untestable(
        "Precision is high because W_CL correlates with W_L and CC_L, and because of clustering",
        "These are explanations, which two public data sets cannot tell apart.",
    );
    found.untestable("WF has more temporal clustering than face-to-face data", PRIVATE);
    found.at("Table 6", "The classes of Table 4");
    found.untestable(
        "The circle rate is above clustering in WF",
        format!("{PRIVATE} The report runs the same tests on the public data."),
    );
}
