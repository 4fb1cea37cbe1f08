//! Objects of R's packages network and igraph.

use indexmap::IndexMap;

use super::damaged;
use super::object::{Object, Vector};
use crate::cell::number;
use crate::column::{Column, Value};
use crate::error::Cause;
use crate::sheet::Sheet;
use crate::sheet::graph::{Graph, counted};
use crate::{limits, size};

pub(super) fn need<T>(part: Option<T>) -> Result<T, Cause> {
    part.ok_or_else(|| damaged("a graph or sparse matrix is not laid out as usual"))
}

/// The place of a node that R counts from `first`, or one that no graph has.
pub(super) fn place(node: f64, first: f64) -> usize {
    if node >= first { (node - first) as usize } else { usize::MAX }
}

/// The attributes of a network's vertices or edges, each of which has a list of its own.
struct Records(IndexMap<String, Column>);

impl Records {
    fn new<'a>(lists: impl Iterator<Item = &'a Object>) -> Result<Self, Cause> {
        let mut columns = IndexMap::new();
        for (name, value) in lists.flat_map(Object::named_items).filter(|(name, _)| name != "na") {
            columns.entry(name.clone()).or_insert_with(|| value.column(name));
            size::check(columns.len(), limits::PARTS, "attributes")?;
        }
        Ok(Self(columns))
    }

    fn columns(&self) -> Vec<Column> {
        self.0.values().cloned().collect()
    }

    fn values<'a>(&self, list: &'a Object) -> Vec<Value<'a>> {
        let value = |name: &String| list.item(name).map_or(Value::Absent, |own| own.values(1)(0));
        self.0.keys().map(value).collect()
    }
}

/// A network has its settings in `gal`, its vertices in `val` and its edges in `mel`.
pub(super) fn network(network: &Object) -> Result<Sheet, Cause> {
    if network.is("networkDynamic") {
        return Err(damaged(
            "a networkDynamic has times; save a list of networks, one for each wave",
        ));
    }
    let setting = |name| network.item("gal")?.item(name)?.number().filter(|&value| value > 0.0);
    need(setting("hyper").is_none().then_some(()))?;
    let vertices = need(network.item("val"))?.items();
    let of_vertices = Records::new(vertices.iter().map(|vertex| &**vertex))?;
    let (mut ids, mut nodes) = (counted(vertices.len())?, Sheet::frame(&of_vertices.columns())?);
    for (id, vertex) in ids.iter_mut().zip(vertices) {
        let name = vertex.item("vertex.names").and_then(Object::cells);
        name.into_iter().flatten().take(1).for_each(|name| *id = name);
        nodes.add_row(of_vertices.values(vertex))?;
    }
    // A deleted edge leaves a NULL.
    let edges = need(network.item("mel"))?.items().iter().filter(|edge| !edge.items().is_empty());
    let mut of_edges = Records::new(edges.clone().filter_map(|edge| edge.item("atl")))?;
    let is_missing = |edge: &Object| edge.item("atl")?.item("na")?.number().filter(|&na| na == 1.0);
    // A missing edge needs a value to be missing.
    let is_binary =
        !of_edges.0.contains_key("weight") && edges.clone().any(|e| is_missing(e).is_some());
    if is_binary {
        of_edges.0.insert("weight".into(), Column::new("weight"));
    }
    let first_mode = setting("bipartite");
    let is_second = |vertex: usize| first_mode.is_some_and(|first| vertex as f64 >= first);
    let mut graph = Graph::new(ids, is_second, Some(nodes), &of_edges.columns())?;
    for edge in edges {
        let end =
            |name| need(edge.item(name).and_then(Object::number)).map(|node| place(node, 1.0));
        let mut values = of_edges.values(need(edge.item("atl"))?);
        values
            .last_mut()
            .filter(|_| is_binary)
            .into_iter()
            .for_each(|own| *own = Value::Number(1.0));
        if is_missing(edge).is_some() {
            let numbers = values.iter_mut().filter(|value| !matches!(value, Value::Text(_)));
            numbers.for_each(|value| *value = Value::Number(f64::NAN));
        }
        graph.add_edge([end("outl")?, end("inl")?], &values, setting("directed").is_some())?;
    }
    Ok(graph.into())
}

/// An igraph graph is a list: its vertex count, whether it is directed, and its edges' ends from 0.
pub(super) fn igraph_edges(graph: &Object) -> Option<Vec<[usize; 2]>> {
    let [_, _, from, to, ..] = graph.items() else { return None };
    let ends = from.numbers()?.iter().zip(to.numbers()?);
    Some(ends.map(|(&from, &to)| [from, to].map(|node| place(node, 0.0))).collect())
}

/// Its ninth item has the attributes: those of the vertices third, and of the edges fourth.
pub(super) fn igraph_attributes(graph: &Object, of_edges: bool) -> Option<&Object> {
    graph.items().get(8)?.items().get(2 + usize::from(of_edges)).map(|list| &**list)
}

pub(super) fn igraph(object: &Object) -> Result<Sheet, Cause> {
    let edges = need(igraph_edges(object))?;
    let [count, directed] = [0, 1].map(|k| need(object.items()[k].number()));
    let (count, directed) = (count? as usize, directed? == 1.0);
    let attributes = |of_edges, length| -> (Vec<Column>, Vec<Vector>) {
        let all = igraph_attributes(object, of_edges).into_iter().flat_map(Object::named_items);
        all.map(|(name, own)| (own.column(name), own.values(length))).unzip()
    };
    let cells = |name| igraph_attributes(object, false)?.item(name)?.cells();
    let ids = cells("name").map_or_else(|| counted(count), Ok)?;
    let (columns, vectors) = attributes(false, ids.len());
    let mut nodes = Sheet::frame(&columns)?;
    (0..ids.len()).try_for_each(|k| nodes.add_row(vectors.iter().map(|value| value(k))))?;

    let modes: Vec<_> = cells("type").unwrap_or_default().iter().map(|own| number(own)).collect();
    let are_modes = modes.iter().all(|mode| matches!(mode, Some(0.0 | 1.0)));
    let is_second = |vertex: usize| are_modes && modes.get(vertex) == Some(&Some(1.0));
    let (columns, vectors) = attributes(true, edges.len());
    let mut graph = Graph::new(ids, is_second, Some(nodes), &columns)?;
    for (k, ends) in edges.into_iter().enumerate() {
        graph.add_edge(
            ends,
            &vectors.iter().map(|value| value(k)).collect::<Vec<_>>(),
            directed,
        )?;
    }
    Ok(graph.into())
}
