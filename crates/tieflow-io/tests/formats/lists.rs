//! Every column of a list, and every attribute of a graph's edges, is used or refused.

use tieflow_graph::{TieCodes, Ties};
use tieflow_io::{Code, Codebook, Error, ListColumns, PairFile, Repeats, Source};

use super::{IDS, assert_refused, data, file, roster, show, waves};

const EDGES: [(&str, &str); 3] = [("ann", "bo"), ("bo", "ann"), ("di", "bo")];

/// The same three edges as a list, as GraphML and as Pajek, with an attribute that has these values.
fn in_each_format(name: &str, values: [&str; 3]) -> [String; 3] {
    let edges = |write: &dyn Fn(&str, &str, &str) -> String| -> String {
        EDGES.iter().zip(values).map(|(&(from, to), value)| write(from, to, value)).collect()
    };
    let number = |id: &str| 1 + IDS.iter().position(|own| *own == id).unwrap();
    [
        format!("from,to,weight,{name}\n{}", edges(&|a, b, value| format!("{a},{b},1,{value}\n"))),
        graphml(name, &edges(&|a, b, value| edge(a, b, value))),
        "*Vertices 4\n*Arcs\n".to_owned()
            + &edges(&|a, b, value| format!("{} {} 1 {name} {value}\n", number(a), number(b))),
    ]
}

fn graphml(name: &str, edges: &str) -> String {
    let keys = ["k", "l"].map(|id| format!("<key id='{id}' for='edge' attr.name='{name}'/>"));
    let nodes = IDS.map(|id| format!("<node id='{id}'/>"));
    format!("<graphml>{}<graph>{}{edges}</graph></graphml>", keys.concat(), nodes.concat())
}

/// NetworkX has one key for whole numbers, and another for fractions.
fn edge(from: &str, to: &str, value: &str) -> String {
    let key = if value.contains('.') { "l" } else { "k" };
    let data =
        if value.is_empty() { String::new() } else { format!("<data key='{key}'>{value}</data>") };
    format!("<edge source='{from}' target='{to}'>{data}</edge>")
}

fn wave(source: impl Into<Source>, list: ListColumns, codes: TieCodes) -> Result<String, Error> {
    let file = PairFile::read(source)?.with_columns(list);
    Ok(show(&file.coded_wave((&roster(&IDS)).into(), &Codebook::default(), &codes)?.0))
}

fn value(name: &str) -> ListColumns {
    ListColumns { value: Some(name.into()), ..ListColumns::default() }
}

#[test]
fn an_attribute_that_varies_is_refused_until_it_is_settled() {
    let usual = TieCodes::default;
    for text in in_each_format("relation", ["likes", "likes", "avoids"]) {
        let file = file(text);
        assert_refused(waves(file.path(), None), "the ties have `relation` (likes, avoids)");
        let select = vec![("relation".into(), vec![Code::Word("Likes".into())])];
        let selected = ListColumns { select, ..ListColumns::default() };
        assert_eq!(wave(file.path(), selected, usual()).unwrap(), "01 10");
        let ignored = ListColumns { ignore: vec!["relation".into()], ..ListColumns::default() };
        assert_eq!(wave(file.path(), ignored, usual()).unwrap(), "01 10 31");
    }
    for text in in_each_format("rating", ["4", "2", "1"]) {
        let file = file(text);
        assert_refused(waves(file.path(), None), "`value_column = \"rating\"`");
        let codes = TieCodes { ties: Ties::From(2.0), ..usual() };
        assert_eq!(wave(file.path(), value("rating"), codes).unwrap(), "01 10");
    }
    for text in in_each_format("wave", ["1", "2", "2"]) {
        assert_eq!(waves(file(text).path(), None).unwrap(), "01 | 10 31");
    }
    for text in in_each_format("school", ["north"; 3]) {
        assert_eq!(waves(file(text).path(), None).unwrap(), "01 10 31");
    }
    assert_refused(waves(file("from,to,t\nann,bo,0\nbo,ann,1").path(), None), "the ties have `t`");
}

#[test]
fn graphs_of_r_hand_over_their_attributes() {
    for name in ["graphs.RData#rated", "graphs.RData#coded"] {
        assert_refused(waves(&data(name), None), "the ties have `rating`");
        let codes = TieCodes { ties: Ties::Listed(vec![2.0]), ..TieCodes::default() };
        assert_eq!(wave(&data(name), value("rating"), codes).unwrap(), "10 20", "{name}");
    }
}

/// The values from ann to bo, and from bo to ann.
fn amounts(name: &str, edges: &[(usize, &str)], list: ListColumns) -> Result<[f64; 2], Error> {
    let edges: String =
        edges.iter().map(|&(k, value)| edge(EDGES[k].0, EDGES[k].1, value)).collect();
    let file = PairFile::read(file(graphml(name, &edges)).path())?.with_columns(list);
    let values = file.matrix(&roster(&IDS), &Codebook::default())?.to_array();
    Ok([values[[0, 1]], values[[1, 0]]])
}

#[test]
fn amounts_are_neither_dropped_nor_merged() {
    let usual = ListColumns::default;
    assert_eq!(amounts("weight", &[(0, "3"), (1, "2.5")], usual()).unwrap(), [3.0, 2.5]);
    assert_refused(amounts("km", &[(0, "2.5")], usual()), "`value_column = \"km\"`");
    assert_eq!(amounts("km", &[(0, "2.5")], value("km")).unwrap(), [2.5, 0.0]);
    assert_refused(amounts("weight", &[(0, "3"), (1, "")], usual()), "this edge has no `weight`");
    let calls = [(0, ""), (0, ""), (0, ""), (1, "")];
    assert_refused(amounts("weight", &calls, usual()), "from `ann` to `bo` is listed again");
    let repeats = |repeats| ListColumns { repeats: Some(repeats), ..usual() };
    assert_eq!(amounts("weight", &calls, repeats(Repeats::Sum)).unwrap(), [3.0, 1.0]);
    assert_eq!(
        amounts("weight", &[(0, "2"), (0, "5")], repeats(Repeats::Max)).unwrap(),
        [5.0, 0.0]
    );
}

#[test]
fn ten_is_structural_unless_it_may_end_a_scale() {
    let read = |other: u8, structural| {
        let file = file(format!("from,to,rating\nann,bo,1\nbo,ann,{other}\ndi,bo,11"));
        wave(
            file.path(),
            ListColumns::default(),
            TieCodes { ties: Ties::Listed(vec![1.0]), structural },
        )
    };
    assert_eq!(read(2, None).unwrap(), "01 31");
    assert_refused(read(8, None), "`structural = false`");
    assert_eq!(read(8, Some(false)).unwrap(), "01");
    assert_eq!(read(8, Some(true)).unwrap(), "01 31");
}
