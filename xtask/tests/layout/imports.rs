//! Reads which of a crate's top-level modules import which, leaving out test code.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprLit, Item, Lit, Meta, Token, UseTree};

/// Stands for the items that `lib.rs` or `main.rs` itself defines.
pub const ROOT: &str = "crate";

/// For each top-level module, the modules that it imports, each with a file that does so.
pub type Imports = BTreeMap<String, BTreeMap<String, PathBuf>>;

/// The segments of a path such as `crate::data::Period`.
type Segments = Vec<String>;

/// The imports of the crate whose root is the file `root`.
pub fn read(root: &Path) -> Result<Imports> {
    let mut modules = Modules::default();
    modules.add(Vec::new(), root, &root.with_file_name(""), &parse(root)?)?;
    let mut imports = Imports::new();
    for (location, module) in &modules.0 {
        let from = location.first().map_or(ROOT, String::as_str);
        let mut paths: Vec<&Segments> = module.paths.iter().collect();
        // The root's `use` lines only give names. They count where a name is used.
        if !location.is_empty() {
            paths.extend(module.uses.iter().map(|(_, path)| path));
            paths.extend(&module.globs);
        }
        for path in paths {
            if let Some(to) = modules.resolve(location, module, path).filter(|to| to != from) {
                let targets = imports.entry(from.to_owned()).or_default();
                targets.entry(to).or_insert_with(|| module.file.clone());
            }
        }
    }
    Ok(imports)
}

fn parse(file: &Path) -> Result<Vec<Item>> {
    let name = || file.display().to_string();
    let source =
        syn::parse_file(&fs::read_to_string(file).with_context(name)?).with_context(name)?;
    Ok(if only_in_tests(&source.attrs) { Vec::new() } else { source.items })
}

/// A crate's modules, with their paths from the root. A module can have a file for each feature.
#[derive(Default)]
struct Modules(Vec<(Segments, Module)>);

impl Modules {
    /// Adds a module and its submodules, whose files are in `folder`.
    fn add(
        &mut self,
        location: Segments,
        file: &Path,
        folder: &Path,
        items: &[Item],
    ) -> Result<()> {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        for item in items {
            match item {
                Item::Mod(child) if only_in_tests(&child.attrs) => {}
                Item::Mod(child) => {
                    let name = child.ident.to_string();
                    let folder = folder.join(&name);
                    let location = [location.as_slice(), &[name]].concat();
                    if let Some((_, items)) = &child.content {
                        self.add(location, file, &folder, items)?;
                    } else {
                        let mut files = named_files(&child.attrs, file);
                        if files.is_empty() {
                            let flat = folder.with_extension("rs");
                            files.push(if flat.exists() { flat } else { folder.join("mod.rs") });
                        }
                        for file in files {
                            self.add(location.clone(), &file, &folder, &parse(&file)?)?;
                        }
                    }
                }
                _ => module.visit_item(item),
            }
        }
        self.0.push((location, module));
        Ok(())
    }

    fn get(&self, location: &[String]) -> Option<&Module> {
        self.0.iter().find_map(|(own, module)| (own == location).then_some(module))
    }

    /// The top-level module that `path` leads to from `location`, if it passes through the root.
    fn resolve(&self, location: &[String], module: &Module, path: &[String]) -> Option<String> {
        let imports_root = || module.globs.iter().any(|glob| absolute(location, glob).is_empty());
        match absolute(location, path).as_slice() {
            _ if !location.is_empty() && !is_anchored(path) => {
                imports_root().then(|| self.owner(&path[0]))?
            }
            [name, ..] => self.owner(name),
            [] => None,
        }
    }

    /// The top-level module that defines what the root calls `name`.
    fn owner(&self, name: &str) -> Option<String> {
        let top_level = |path: &[String]| {
            let first = absolute(&[], path).into_iter().next()?;
            self.get(std::slice::from_ref(&first)).is_some().then_some(first)
        };
        let root = self.get(&[])?;
        if root.defined.iter().any(|defined| defined == name) {
            return Some(ROOT.to_owned());
        }
        let named = root.uses.iter().filter(|(alias, _)| alias == name).map(|(_, path)| path);
        let globs = root
            .globs
            .iter()
            .filter(|glob| self.get(&absolute(&[], glob)).is_some_and(|module| module.has(name)));
        top_level(&[name.to_owned()])
            .or_else(|| named.chain(globs).find_map(|path| top_level(path)))
    }
}

/// The files that `path = ".."` gives a module declared in `parent`, with or without `cfg_attr`.
fn named_files(attrs: &[Attribute], parent: &Path) -> Vec<PathBuf> {
    let last_setting = |attr: &Attribute| {
        if !attr.path().is_ident("cfg_attr") {
            return Some(attr.meta.clone());
        }
        attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            .ok()?
            .into_iter()
            .last()
    };
    let settings =
        attrs.iter().filter_map(last_setting).filter(|meta| meta.path().is_ident("path"));
    settings
        .filter_map(|meta| match &meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(name), .. }) => {
                Some(parent.with_file_name(name.value()))
            }
            _ => None,
        })
        .collect()
}

fn is_anchored(path: &[String]) -> bool {
    path.first().is_some_and(|first| ["crate", "super", "self"].contains(&first.as_str()))
}

/// The path from the root to what the module at `location` calls `path`.
fn absolute(location: &[String], path: &[String]) -> Segments {
    let mut result = location.to_vec();
    for segment in path {
        match segment.as_str() {
            "crate" => result.clear(),
            "super" => drop(result.pop()),
            "self" => {}
            _ => result.push(segment.clone()),
        }
    }
    result
}

/// The names and paths in one module, without its submodules.
#[derive(Default)]
struct Module {
    file: PathBuf,
    defined: Vec<String>,
    /// The name that each `use` gives, and its path.
    uses: Vec<(String, Segments)>,
    globs: Vec<Segments>,
    /// Paths in code, macro calls and attributes.
    paths: Vec<Segments>,
}

impl Module {
    fn has(&self, name: &str) -> bool {
        self.defined.iter().chain(self.uses.iter().map(|(alias, _)| alias)).any(|own| own == name)
    }

    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |ident: &syn::Ident| [prefix, &[ident.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_use(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.uses.push((name.ident.to_string(), with(&name.ident))),
            UseTree::Rename(name) => self.uses.push((name.rename.to_string(), with(&name.ident))),
            UseTree::Glob(_) => self.globs.push(prefix.to_vec()),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_use(prefix, tree)),
        }
    }

    /// Finds the paths of two or more segments in tokens that syn does not parse.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Segments::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 {
                self.add_long_path(std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(ident) => path.push(ident.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.add_long_path(path);
    }

    fn add_long_path(&mut self, path: Segments) {
        if path.len() > 1 {
            self.paths.push(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let (attrs, ident) = match item {
            Item::Const(item) => (&item.attrs, Some(&item.ident)),
            Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
            Item::Impl(item) => (&item.attrs, None),
            Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
            Item::Static(item) => (&item.attrs, Some(&item.ident)),
            Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            Item::Type(item) => (&item.attrs, Some(&item.ident)),
            Item::Use(item) => (&item.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if !only_in_tests(attrs) {
            self.defined.extend(ident.map(ToString::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !only_in_tests(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.add_tokens(list.tokens.clone());
        // serde takes its paths as strings.
        if list.path.is_ident("serde") {
            for token in list.tokens.clone() {
                let text = token.to_string();
                self.add_long_path(text.trim_matches('"').split("::").map(str::to_owned).collect());
            }
        }
    }

    /// `pub(in crate::data)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Whether the attributes have `cfg(test)` or `cfg(all(test, ..))`.
fn only_in_tests(attrs: &[Attribute]) -> bool {
    let conditions = attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
    conditions.filter_map(|attr| attr.meta.require_list().ok()).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        condition == "test" || condition.starts_with("all(test,")
    })
}
