//! A starting model in the making, and its text.

use std::collections::HashSet;

use tieflow_report::printable;
use tieflow_saom::Kind;
use toml::Value;

/// The first network gets the effects of at most this many covariates.
const MOST_COVARIATE_EFFECTS: usize = 3;
/// Comments are wrapped, and lists broken, at this many characters.
const WIDTH: usize = 100;

const PREAMBLE: &str = "A starting model, guessed from the files' names and values. Compare it with \
    your codebook, above all the order of the waves, the codes for missing values, and each line \
    marked CHECK. Then run `tieflow saom describe` and `tieflow saom fit` on it. `tieflow saom \
    effects` lists all effects.";

#[derive(Clone, Default)]
pub(super) struct Draft {
    /// The path of the table of actors.
    pub actors: Option<String>,
    /// The path of RSiena's objects.
    pub store: Option<String>,
    /// Doubts about the whole.
    pub doubts: Vec<String>,
    /// The first is the network that the others' effects refer to.
    pub variables: Vec<Variable>,
    /// Each file or column that has no place, with the reason.
    pub unused: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub name: String,
    pub role: Role,
    /// It never both rises and falls in one period.
    pub is_one_way: bool,
    /// Where its data are, and how they are coded.
    pub keys: Vec<(String, Value)>,
    /// The guesses that only the researcher can confirm.
    pub doubts: Vec<String>,
    /// Why it is written as a comment, if it is.
    pub left_out: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Network(Kind),
    /// A behaviour with real values.
    Continuous,
    Behavior {
        is_binary: bool,
    },
    /// With the effect of homophily that suits it, if it is to have one.
    Covariate(Option<&'static str>),
    Dyadic {
        /// Its targets are the actors, and not a second mode.
        is_of_actors: bool,
    },
}

impl Variable {
    pub fn new(name: &str, role: Role) -> Self {
        Self {
            name: name.into(),
            role,
            is_one_way: false,
            keys: Vec::new(),
            doubts: Vec::new(),
            left_out: None,
        }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys.push((key.into(), value.into()));
        self
    }

    pub fn doubting(mut self, doubt: impl Into<String>) -> Self {
        self.doubts.push(doubt.into());
        self
    }

    /// With these numbers and value labels as its codes for missing.
    pub fn with_missing(self, codes: &[f64], labels: Vec<&str>) -> Self {
        let codes: Vec<_> =
            codes.iter().map(number).chain(labels.into_iter().map(Value::from)).collect();
        if codes.is_empty() {
            return self;
        }
        let codes = Value::from(codes);
        self.doubting(format!("{codes} is taken as missing.")).with("missing", codes)
    }

    pub fn leave_out(self, reason: impl Into<String>) -> Self {
        Self { left_out: Some(reason.into()), ..self }
    }

    pub fn table(&self) -> &'static str {
        match self.role {
            Role::Network(_) => "network",
            Role::Behavior { .. } | Role::Continuous => "behavior",
            Role::Covariate(_) => "covariate",
            Role::Dyadic { .. } => "dyadic",
        }
    }
}

/// A number as people type it, with no `.0`.
fn number(&value: &f64) -> Value {
    if value.fract() == 0.0 { Value::from(value as i64) } else { value.into() }
}

pub(super) fn numbers(values: &[f64]) -> Value {
    Value::Array(values.iter().map(number).collect())
}

impl Draft {
    /// Adds a variable under a name that is free.
    pub fn add(&mut self, mut variable: Variable) {
        let taken: HashSet<_> = self.variables.iter().map(|v| v.name.to_lowercase()).collect();
        let stem = match variable.name.starts_with(char::is_alphabetic) {
            true => variable.name.clone(),
            false => format!("{}{}", variable.table(), variable.name),
        };
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|k| format!("{stem}_{k}")));
        variable.name = names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or(stem);
        self.variables.push(variable);
    }

    /// Puts the dependent variables first, and what is left out last.
    pub fn sort(&mut self) {
        self.variables.sort_by_key(|variable| {
            let is_network = matches!(variable.role, Role::Network(_));
            let is_behavior = matches!(variable.role, Role::Behavior { .. } | Role::Continuous);
            (variable.left_out.is_some(), !is_network, !is_behavior)
        });
    }

    pub fn used(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| variable.left_out.is_none())
    }

    /// Every doubt about what is used.
    pub fn all_doubts(&self) -> Vec<String> {
        let named = |v: &Variable| -> Vec<_> {
            v.doubts.iter().map(|doubt| format!("{}: {doubt}", v.name)).collect()
        };
        self.doubts.iter().cloned().chain(self.used().flat_map(named)).collect()
    }

    pub fn text(&self) -> String {
        let mut top = comment(PREAMBLE) + "\n" + &checks(&self.doubts);
        top.extend(self.actors.iter().map(|path| setting("actors", &path.as_str().into())));
        top.extend(self.store.iter().map(|path| setting("store", &path.as_str().into())));
        let mut parts = vec![top.trim_end().to_owned() + "\n"];
        parts.extend(self.variables.iter().map(|variable| self.table(variable)));
        if !self.unused.is_empty() {
            let lines = self.unused.iter().map(|what| comment(&format!("- {what}")));
            parts.push(comment("Not used:") + &lines.collect::<String>());
        }
        parts.join("\n")
    }

    fn table(&self, variable: &Variable) -> String {
        let mut text = header(variable.table(), &variable.name) + &checks(&variable.doubts);
        text.extend(variable.keys.iter().map(|(key, value)| setting(key, value)));
        let (effects, advice) = self.effects(variable);
        if !effects.is_empty() {
            text += &(setting("effects", &effects.into()) + &comment(&advice));
        }
        let Some(reason) = &variable.left_out else { return text };
        let lines = text.lines().map(|line| format!("# {}\n", printable(line)));
        comment(&format!("Left out: {reason}")) + &lines.collect::<String>()
    }

    /// The effects to start with, and a sentence on those to try next.
    fn effects(&self, variable: &Variable) -> (Vec<String>, String) {
        let first = &self.variables[0];
        let is_one_mode = first.role != Role::Network(Kind::TwoMode);
        let (effects, next): (&[&str], String) = match variable.role {
            Role::Network(Kind::Directed) => (
                &["density", "recip", "gwespFF"],
                r#""inPop", "outAct", "outPop", "gwespFF * recip", "egoX(NAME)", "altX(NAME)""#
                    .into(),
            ),
            Role::Network(Kind::Undirected) => {
                (&["density", "gwesp"], r#""degPlus", "egoPlusAltX(NAME)""#.into())
            }
            Role::Network(_) => {
                (&["density", "inPop"], r#""cycle4", "outAct", "egoX(NAME)""#.into())
            }
            Role::Behavior { is_binary } => (
                if is_binary { &["linear"] } else { &["linear", "quad"] },
                format!(r#""effFrom(NAME)", "outdeg({})""#, first.name),
            ),
            Role::Continuous => {
                let effects = vec![format!("feedback({})", variable.name), "intercept".into()];
                return (
                    effects,
                    r#"Next, a few at a time: "avAlt(NETWORK)", "effFrom(NAME)"."#.into(),
                );
            }
            _ => (&[], String::new()),
        };
        let intercept = usize::from(variable.is_one_way);
        let mut effects: Vec<_> =
            effects.iter().skip(intercept).map(|&effect| effect.to_owned()).collect();
        let mut advice = format!("Next, a few at a time: {next}.");
        let behavior = self.used().find(|v| matches!(v.role, Role::Behavior { .. }));
        if variable.name == first.name {
            effects.extend(self.covariate_effects(is_one_mode));
            effects.extend(behavior.filter(|_| is_one_mode).map(|z| format!("simX({})", z.name)));
        } else if is_one_mode && behavior.is_some_and(|z| z.name == variable.name) {
            effects.push(format!("avSim({})", first.name));
            advice = format!("avSim is influence, and the network's simX is selection. {advice}");
        } else if is_one_mode && matches!(variable.role, Role::Behavior { .. }) {
            let (z, x) = (&variable.name, &first.name);
            advice =
                format!(r#"For influence add "avSim({x})", with "simX({z})" in {x}. {advice}"#);
        }
        (effects, advice)
    }

    fn covariate_effects(&self, is_one_mode: bool) -> impl Iterator<Item = String> {
        let effect = move |v: &Variable| match v.role {
            Role::Covariate(Some(effect)) if is_one_mode => Some(format!("{effect}({})", v.name)),
            Role::Dyadic { is_of_actors: true } if is_one_mode => Some(format!("X({})", v.name)),
            _ => None,
        };
        self.used().filter_map(effect).take(MOST_COVARIATE_EFFECTS)
    }
}

pub(super) fn header(kind: &str, name: &str) -> String {
    match name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        true => format!("[{kind}.{name}]\n"),
        false => format!("[{kind}.{}]\n", Value::from(name)),
    }
}

pub(super) fn setting(key: &str, value: &Value) -> String {
    let line = format!("{key} = {value}\n");
    match value.as_array().filter(|_| line.len() > WIDTH) {
        Some(items) => {
            let items: String = items.iter().map(|item| format!("  {item},\n")).collect();
            format!("{key} = [\n{items}]\n")
        }
        None => line,
    }
}

pub(super) fn checks(doubts: &[String]) -> String {
    doubts.iter().map(|doubt| comment(&format!("CHECK: {doubt}"))).collect()
}

pub(super) fn comment(text: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent("# ").subsequent_indent("# ");
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text).replace('\n', " "), options) + "\n"
}
