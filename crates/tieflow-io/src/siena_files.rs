//! Choosing among the objects of RSiena that files hold.

use std::path::{Path, PathBuf};

use crate::error::{Cause, Error};
use crate::formats::{self, SienaData, SienaStudy};
use crate::source::{address, content, list, split};

/// The data object of RSiena at a path; or else, if the path is a file of R, RSiena's variables in it.
pub fn read_siena_data(path: &Path) -> Result<Option<SienaData>, Error> {
    let (file, wanted) = split(path);
    let found = formats::siena_objects(content(path)?, wanted);
    let found = found.map_err(|cause| Error::new(path, None, cause))?;
    let is_wanted = |(name, _): &(String, _)| wanted.is_none_or(|wanted| is_under(name, wanted));
    let data = found.data.into_iter().filter(is_wanted).map(|(name, own)| (file, name, own));
    Ok(only(data.collect(), "data objects", |_, _| false)?.map(|(_, data)| data))
}

/// The study that some files hold, if they have an effects object, and the path of its data.
///
/// An object that a path names after `#` comes before others of its kind, of which there must
/// otherwise be one. A path that names only a data object gives no effects.
pub fn read_siena_study(paths: &[PathBuf]) -> Result<Option<(PathBuf, SienaStudy)>, Error> {
    let paths: Vec<_> = paths.iter().map(|path| split(path)).collect();
    let (mut data, mut effects, mut rules, mut estimators) = Default::default();
    let mut files: Vec<&Path> = Vec::new();
    for &(file, _) in &paths {
        if !files.contains(&file) {
            files.push(file);
            let found = formats::siena_objects(content(file)?, None);
            let found = found.map_err(|cause| Error::new(file, None, cause))?;
            add(&mut data, file, found.data);
            add(&mut effects, file, found.effects);
            add(&mut rules, file, found.rules);
            add(&mut estimators, file, found.estimators);
        }
    }
    let is_offered = |own: &Candidate<_>| is_named(own, &paths) || paths.contains(&(own.0, None));
    effects.retain(is_offered);
    let Some((path, effects)) = only(named(effects, &paths), "effects objects", PartialEq::eq)?
    else {
        return Ok(None);
    };
    let no_data = Cause::SienaVariable { name: "effects".into(), why: "no data object is with it" };
    let (path, data) = only(named(data, &paths), "data objects", |_, _| false)?
        .ok_or_else(|| Error::new(&path, None, no_data))?;
    let rules = only(named(rules, &paths), "algorithms", PartialEq::eq)?;
    let estimator = only(named(estimators, &paths), "algorithms", PartialEq::eq)?;
    let (rules, estimator) = (rules.unzip().1.unwrap_or_default(), estimator.unzip().1);
    Ok(Some((path, SienaStudy { data, effects, rules, estimator: estimator.unwrap_or_default() })))
}

/// An object with its file and its name.
type Candidate<'a, T> = (&'a Path, String, Result<T, Cause>);
/// A file, and the name after its `#`.
type Wanted<'a> = (&'a Path, Option<&'a str>);

fn add<'a, T>(
    all: &mut Vec<Candidate<'a, T>>,
    file: &'a Path,
    own: Vec<(String, Result<T, Cause>)>,
) {
    all.extend(own.into_iter().map(|(name, object)| (file, name, object)));
}

/// Whether an object has a name, in any letter case, or is in a list that has it.
fn is_under(name: &str, wanted: &str) -> bool {
    (name.to_lowercase() + "#").starts_with(&(wanted.trim().to_lowercase() + "#"))
}

fn is_named<T>((file, name, _): &Candidate<T>, paths: &[Wanted]) -> bool {
    paths.iter().any(|(own, wanted)| own == file && wanted.is_some_and(|own| is_under(name, own)))
}

/// Those that the paths name, or else all.
fn named<'a, T>(mut all: Vec<Candidate<'a, T>>, paths: &[Wanted]) -> Vec<Candidate<'a, T>> {
    if all.iter().any(|own| is_named(own, paths)) {
        all.retain(|own| is_named(own, paths));
    }
    all
}

/// The one object among these, with its path. Those that are `alike` count as one.
fn only<T>(
    mut all: Vec<Candidate<T>>,
    kind: &str,
    alike: fn(&T, &T) -> bool,
) -> Result<Option<(PathBuf, T)>, Error> {
    all.dedup_by(|a, b| matches!((&a.2, &b.2), (Ok(a), Ok(b)) if alike(a, b)));
    let short = |(file, name, _): &Candidate<T>| {
        address(file.file_name().unwrap_or_default().as_ref(), name)
    };
    if let [first, _, ..] = &all[..] {
        let is_one_file = all.iter().all(|own| own.0 == first.0);
        let shown = |own: &Candidate<T>| match is_one_file {
            true => own.1.clone(),
            false => short(own).display().to_string(),
        };
        let names: Vec<_> = all.iter().map(shown).collect();
        let names = format!("RSiena's {kind} {}", list(names.iter()));
        return Err(Error::new(
            first.0,
            None,
            Cause::SeveralParts { names, example: short(first) },
        ));
    }
    let Some((file, name, object)) = all.pop() else { return Ok(None) };
    let path = address(file, &name);
    object.map_err(|cause| Error::new(&path, None, cause)).map(|object| Some((path, object)))
}
