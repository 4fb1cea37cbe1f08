//! R's function and help page for each command, from the library's settings and schemas.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use tieflow::commands::{DEFINITIONS, Definition, Keyword, Kind};

use crate::generated::{Files, Schemas};
use crate::paths::workspace;

const WRITTEN: &str =
    "Written by `cargo xtask r-functions` from commands.toml and the Rust library.";

/// The content of `commands.toml`.
#[derive(Deserialize)]
struct Declared {
    /// That of the arguments which several commands have.
    help: HashMap<String, String>,
    command: HashMap<String, Command>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Command {
    title: String,
    about: String,
    inputs: Vec<Input>,
    #[serde(default)]
    defaults: HashMap<String, String>,
    example: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    name: String,
    kind: String,
    #[serde(default)]
    optional: bool,
    help: Option<String>,
}

struct Argument {
    name: String,
    /// As R code.
    default: Option<String>,
    help: String,
}

pub fn files() -> Result<Files> {
    let text = std::fs::read_to_string(workspace("crates/tieflow-r/commands.toml"))?;
    let (declared, package) = (toml::from_str(&text)?, workspace("crates/tieflow-r/package"));
    let (mut code, mut files) = (format!("# {WRITTEN}\n"), Files::new());
    for definition in DEFINITIONS {
        let function = Function::new(definition, &declared)?;
        code += &function.code();
        files.push((package.join(format!("man/{}.Rd", function.name)), function.help()));
    }
    files.push((package.join("R/commands.R"), code));
    Ok(files)
}

struct Function<'a> {
    name: String,
    definition: &'a Definition,
    command: &'a Command,
    arguments: Vec<Argument>,
}

impl<'a> Function<'a> {
    fn new(definition: &'a Definition, declared: &'a Declared) -> Result<Self> {
        let command = declared.command.get(definition.name);
        let command =
            command.with_context(|| format!("commands.toml lacks `{}`", definition.name))?;
        let shared = |name: &str| declared.help.get(name).cloned();
        let input = |name: &str, optional: bool, help: Option<String>| {
            let help = help.or(shared(name)).with_context(|| format!("`{name}` has no help"))?;
            anyhow::Ok(Argument {
                name: name.into(),
                default: optional.then(|| "NULL".into()),
                help,
            })
        };
        let inputs =
            command.inputs.iter().map(|own| input(&own.name, own.optional, own.help.clone()));
        let settings = definition.keywords().into_iter().map(|keyword| {
            let default = command.defaults.get(&keyword.name).cloned().or(Some(default(&keyword)));
            let help = shared(&keyword.name).unwrap_or_else(|| help(&keyword));
            Ok(Argument { name: keyword.name, default, help })
        });
        let arguments = inputs.chain(settings).chain([input("out", true, None)]);
        let name = definition.name.replace(' ', "_");
        Ok(Self { name, definition, command, arguments: arguments.collect::<Result<_>>()? })
    }

    fn formals(&self) -> String {
        let formal = |Argument { name, default, .. }: &Argument| match default {
            Some(default) => format!("{name} = {default}"),
            None => name.clone(),
        };
        listed(self.arguments.iter().map(formal), "  ")
    }

    fn code(&self) -> String {
        let inputs = self.command.inputs.iter().map(|Input { name, kind, .. }| {
            let unit = if matches!(&kind[..], "events" | "edges") { ", time_unit" } else { "" };
            format!("{name} = as_{kind}({name}, {name:?}{unit})")
        });
        let settings = self.definition.keywords().into_iter().map(|own| match &own.name[..] {
            "seed" => "seed = seed_or_drawn(seed)".into(),
            name => format!("{name} = {name}"),
        });
        let (inputs, settings) = (listed(inputs, "    "), listed(settings, "    "));
        let (name, formals, command) = (&self.name, self.formals(), self.definition.name);
        format!(
            "\n{name} <- function({formals}) {{\n  inputs <- list({inputs}  )\n  \
             settings <- list({settings}  )\n  run_command({command:?}, inputs, settings, out)\n}}\n"
        )
    }

    fn help(&self) -> String {
        let (name, Command { title, about, example, .. }) = (&self.name, self.command);
        let (about, usage) = (prose(about), escape(&self.formals()));
        let arguments: String =
            self.arguments.iter().map(|own| item(&own.name, &own.help)).collect();
        let schemas = Schemas::new(std::slice::from_ref(self.definition));
        let fields = schemas.fields(&schemas.results[0]).into_keys();
        let fields = prose(&fields.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", "));
        let start =
            if example.contains("folder") { "folder <- write_example(tempfile())\n" } else { "" };
        let example = example.trim().replace('%', r"\%");
        format!(
            r"% {WRITTEN}
\name{{{name}}}
\alias{{{name}}}
\title{{{title}}}
\description{{
{about}
}}
\usage{{
{name}({usage})
}}
\arguments{{
{arguments}}}
\value{{
A list of the classes \code{{tieflow_{name}}} and \code{{\link[=tieflow-result]{{tieflow_result}}}}.
Its fields are those of the command's JSON: {fields}.
}}
\seealso{{\link{{tieflow-package}} for errors, notes and interrupts.}}
\examples{{
{start}{example}
}}
"
        )
    }
}

/// Items between brackets, on lines of their own.
fn listed(items: impl Iterator<Item = String>, indent: &str) -> String {
    // An item stays on one line.
    let items: Vec<_> = items.map(|item| item.replace(' ', "\u{a0}")).collect();
    let options = textwrap::Options::new(88).initial_indent(indent).subsequent_indent(indent);
    format!("\n{}\n", textwrap::fill(&items.join(", "), options).replace('\u{a0}', " "))
}

fn default(Keyword { name, kind, default, .. }: &Keyword) -> String {
    match (kind, default) {
        (Kind::Switch, _) => "FALSE".into(),
        (Kind::Boolean, _) => "TRUE".into(),
        (Kind::Count | Kind::Number, Some(number)) if name != "seed" => number.clone(),
        (Kind::Word(_) | Kind::Text, Some(text)) => format!("{text:?}"),
        _ => "NULL".into(),
    }
}

fn help(Keyword { help, kind, .. }: &Keyword) -> String {
    let more = match kind {
        Kind::Word(words) => {
            let words: Vec<_> = words.iter().map(|word| format!("`{word:?}`")).collect();
            format!(" One of {}.", words.join(", "))
        }
        Kind::Time => " A number, a `Date`, a `POSIXct` or a date as text.".into(),
        _ => String::new(),
    };
    format!("{}.{more}", help.trim_end_matches('.'))
}

fn item(name: &str, help: &str) -> String {
    format!("  \\item{{{name}}}{{{}}}\n", prose(help))
}

fn escape(text: &str) -> String {
    ["\\", "%", "{", "}"]
        .iter()
        .fold(text.into(), |text, sign| text.replace(sign, &format!("\\{sign}")))
}

/// Text in which backticks mark code, as Rd. Functions and topics become links.
fn prose(text: &str) -> String {
    let part = |(place, part): (usize, &str)| match part.strip_suffix("()") {
        _ if place % 2 == 0 => part.into(),
        Some(function) => format!(r"\code{{\link{{{function}}}}}"),
        None if part.starts_with("tieflow-") => format!(r"\link{{{part}}}"),
        None => format!(r"\verb{{{part}}}"),
    };
    escape(&text.replace('\n', " ")).split('`').enumerate().map(part).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_functions_and_their_help_are_those_of_the_library() {
        crate::generated::assert_current(super::files().unwrap(), "r-functions");
    }
}
