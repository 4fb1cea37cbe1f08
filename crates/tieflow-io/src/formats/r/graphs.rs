//! Objects of R's packages network, igraph and Matrix.

use std::collections::BTreeMap;

use super::damaged;
use super::object::Object;
use crate::cell::number_text;
use crate::error::Cause;
use crate::graph::{Graph, Side, Sides, counted};
use crate::sheet::Sheet;

type Reader = fn(&Object) -> Result<Sheet, Cause>;

pub(super) fn reader(object: &Object) -> Option<Reader> {
    match object {
        _ if object.is("network") => Some(network),
        _ if object.is("igraph") => Some(igraph),
        _ if object.attribute("Dim").is_some() => Some(matrix),
        _ => None,
    }
}

fn need<T>(part: Option<T>) -> Result<T, Cause> {
    part.ok_or_else(|| damaged("a graph or sparse matrix is not laid out as usual"))
}

/// The place of a node that R counts from `first`, or one that no graph has.
fn place(node: f64, first: f64) -> usize {
    if node >= first { (node - first) as usize } else { usize::MAX }
}

/// The name of a number among the attributes of edges, unless they have a `weight`.
fn unread_number(attributes: &Object) -> Option<String> {
    let names = attributes.attribute("names").filter(|_| attributes.item("weight").is_none())?;
    let mut all = names.texts()?.into_iter().zip(attributes.items());
    all.find(|(name, values)| name != "na" && values.numbers().is_some()).map(|(name, _)| name)
}

/// A network has its settings in `gal`, its vertices in `val` and its edges in `mel`.
fn network(network: &Object) -> Result<Sheet, Cause> {
    if network.is("networkDynamic") {
        return Err(damaged(
            "a networkDynamic has times; save a list of networks, one for each wave",
        ));
    }
    let setting = |name| network.item("gal")?.item(name)?.number().filter(|&value| value > 0.0);
    need(setting("hyper").is_none().then_some(()))?;
    let vertices = need(network.item("val"))?.items();
    let mut ids = counted(vertices.len())?;
    for (id, vertex) in ids.iter_mut().zip(vertices) {
        let name = vertex.item("vertex.names").filter(|name| name.length() == Some(1));
        name.and_then(Object::cells).into_iter().for_each(|cell| *id = cell(0));
    }
    let first_mode = setting("bipartite");
    let is_second = |vertex: usize| first_mode.is_some_and(|first| vertex as f64 >= first);
    let mut graph = Graph::new(ids, is_second, Vec::new())?;
    // A deleted edge leaves a NULL.
    for edge in need(network.item("mel"))?.items().iter().filter(|edge| !edge.items().is_empty()) {
        let end =
            |name| need(edge.item(name).and_then(Object::number)).map(|node| place(node, 1.0));
        let own = |name| edge.item("atl")?.item(name)?.number();
        let value = if own("na") == Some(1.0) { f64::NAN } else { own("weight").unwrap_or(1.0) };
        let unread = &mut graph.sheet.known.unread_number;
        *unread = unread.take().or_else(|| unread_number(edge.item("atl")?));
        let ends = [end("outl")?, end("inl")?];
        graph.add(0, ends, &number_text(value), setting("directed").is_some())?;
    }
    Ok(graph.sheet)
}

/// An igraph graph is a list: its vertex count, whether it is directed, and its edges' ends from 0.
pub(super) fn igraph_edges(graph: &Object) -> Option<Vec<[usize; 2]>> {
    let [_, _, from, to, ..] = graph.items() else { return None };
    let ends = from.numbers()?.iter().zip(to.numbers()?);
    Some(ends.map(|(&from, &to)| [from, to].map(|node| place(node, 0.0))).collect())
}

/// Its ninth item has the attributes: those of the vertices third, and of the edges fourth.
pub(super) fn igraph_attribute<'a>(
    graph: &'a Object,
    of_edges: bool,
    name: &str,
) -> Option<&'a Object> {
    graph.items().get(8)?.items().get(2 + usize::from(of_edges))?.item(name)
}

fn igraph(object: &Object) -> Result<Sheet, Cause> {
    let edges = need(igraph_edges(object))?;
    let [count, directed] = [0, 1].map(|k| need(object.items()[k].number()));
    let (count, directed) = (count? as usize, directed? == 1.0);
    let names = igraph_attribute(object, false, "name").and_then(Object::texts);
    let ids = names.map_or_else(|| counted(count), Ok)?;
    let numbers = |of_edges, name| igraph_attribute(object, of_edges, name)?.numbers();
    let modes = numbers(false, "type").filter(|types| types.iter().all(|&t| t == 0.0 || t == 1.0));
    let is_second = |vertex: usize| modes.and_then(|modes| modes.get(vertex)) == Some(&1.0);
    let mut graph = Graph::new(ids, is_second, Vec::new())?;
    let of_edges = object.items().get(8).and_then(|attributes| attributes.items().get(3));
    graph.sheet.known.unread_number = of_edges.and_then(|attributes| unread_number(attributes));
    let weights = numbers(true, "weight").unwrap_or_default().iter().chain(std::iter::repeat(&1.0));
    for (ends, &weight) in edges.into_iter().zip(weights) {
        graph.add(0, ends, &number_text(weight), directed)?;
    }
    Ok(graph.sheet)
}

/// A class such as `dgCMatrix` gives the type of the values, the structure and the storage.
fn matrix(matrix: &Object) -> Result<Sheet, Cause> {
    let slot = |name| matrix.attribute(name).and_then(Object::numbers);
    let text = |name| matrix.attribute(name).and_then(Object::texts).unwrap_or_default().concat();
    let &[rows, columns] = need(slot("Dim"))? else { return need(None) };
    let (class, [rows, columns]) = (text("class"), [rows, columns].map(|count| count as usize));
    let (structure, storage) = (class.get(1..2), class.get(2..3));
    let [row_ids, column_ids] = [0, 1].map(|axis| matrix.names(axis));
    let places = |name| Some(slot(name)?.iter().map(|&k| place(k, 0.0)).collect::<Vec<_>>());
    // `p` has the entry at which each column, or row, starts.
    let expanded = |entries: Vec<usize>| {
        let starts = places("p")?;
        let own = |entry| starts.partition_point(|&start| start <= entry).wrapping_sub(1);
        Some(((0..entries.len()).map(own).collect::<Vec<_>>(), entries))
    };
    let (sources, targets) = need(match (structure, storage) {
        (Some("g"), Some("e")) => {
            let values = need(slot("x").filter(|x| Some(x.len()) == rows.checked_mul(columns)))?;
            let ids = [row_ids.as_deref(), column_ids.as_deref()];
            return Sheet::of_cells([rows, columns], ids, |i, j| number_text(values[j * rows + i]));
        }
        _ if text("diag") == "U" => None,
        (_, Some("C")) => places("i").and_then(expanded).map(|(j, i)| (i, j)),
        (_, Some("R")) => places("j").and_then(expanded),
        (_, Some("T")) => places("i").zip(places("j")),
        _ => None,
    })?;

    // The values of a repeated pair add up, unless they are truths.
    let mut cells = BTreeMap::new();
    let values = slot("x").unwrap_or_default().iter().chain(std::iter::repeat(&1.0));
    for ((i, j), &value) in sources.into_iter().zip(targets).zip(values) {
        let sum = cells.entry([i, j]).or_insert(0.0);
        *sum = if class.starts_with('d') || *sum == 0.0 { *sum + value } else { *sum };
    }
    let side = |count, ids: Option<Vec<String>>| match ids {
        Some(ids) => need((ids.len() == count).then(|| Side::named(ids))),
        None => Ok(Side { count, ids: None }),
    };
    let (rows, columns) = (side(rows, row_ids)?, Some(side(columns, column_ids)?));
    let mut sheet = Sheet::sparse(Sides { rows, columns, attributes: Vec::new() })?;
    for (ends, value) in cells {
        sheet.push_tie(0, ends, &number_text(value), structure == Some("s"))?;
    }
    Ok(sheet)
}
