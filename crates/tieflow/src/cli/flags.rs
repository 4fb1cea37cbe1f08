//! A command's settings as flags.

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde_json::{Map, Value};

use super::spelling::as_flag;
use crate::commands::{Keyword, Kind, Settings};
use crate::graph::Setting;

/// Settings, with a flag for each of their keywords.
pub struct Flags<S>(pub S);

fn flag(name: &str) -> String {
    as_flag(&Setting { name: name.to_owned().into(), value: None })
}

fn argument(Keyword { name, help, kind, placeholder, default }: Keyword) -> Arg {
    let argument = Arg::new(&name).long(name.replace('_', "-")).help(help);
    let usual = match &kind {
        Kind::Switch => return argument.action(ArgAction::SetTrue),
        Kind::Boolean => "0|1".into(),
        Kind::Count => "N".into(),
        Kind::Number | Kind::Quantity => "X".into(),
        Kind::Time => "T".into(),
        Kind::Word(words) => words.join("|"),
        Kind::Text | Kind::Texts => "TEXT".into(),
    };
    let argument = argument.value_name(placeholder.unwrap_or(usual)).allow_negative_numbers(true);
    match kind {
        Kind::Texts => argument.action(ArgAction::Append),
        // The words are offered to a shell's completion, and the library judges what is given.
        Kind::Word(words) => argument.value_parser(Offered(words)).hide_possible_values(true),
        _ => argument,
    }
    .default_values(default)
}

#[derive(Clone)]
struct Offered(Vec<String>);

impl TypedValueParser for Offered {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(Into::into)))
    }
}

impl<S: Settings> Args for Flags<S> {
    fn augment_args(command: Command) -> Command {
        command.args(S::keywords().into_iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Settings> FromArgMatches for Flags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let value = |Keyword { name, kind, .. }| {
            let value: Value = match kind {
                Kind::Switch => matches.get_flag(&name).into(),
                Kind::Texts => matches.get_many::<String>(&name)?.cloned().collect(),
                _ => matches.get_one::<String>(&name)?.clone().into(),
            };
            Some((name, value))
        };
        let values: Map<_, _> = S::keywords().into_iter().filter_map(value).collect();
        S::from_values(&values)
            .map(Self)
            .map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Spells as flags the settings that the help of a command, or of one below it, has in backticks.
pub fn with_flags_in_help(command: Command) -> Command {
    let longs = command.get_arguments().filter_map(Arg::get_long).chain(["out"]);
    let names: Vec<_> = longs.map(|long| long.replace('-', "_")).collect();
    let respell = |argument: Arg| {
        let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let spelt = |help: String, name: &String| help.replace(&format!("`{name}`"), &flag(name));
        argument.help(names.iter().fold(help, spelt))
    };
    command.mut_args(respell).mut_subcommands(with_flags_in_help)
}
