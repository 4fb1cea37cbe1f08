//! From the statistics that were asked for to measures of a model's variables.

use tieflow_graph::{Covariate, Suggestion};

use super::effects::{Larger, Tested};
use super::levels::{Classes, Frequencies, Rule};
use super::measure::{Counted, Form, Measure, Scene};
use super::partners::TwoPath;
use super::settings::{Asked, Brackets};
use super::{Auxiliary, GofError, GofSettings, Levels, Statistic, triads};
use crate::data::support;
use crate::effects::Kind;
use crate::limits;
use crate::state::State;
use crate::terms::Parameter;

/// Degrees are counted up to at least this, as in RSiena, and further if over 5% of the observed are.
const DEGREES: f64 = 8.0;
/// The same for shared partners, among the ties or pairs that have any.
const PARTNERS: f64 = 4.0;
/// A table has a row for each value of a variable that has at most this many.
const MOST_VALUES: usize = 10;

pub(super) struct Binder<'a> {
    pub tested: Tested<'a>,
    pub settings: &'a GofSettings<'a>,
    /// The censored end of each period in the data.
    pub observed: &'a [State],
    pub stop: &'a dyn Fn() -> bool,
}

impl Binder<'_> {
    /// The measures, and the model that measures any effects among them.
    pub fn measures(&self) -> Result<(Vec<Measure>, Option<Larger>), GofError> {
        let completed = |asked: &Auxiliary| match &asked.asked {
            Asked::Effects(all) => all.iter().map(|own| self.tested.complete(own)).collect(),
            Asked::Named(..) => Vec::new(),
        };
        let effects: Vec<_> = self.settings.statistics.iter().flat_map(completed).collect();
        let larger = (!effects.is_empty()).then(|| Larger::new(self.tested, &effects));
        let larger = larger.transpose().map_err(GofError::Effect)?;

        let (mut measures, mut takes_levels) = (Vec::new(), false);
        for asked in &self.settings.statistics {
            let own = match &asked.asked {
                Asked::Named(statistics, brackets) => {
                    let own = self.named(asked.variable.as_deref(), statistics, brackets);
                    let own = own.map_err(|why| asked.refuse(why))?;
                    takes_levels |= brackets.levels.is_none()
                        && own.iter().any(|measure| measure.statistic.has_levels());
                    own
                }
                Asked::Effects(_) => {
                    larger.iter().map(|own| of_effects(own, &completed(asked))).collect()
                }
            };
            for measure in own {
                if measure.labels.len() > limits::GOF_VALUES {
                    let (found, most) = (measure.labels.len(), limits::GOF_VALUES);
                    return Err(
                        asked.refuse(format!("it has {found} values, and {most} are possible"))
                    );
                } else if !measures.contains(&measure) {
                    measures.push(measure);
                }
            }
        }
        match self.settings.levels.is_some() && !takes_levels {
            true => Err(GofError::UnusedLevels),
            false => Ok((measures, larger)),
        }
    }

    /// Those of the statistics that suit a variable, or each variable. If none does, it gives the
    /// first reason.
    fn named(
        &self,
        variable: Option<&str>,
        statistics: &[Statistic],
        brackets: &Brackets,
    ) -> Result<Vec<Measure>, String> {
        let (model, mut all) = (self.tested.model, Vec::new());
        let names = || model.variables.iter().map(|own| &own.name);
        let variables = match variable {
            Some(name) => vec![find(name, names(), "a network or behaviour")?],
            None => (0..model.variables.len()).collect(),
        };
        let mut reason = None;
        for (v, statistic) in
            variables.iter().flat_map(|&v| statistics.iter().map(move |&s| (v, s)))
        {
            if !suits(statistic, model.variables[v].kind) {
                continue;
            }
            for arguments in self.arguments(v, statistic, brackets)? {
                match self.measure(v, statistic, &arguments, brackets) {
                    Ok(measure) => all.push(measure),
                    Err(why) => reason = reason.or(Some(why)),
                }
            }
        }
        let unsuited = || match variable {
            Some(name) => format!("`{name}` cannot have it; it is for {}", needs(statistics[0])),
            None => format!("no variable can have it; it is for {}", needs(statistics[0])),
        };
        if all.is_empty() { Err(reason.unwrap_or_else(unsuited)) } else { Ok(all) }
    }

    /// The variables in brackets or, without any, each dependent one that could stand there.
    fn arguments(
        &self,
        variable: usize,
        statistic: Statistic,
        Brackets { variables, .. }: &Brackets,
    ) -> Result<Vec<Vec<usize>>, String> {
        let (model, networks) = (self.tested.model, self.tested.model.network_count());
        let (names, needed, dependent): (Vec<_>, _, Vec<_>) = match statistic {
            Statistic::MixedTriadCensus => (
                model.variables[..networks].iter().map(|own| &own.name).collect(),
                "a network",
                (0..networks).filter(|&other| other != variable).collect(),
            ),
            Statistic::EgoAlter | Statistic::Autocorrelation => (
                model.groups[0].data.columns.iter().map(|own| &own.name).collect(),
                "a behaviour or actor covariate",
                (0..model.variables.len() - networks).collect(),
            ),
            _ => return Ok(vec![Vec::new()]),
        };
        let given = variables.iter().map(|name| find(name, names.iter().copied(), needed));
        Ok(match given.collect::<Result<Vec<_>, _>>()? {
            none if none.is_empty() => dependent.into_iter().map(|only| vec![only]).collect(),
            given => vec![given],
        })
    }

    fn measure(
        &self,
        variable: usize,
        statistic: Statistic,
        arguments: &[usize],
        brackets: &Brackets,
    ) -> Result<Measure, String> {
        let model = self.tested.model;
        let levels = brackets.levels.as_ref().or(self.settings.levels.as_ref());
        let (mut variables, mut words) = (vec![variable], Vec::new());
        for &argument in arguments {
            let is_network = statistic == Statistic::MixedTriadCensus;
            let dependent = if is_network { argument } else { model.network_count() + argument };
            variables.extend((dependent < model.variables.len()).then_some(dependent));
            words.push(match model.variables.get(dependent) {
                Some(own) => own.name.clone(),
                None => model.groups[0].data.columns[argument].name.clone(),
            });
        }
        let (form, labels) = match statistic {
            Statistic::TriadCensus => (Form::Triads, triads::TYPES.map(|own| own.0.into()).into()),
            Statistic::MixedTriadCensus if arguments[0] == variable => {
                return Err("it needs another network than the one that is tested".into());
            }
            Statistic::MixedTriadCensus => {
                (Form::MixedTriads(arguments[0]), triads::MIXED_TYPES.map(Into::into).into())
            }
            Statistic::Autocorrelation => {
                let covariate = self.covariate(arguments[0]);
                if covariate.is_some_and(|own| own.second_mode.is_some()) {
                    return Err(format!("`{}` is not a variable of the actors", words[0]));
                } else if covariate.is_some_and(|own| own.categories.len() > 2) {
                    return Err(format!("the categories of `{}` have no order", words[0]));
                }
                (Form::Autocorrelation(arguments[0]), vec!["Moran".into(), "Geary".into()])
            }
            Statistic::EgoAlter => {
                let ends = [arguments[0], arguments[arguments.len() - 1]];
                self.check_ends(variable, ends)?;
                let [(egos, rows), (alters, columns)] = ends.map(|own| self.classes(own, levels));
                let is_undirected = model.variables[variable].kind == Kind::Undirected;
                let labels = crossed(&rows, if is_undirected { "–" } else { "→" }, &columns);
                (Form::EgoAlter([(ends[0], egos), (ends[1], alters)]), labels)
            }
            Statistic::Transitions => {
                let (classes, names) =
                    self.classes(model.variables[variable].id.position(), levels);
                (Form::Transitions(classes), crossed(&names, "→", &names))
            }
            _ => {
                words.extend(brackets.path.map(|path| format!("type={path:?}")));
                let counted = counted(statistic, model.variables[variable].kind, brackets.path)?;
                let cumulative = brackets.cumulative.unwrap_or(self.settings.cumulative);
                let (counted, classes) = self.distribution(variable, counted, levels, cumulative);
                let labels = classes.labels();
                (Form::Distribution(counted, classes), labels)
            }
        };
        let name = match words.is_empty() {
            true => statistic.name().into(),
            false => format!("{}({})", statistic.name(), words.join(", ")),
        };
        Ok(Measure { variables, statistic, name, labels, form })
    }

    fn scenes(&self) -> impl Iterator<Item = Scene<'_>> {
        self.observed.iter().map(|end| Scene { model: self.tested.model, end, stop: self.stop })
    }

    fn distribution(
        &self,
        variable: usize,
        counted: Counted,
        given: Option<&Levels>,
        cumulative: bool,
    ) -> (Counted, Classes) {
        let is_real = self.tested.model.variables[variable].is_continuous();
        let observed = || self.scenes().flat_map(|scene| scene.frequencies(variable, counted).0);
        let levels = given.cloned().unwrap_or_else(|| match counted {
            Counted::Distances(_) => Levels(vec![1.0, 2.0, 3.0, 4.0, 5.0, f64::INFINITY]),
            Counted::Scores if is_real => Frequencies(observed().collect()).round_levels(12.0),
            Counted::Scores => Frequencies(observed().collect()).score_levels(),
            Counted::Indegrees | Counted::Outdegrees => {
                Frequencies(observed().collect()).count_levels(DEGREES)
            }
            _ => Frequencies(observed().filter(|own| own.0 > 0.0).collect()).count_levels(PARTNERS),
        });
        let has_gaps =
            given.is_none() && levels.0.get(..2).is_some_and(|own| own[1] > own[0] + 1.0);
        let rule = match cumulative {
            true => Rule::AtMost,
            false if is_real || has_gaps => Rule::Between { whole: !is_real },
            false => Rule::Exactly,
        };
        let hops =
            levels.0.iter().rfind(|level| level.is_finite()).map_or(0, |&last| last as usize);
        let is_distance = matches!(counted, Counted::Distances(_));
        (if is_distance { Counted::Distances(hops) } else { counted }, Classes { levels, rule })
    }

    fn covariate(&self, attribute: usize) -> Option<&Covariate> {
        let name = &self.tested.model.groups[0].data.columns[attribute].name;
        self.tested.groups[0].covariates.iter().find(|own| own.name == *name)
    }

    /// Whether the attributes describe the senders and the receivers of a network.
    fn check_ends(&self, network: usize, attributes: [usize; 2]) -> Result<(), String> {
        let networks = &self.tested.groups[0].networks;
        let described = attributes.map(|attribute| {
            let of = self.covariate(attribute)?.second_mode.as_ref()?;
            networks.iter().find(|own| own.name == *of)?.nodes.as_ref()
        });
        let own = &networks[network];
        match &own.nodes {
            nodes if described == [None, nodes.as_ref()] => Ok(()),
            None => Err(format!("`{}` needs a variable of the actors", own.name)),
            Some(_) => Err(format!(
                "`{}` is two-mode, so name a variable of the actors and then one of its nodes",
                own.name
            )),
        }
    }

    /// The rows of a table by an attribute, and their labels.
    fn classes(&self, attribute: usize, given: Option<&Levels>) -> (Classes, Vec<String>) {
        let columns = || self.tested.model.groups.iter().map(|own| &own.data.columns[attribute]);
        let mut values = support(columns().flat_map(|own| own.support.iter().copied()));
        let is_real = columns().any(|own| own.scale.continuous);
        if columns().any(|own| own.scale.changes) && !is_real {
            // A simulation may have scores that the data do not.
            let scales = columns().map(|own| own.scale);
            let scores = scales.flat_map(|z| (0..z.levels()).map(move |k| z.lowest + k as f64));
            values = support(scores);
        }
        let whole = !is_real && values.iter().all(|value| value.fract() == 0.0);
        let words = self.covariate(attribute).map_or(&[][..], |own| &own.categories);
        let classes = match given {
            Some(levels) if words.is_empty() => {
                Classes { levels: levels.clone(), rule: Rule::Between { whole } }
            }
            _ if !words.is_empty() || !is_real && values.len() <= MOST_VALUES => {
                Classes { levels: Levels(values), rule: Rule::Exactly }
            }
            _ => {
                let observed = self.scenes().flat_map(|scene| scene.values(attribute)).flatten();
                let mut levels =
                    Frequencies(observed.map(|own| (own, 1.0)).collect()).round_levels(5.0);
                if levels.0.len() > 2 {
                    levels.0 = levels.0[1..levels.0.len() - 1].into();
                }
                Classes { levels, rule: Rule::Between { whole } }
            }
        };
        let word = |&code: &f64| words.get(code as usize).cloned().unwrap_or(code.to_string());
        let labels = match words {
            [] => classes.labels(),
            _ => classes.levels.0.iter().map(word).collect(),
        };
        (classes, labels)
    }
}

fn find<'a>(
    name: &str,
    mut known: impl Iterator<Item = &'a String> + Clone,
    needed: &str,
) -> Result<usize, String> {
    let nearest = Suggestion::nearest(name, known.clone());
    known
        .position(|own| own == name)
        .ok_or_else(|| format!("`{name}` is not {needed} of the model{nearest}"))
}

fn crossed(rows: &[String], sign: &str, columns: &[String]) -> Vec<String> {
    rows.iter()
        .flat_map(|row| columns.iter().map(move |own| format!("{row} {sign} {own}")))
        .collect()
}

fn suits(statistic: Statistic, kind: Kind) -> bool {
    use Statistic::{Behavior, DyadwisePartners, EgoAlter, Indegree, Outdegree, Transitions};
    let is_of_scores = matches!(statistic, Behavior | Transitions);
    match kind {
        Kind::Behavior | Kind::Continuous => is_of_scores,
        Kind::Directed => !is_of_scores,
        Kind::Undirected => !is_of_scores && statistic != Indegree,
        Kind::TwoMode => matches!(
            statistic,
            Indegree | Outdegree | DyadwisePartners | EgoAlter | Statistic::Autocorrelation
        ),
    }
}

fn needs(statistic: Statistic) -> &'static str {
    match statistic {
        Statistic::Behavior | Statistic::Transitions => "a behaviour",
        Statistic::Indegree => {
            "a directed or two-mode network, and an undirected one has `outdegree`"
        }
        Statistic::Outdegree | Statistic::DyadwisePartners => "a network",
        Statistic::MixedTriadCensus => "a one-mode network, with another network",
        Statistic::EgoAlter | Statistic::Autocorrelation => {
            "a network, with a behaviour or with a covariate in brackets"
        }
        _ => "a one-mode network",
    }
}

fn counted(statistic: Statistic, kind: Kind, path: Option<TwoPath>) -> Result<Counted, String> {
    let path = match (kind, path) {
        (Kind::TwoMode, None) => TwoPath::FB,
        (Kind::TwoMode, Some(TwoPath::FF | TwoPath::BB | TwoPath::RR)) => {
            return Err(
                "a two-mode network has the types `FB`, for actors, and `BF`, for nodes".into()
            );
        }
        (_, path) => path.unwrap_or(TwoPath::FF),
    };
    Ok(match statistic {
        Statistic::Indegree => Counted::Indegrees,
        Statistic::Outdegree => Counted::Outdegrees,
        Statistic::Geodesic => Counted::Distances(0),
        Statistic::EdgewisePartners => Counted::EdgewisePartners(path),
        Statistic::DyadwisePartners => Counted::DyadwisePartners(path),
        _ => Counted::Scores,
    })
}

fn of_effects(larger: &Larger, effects: &[Parameter]) -> Measure {
    let places: Vec<_> = effects.iter().map(|own| larger.place(own)).collect();
    let slots = (0..larger.0.period_count()).map(|m| {
        let parameters = larger.0.slot_parameters(m);
        places.iter().map(|place| parameters.iter().position(|own| own == place)).collect()
    });
    let variable =
        |own: &Parameter| larger.0.variables.iter().position(|v| v.name == own.variable());
    let label = |own: &Parameter| match own.variable() == effects[0].variable() {
        true => own.label(),
        false => own.to_string(),
    };
    let labels: Vec<_> = effects.iter().map(label).collect();
    Measure {
        variables: effects.iter().filter_map(variable).collect(),
        statistic: Statistic::Effects,
        name: labels.join("; "),
        labels,
        form: Form::Effects(slots.collect()),
    }
}
