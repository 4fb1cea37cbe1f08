//! GraphML, as NetworkX, igraph and Gephi write it.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use quick_xml::events::{BytesStart, Event};

use super::{Fault, Part, unreadable, xml_attribute};
use crate::cell::{clean, number};
use crate::column::{Column, Value};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::sheet::graph::{Graph, check_node_count};
use crate::{limits, size};

fn damaged(why: impl ToString) -> Cause {
    unreadable("GraphML file", why)
}

pub(super) fn recognises(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(4096)];
    start.trim_start().starts_with('<') && start.contains("<graphml")
}

/// The place of the key that stands for the `id` of edges.
const EDGE_ID: usize = 0;

/// The declaration of an attribute.
struct Key {
    name: String,
    /// What has it: `node`, `edge` or `all`.
    owner: String,
    is_boolean: bool,
    default: Option<String>,
}

/// A node or an edge.
struct Element {
    line: usize,
    /// A node's id, or an edge's source and target.
    ids: [String; 2],
    directed: bool,
    /// Each value with the place of its key.
    data: Vec<(usize, String)>,
}

#[derive(Default)]
struct Network {
    name: String,
    directed: bool,
    nodes: Vec<Element>,
    edges: Vec<Element>,
}

#[derive(Default)]
struct Document {
    keys: Vec<Key>,
    places: HashMap<String, usize>,
    networks: Vec<Network>,
    /// The names of the elements that are open.
    open: Vec<String>,
    /// The key of the open `data`, and the text so far.
    value: (Option<usize>, String),
}

/// Each graph.
pub(super) fn parts(text: &str) -> Result<Vec<Part>, Fault> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut document, mut line, mut seen) = (Document::default(), 1, 0);
    let (name, owner) = ("key".into(), "edge".into());
    document.keys.push(Key { name, owner, is_boolean: false, default: None });
    loop {
        let event = reader.read_event();
        let position = (reader.buffer_position() as usize).clamp(seen, text.len());
        line += text.as_bytes()[seen..position].iter().filter(|&&byte| byte == b'\n').count();
        seen = position;
        match event.map_err(|error| Fault(line, damaged(error)))? {
            Event::Eof if document.open.is_empty() => break,
            event => document.read(event, line).map_err(|cause| Fault(line, cause))?,
        }
    }
    let keys = Rc::new(document.keys);
    let part = |network: Network| {
        let keys = Rc::clone(&keys);
        Part::new(network.name.clone(), move || network.sheet(&keys))
    };
    Ok(document.networks.into_iter().map(part).collect())
}

impl Document {
    fn read(&mut self, event: Event, line: usize) -> Result<(), Cause> {
        let text = &mut self.value.1;
        match event {
            Event::Start(tag) => {
                let name = tag.local_name().into_inner();
                self.start(name, &tag, line)?;
                self.open.push(name.into());
                return size::check(self.open.len(), 100, "nested elements");
            }
            Event::End(_) => self.end(),
            Event::Text(more) => text.push_str(&more),
            Event::CData(more) => text.push_str(&more),
            Event::GeneralRef(name) => {
                text.push_str(
                    &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?,
                );
            }
            Event::Eof => return Err(damaged("it is cut short")),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, name: &str, tag: &BytesStart, line: usize) -> Result<(), Cause> {
        let optional = |key| xml_attribute(tag, key).map_err(damaged);
        let required =
            |key| optional(key)?.ok_or_else(|| damaged(format!("`{name}` needs `{key}`")));
        let element = |ids, directed| Element { line, ids, directed, data: Vec::new() };
        let parent = self.open.last().map_or("", String::as_str);
        match (parent, name, self.networks.last_mut()) {
            ("graphml", "key", _) => {
                self.places.insert(required("id")?, self.keys.len());
                // The only text in yEd's drawing of a node is its label.
                let drawing = optional("yfiles.type")?.filter(|kind| kind == "nodegraphics");
                self.keys.push(Key {
                    name: optional("attr.name")?
                        .or(drawing.map(|_| "label".into()))
                        .unwrap_or_default(),
                    owner: optional("for")?.unwrap_or("all".into()),
                    is_boolean: optional("attr.type")?.is_some_and(|kind| kind == "boolean"),
                    default: None,
                });
                size::check(self.keys.len(), limits::PARTS, "attributes")?;
            }
            ("graphml", "graph", _) => {
                let name = optional("id")?.unwrap_or((self.networks.len() + 1).to_string());
                let directed = optional("edgedefault")?.is_none_or(|kind| kind != "undirected");
                self.networks.push(Network { name, directed, ..Network::default() });
                size::check(self.networks.len(), limits::PARTS, "graphs")?;
            }
            (_, "graph" | "hyperedge", _) => {
                return Err(damaged("it has graphs within nodes, or edges with many ends"));
            }
            ("graph", "node", Some(network)) => {
                network.nodes.push(element([required("id")?, String::new()], false));
                check_node_count(network.nodes.len())?;
            }
            ("graph", "edge", Some(network)) => {
                let own = optional("directed")?.map(|truth| number(&truth) == Some(1.0));
                let ends = [required("source")?, required("target")?];
                let mut edge = element(ends, own.unwrap_or(network.directed));
                // NetworkX has the key of a multigraph's edge here, which may name a relation.
                edge.data.extend(optional("id")?.map(|id| (EDGE_ID, id)));
                network.edges.push(edge);
            }
            (_, "data" | "default", _) => {
                let key = optional("key")?.map(|key| {
                    let undeclared = || damaged(format!("the key `{key}` is not declared"));
                    self.places.get(&key).copied().ok_or_else(undeclared)
                });
                self.value = (key.transpose()?, String::new());
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self) {
        let name = self.open.pop().unwrap_or_default();
        let parent = self.open.last().map_or("", String::as_str);
        let element = match (parent, name.as_str(), self.networks.last_mut(), self.keys.last_mut())
        {
            ("node", "data", Some(network), _) => network.nodes.last_mut(),
            ("edge", "data", Some(network), _) => network.edges.last_mut(),
            ("key", "default", _, Some(key)) => {
                return key.default = Some(self.value.1.trim().into());
            }
            _ => None,
        };
        if let (Some(element), (Some(key), text)) = (element, &self.value) {
            element.data.push((*key, clean(text).into()));
        }
    }
}

/// The keys of one attribute. NetworkX declares one for each type among its values.
struct Attribute<'a> {
    name: &'a str,
    keys: Vec<usize>,
}

fn attributes<'a>(keys: &'a [Key], owner: &str) -> Vec<Attribute<'a>> {
    let mut found = IndexMap::<&str, Vec<usize>>::new();
    for (k, key) in keys.iter().enumerate().filter(|(_, key)| [owner, "all"].contains(&&*key.owner))
    {
        found.entry(&key.name).or_default().push(k);
    }
    // What has no name says how to draw.
    let named = found.into_iter().filter(|(name, _)| !name.is_empty());
    named.map(|(name, keys)| Attribute { name, keys }).collect()
}

fn columns(attributes: &[Attribute]) -> Vec<Column> {
    attributes.iter().map(|attribute| Column::new(attribute.name)).collect()
}

impl Element {
    fn text<'a>(&'a self, keys: &'a [Key], attribute: &Attribute) -> Option<&'a str> {
        let own =
            self.data.iter().rfind(|(key, _)| attribute.keys.contains(key)).map(|data| &data.1);
        let default = || attribute.keys.iter().find_map(|&key| keys[key].default.as_ref());
        own.or_else(default).map(String::as_str)
    }

    fn values<'a>(&'a self, keys: &'a [Key], attributes: &[Attribute]) -> Vec<Value<'a>> {
        attributes
            .iter()
            .map(|own| self.text(keys, own).map_or(Value::Absent, Value::from))
            .collect()
    }
}

impl Network {
    fn sheet(&self, keys: &[Key]) -> Result<Sheet, Fault> {
        let [of_nodes, of_edges] = ["node", "edge"].map(|owner| attributes(keys, owner));
        size::check_table(self.nodes.len(), of_nodes.len())?;
        size::check_table(self.edges.len(), of_edges.len())?;
        let mut nodes = Sheet::frame(&columns(&of_nodes))?;
        self.nodes.iter().try_for_each(|node| nodes.add_row(node.values(keys, &of_nodes)))?;

        let named = |name: &str| of_nodes.iter().find(|own| own.name.eq_ignore_ascii_case(name));
        let column = |attribute: &Attribute| -> Vec<String> {
            self.nodes.iter().map(|node| node.text(keys, attribute).unwrap_or("").into()).collect()
        };
        // igraph counts the nodes as n0, n1, ..., and has their names as an attribute.
        let own_ids = || self.nodes.iter().map(|node| node.ids[0].clone());
        let are_counted = own_ids().enumerate().all(|(k, id)| id == format!("n{k}"));
        let ids = named("name").filter(|_| are_counted).map_or_else(|| own_ids().collect(), column);
        let igraph_type = named("type").filter(|own| keys[own.keys[0]].is_boolean && are_counted);
        let modes = named("bipartite").or(igraph_type).map(column);
        let is_second =
            |k: usize| modes.as_ref().is_some_and(|modes| number(&modes[k]) == Some(1.0));
        let mut graph = Graph::new(ids, is_second, Some(nodes), &columns(&of_edges))?;

        let places: HashMap<_, _> = own_ids().zip(0..).collect();
        for edge in &self.edges {
            let ends = edge.ids.each_ref().map(|id| places.get(id).copied().unwrap_or(usize::MAX));
            let added = graph.add(edge.line, ends, &edge.values(keys, &of_edges), edge.directed);
            added.map_err(|cause| Fault(edge.line, cause))?;
        }
        Ok(graph.into())
    }
}
