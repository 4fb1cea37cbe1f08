//! Actors who name nobody: whether the data show that they did not respond.

use statrs::distribution::{DiscreteCDF, Hypergeometric, Poisson};
use tieflow_graph::{Network, Panel, Wave};

/// An actor with this many ties, received now or sent in the next or last wave, is no isolate.
const TIES_OF_A_MEMBER: usize = 3;

/// What shows that the actors who name nobody did not respond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Their other answers are missing too, more often than by chance.
    OtherAnswers,
    /// Far more of those with ties name nobody than the others' degrees allow.
    Degrees,
}

impl std::fmt::Display for Evidence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::OtherAnswers => "their other answers are missing too",
            Self::Degrees => "they are far more than the others' numbers of ties allow",
        })
    }
}

/// An actor who could have named somebody at a wave.
struct Respondent {
    actor: usize,
    degree: usize,
    is_member: bool,
    lacks_answers: bool,
}

/// The rows of zeros in the waves of a network.
pub(in crate::saom) struct Silence {
    waves: Vec<Vec<Respondent>>,
    is_two_mode: bool,
}

/// Whether most of an actor's row is missing or structural.
fn is_coded(wave: &Wave, actor: usize) -> bool {
    let coded = wave.missing().count_from([actor; 2]) + wave.structural().outgoing(actor).len();
    2 * coded >= wave.ties().alter_count()
}

impl Silence {
    pub fn new(panel: &Panel, x: &Network) -> Self {
        let respondents = |m: usize| {
            let (wave, time) = (&x.waves[m], (m + 1) as f64);
            let mut is_present = vec![true; panel.actors.len()];
            panel.spells.iter().for_each(|spell| is_present[spell.actor] = false);
            panel
                .spells
                .iter()
                .for_each(|s| is_present[s.actor] |= (s.from..=s.to).contains(&time));
            let respondent = |actor: usize| {
                let near = x.waves.iter().enumerate().filter(|(own, _)| own.abs_diff(m) == 1);
                let received = x.nodes.is_none().then(|| wave.ties().incoming(actor).len());
                let mut degrees =
                    near.map(|(_, wave)| wave.ties().outgoing(actor).len()).chain(received);
                Respondent {
                    actor,
                    degree: wave.ties().outgoing(actor).len(),
                    is_member: degrees.any(|degree| degree >= TIES_OF_A_MEMBER),
                    lacks_answers: lacks_answers(panel, m, actor),
                }
            };
            (0..panel.actors.len())
                .filter(|&i| is_present[i] && !is_coded(wave, i))
                .map(respondent)
                .collect()
        };
        Self {
            waves: (0..x.waves.len()).map(respondents).collect(),
            is_two_mode: x.nodes.is_some(),
        }
    }

    /// For each wave, those who name nobody though they have ties otherwise, or gave no other answers.
    /// Where a row of zeros `is_blank`, as in a questionnaire, all who name nobody.
    pub fn suspects(&self, is_blank: bool) -> Vec<Vec<usize>> {
        let is_suspect =
            |own: &&Respondent| own.degree == 0 && (is_blank || own.is_member || own.lacks_answers);
        self.waves
            .iter()
            .map(|wave| wave.iter().filter(is_suspect).map(|own| own.actor).collect())
            .collect()
    }

    /// The first wave that shows non-response. The tests are the stricter, the more `groups` they
    /// are applied to. Without `by_degrees`, only the other answers can show it.
    pub fn evidence(&self, groups: usize, by_degrees: bool) -> Option<(usize, Evidence)> {
        let is_below = |p: f64, level: f64| p * (groups as f64) < level;
        let members = |m: usize| self.waves[m].iter().filter(|own| own.is_member);
        let silent_share = |m| {
            members(m).filter(|own| own.degree == 0).count() as f64
                / members(m).count().max(1) as f64
        };
        // Many actors are never active in a second mode, so only a change in their number tells.
        let least_share = (0..self.waves.len()).map(silent_share).fold(1.0, f64::min);
        (0..self.waves.len()).find_map(|m| {
            let degrees: Vec<_> = members(m).map(|own| own.degree).collect();
            let floor = if self.is_two_mode { least_share * degrees.len() as f64 } else { 0.0 };
            if is_below(overlap_p(members(m)), 0.05)
                || is_below(overlap_p(self.waves[m].iter()), 0.01)
            {
                Some((m, Evidence::OtherAnswers))
            } else {
                (by_degrees && is_below(zeros_p(&degrees, floor), 0.001))
                    .then_some((m, Evidence::Degrees))
            }
        })
    }
}

/// Whether an actor has no score at a wave, or a missing row in a network.
fn lacks_answers(panel: &Panel, wave: usize, actor: usize) -> bool {
    let scores =
        panel.behaviors.iter().filter_map(|z| Some(z.waves.get(wave)?.get(actor)?.is_some()));
    let real = panel.continuous.iter().filter_map(|z| z.waves.get(wave)?.get(actor));
    let scores = scores.chain(real.map(Option::is_some));
    let changing =
        panel.covariates.iter().filter(|v| v.periods.len() > 1 && v.second_mode.is_none());
    let values = changing.filter_map(|v| Some(v.periods.get(wave)?.get(actor)?.is_some()));
    let mut rows = panel.networks.iter().filter_map(|x| x.waves.get(wave));
    scores.chain(values).reduce(|a, b| a || b) == Some(false)
        || rows.any(|own| 2 * own.missing().count_from([actor; 2]) > own.ties().alter_count())
}

/// Fisher's exact test: the chance that so many of those who name nobody also lack other answers.
fn overlap_p<'a>(actors: impl Iterator<Item = &'a Respondent> + Clone) -> f64 {
    let count = |has: fn(&Respondent) -> bool| actors.clone().filter(|own| has(own)).count() as u64;
    let both = count(|own| own.degree == 0 && own.lacks_answers);
    let law = Hypergeometric::new(
        count(|_| true),
        count(|own| own.lacks_answers),
        count(|own| own.degree == 0),
    );
    law.ok().filter(|_| both > 0).map_or(1.0, |law| law.sf(both - 1))
}

/// The chance of so many zeros, if they are at least three and three times as many as expected. Their
/// expected number is the greatest of `floor`, that of a Poisson law which is fitted to the other
/// degrees, and Chao's f1² / (2 (f2 + 1)), which allows for actors who differ in activity.
fn zeros_p(degrees: &[usize], floor: f64) -> f64 {
    let count = |degree| degrees.iter().filter(|&&own| own == degree).count() as f64;
    let (zeros, others) = (count(0), degrees.len() as f64 - count(0));
    let mean = degrees.iter().sum::<usize>() as f64 / others;
    // The mean of the degrees above 0 is rate / (1 - exp(-rate)).
    let rate = (0..50).fold(mean, |rate, _| -mean * (-rate).exp_m1());
    let chao = count(1).powi(2) / (2.0 * (count(2) + 1.0));
    let expected = (others / rate.exp_m1()).max(chao).max(floor).max(0.1);
    let law = Poisson::new(expected)
        .ok()
        .filter(|_| others > 0.0 && zeros >= 3.0_f64.max(3.0 * expected));
    law.map_or(1.0, |law| law.sf(zeros as u64 - 1))
}
