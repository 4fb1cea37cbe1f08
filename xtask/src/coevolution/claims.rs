//! A verdict on each table, figure and claim of the talk.

use anyhow::Result;
use tieflow_stats::mean;

use super::equilibrium::Equilibrium;
use super::published::{self, Comparison};
use super::study::Study;
use super::{class, shares};
use crate::findings::{Findings, range};

const NO_PICTURES: &str = "Our source is the text of the slides, without their pictures.";
const ONE_CLASS: &str = "Only one of the 125 classes is public.";

pub fn findings(
    [class, school]: [&Study; 2],
    equilibrium: Option<&Equilibrium>,
    comparison: Option<&Comparison>,
) -> Result<Findings> {
    let mut found = Findings::default();
    add_class(&mut found, class);
    found.at("Slides 2, 3, 11 to 21, 23", "The effects");
    found.untestable(
        "The model, its effects and its estimation",
        "These are definitions and diagrams, without results. Both fits use them.",
    );
    found.at("Slide 22", "Slide 22");
    found.judge(
        "The process drifts from its start to an equilibrium",
        equilibrium.filter(|_| class.is_real()).map(Equilibrium::outcome),
    );
    add_school(&mut found, school);
    published::add_findings(&mut found, comparison)?;
    Ok(found)
}

fn add_class(found: &mut Findings, study: &Study) {
    found.at("Slide 4", "Selection and influence in the class");
    found.untestable(
        "Selection and influence in delinquency, in 125 classes",
        format!("{ONE_CLASS} The talk gives no estimates; the report has ours."),
    );
    found.at("Slides 5 to 9", "One class");
    found.untestable(
        "Pictures of one class",
        format!("{NO_PICTURES} The report draws the public class, which may be another."),
    );

    found.at("Slide 10", "One class");
    let real = study.is_real().then(|| class::by_sex(&study.panel));
    let segregation = real.as_ref().map(|(waves, chance)| {
        let within = || waves.iter().map(|wave| wave.percent_within);
        let why = format!(
            "In the public class, {}% of a wave's ties are within a sex, against {chance:.0}% by chance.",
            range(within(), 0)
        );
        (within().all(|share| share > *chance), why)
    });
    found.judge("Friendship is segregated by gender", segregation);
    found.untestable("It is less so than in other classes", ONE_CLASS);
    let delinquency = real.map(|(waves, _)| {
        let [girls, boys] = [0, 1].map(|k| mean(waves.iter().map(|wave| wave.delinquency[k])));
        let higher = waves.iter().filter(|wave| wave.delinquency[1] > wave.delinquency[0]).count();
        let why = format!(
            "In the public class, boys' mean is the higher in {higher} of {} waves: {:.2} against {:.2} over all.",
            waves.len(),
            boys.unwrap_or_default(),
            girls.unwrap_or_default()
        );
        (higher == waves.len(), why)
    });
    found.judge("Boys are more delinquent than girls", delinquency);
    found.at("Slide 10", "Slide 10");
    found.untestable(
        "How far selection and influence account for the dynamics",
        format!("The talk leaves this open. {}", shares::answer(study)),
    );
}

fn add_school(found: &mut Findings, study: &Study) {
    let (real, pupils) = (study.is_real(), study.panel.actors.len());
    let waves = &study.panel.networks[0].waves;
    found.at("Slide 24", "One school");
    let why = format!("The public data have {pupils} who are in all {} waves.", waves.len());
    found.judge(
        "129 pupils in three waves",
        real.then_some(((pupils, waves.len()) == (129, 3), why)),
    );
    let named = waves.iter().flat_map(|wave| {
        let ties: Vec<_> = wave.ties().ties().collect();
        ties.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max()
    });
    let most = named.max().unwrap_or(0);
    found.untestable(
        "Pupils named up to 12 friends",
        format!("We do not have the questionnaire. In our data nobody names more than {most} of the others."),
    );
    found.at("Slides 25 to 27", "One school");
    found.untestable(
        "The questions, and three scales of music",
        format!(
            "{NO_PICTURES} It does not say which styles make up a scale; the report lists ours."
        ),
    );
    found.at("Slide 28", "One school");
    found.untestable(
        "Mean behaviours and dyad counts",
        format!("{NO_PICTURES} The report draws both from the data."),
    );
    found.at("Slides 29 to 36", "");
    found.untestable("The program of 2005", "These are screenshots, without results.");
    found.at("Slide 37", "The model of slide 37");
    found.untestable(
        "The model of friendship, music and drinking",
        format!(
            "The talk gives no table of estimates. The report has all {}.",
            study.fit.parameters.len()
        ),
    );
}
