//! Waves.

use std::io::{Cursor, Write};

use ndarray::array;
use tieflow_io::{Codebook, Graph, PairFile, Sheet, Source, parts, same_file};

use super::{IDS, assert_refused, data, file, roster, waves};

const FIRST: &str = "01 10 20";
const CLUBS: Option<&[&str]> = Some(&["art", "gym"]);

pub const TEXTS: [(&str, &str); 26] = [
    (
        "*Partition sex\n*Vertices 4\n1\n2\n2\n1\n*Network a\n*Vertices 4\n*Arcs\n1 2\n2 1\n3 1",
        FIRST,
    ),
    ("DL\nN=4\nFORMAT = NODELIST1B\nDATA:\n1 2\n1 1\n1 1\n0", FIRST),
    ("dl n=4 format=edgelist data:\n1 2\n2 1\n3 1", FIRST),
    ("dl diagonal = absent, n = 4\ndata:\n1 0 0\n1 0 0\n1 0 0\n0 0 0", FIRST),
    ("1 2 1 1\n2 1 1 1\n3 1 1 1\n1 3 1 2\n4 2 1 2", "01 10 20 | 02 31"),
    ("Source,Target,Type\nann,bo,Undirected\nZoë,ann,Directed", FIRST),
    ("from,to,class,year\nann,bo,3a,2020\nbo,ann,3a,2020\nZoë,ann,3a,2020", FIRST),
    ("dl n=4 format=edgelist1 labels embedded data:\nZoë ann\nann bo\nbo ann", FIRST),
    (
        "<graphml><key id='d' for='node' yfiles.type='nodegraphics'/><graph><node id='n0'><data key='d'><y:Node><y:Label>di</y:Label></y:Node></data></node><node id='n1'><data key='d'>bo</data></node><node id='n2'><data key='d'>ann</data></node><node id='n3'><data key='d'>Zoë</data></node><edge source='n0' target='n2'/></graph></graphml>",
        "30",
    ),
    ("from,to,wave\nann,bo,15/09/2020\nbo,ann,20/03/2020\n", "10 | 01"),
    (",Spring,,,,\n,,ann,bo,Zoë,di\n,ann,0,1,0,0\n,bo,1,0,0,0\n,Zoë,1,0,0,0\n,di,0,0,0,0", FIRST),
    ("ann,bo,,Zoë,di\n0,1,ann,0,0\n1,0,bo,0,0\n1,0,Zoë,0,0\n0,0,di,0,0", FIRST),
    (
        "% Class 3\r\n*Network a\r\n*Vertices 4\r\n1 \"bo\" 0.1 0.2\r\n2 \"ann\"\r\n3 \"di\"\r\n4 \"Zoë\"\r\n*Arcs\r\n4 2 c Red\r\n*Edges\r\n1 2 1\r\n*Partition p\r\n*Vertices 4\r\n1\r\n1\r\n2\r\n2",
        FIRST,
    ),
    ("*Vertices 4\n*Arcslist\n1 2\n2 1\n3 1\n*Edgeslist\n", FIRST),
    ("*Vertices 4\n*Matrix\n0 1 0 0\n1 0 0 0 1 0\n0 0\n0 0 0 0", FIRST),
    ("DL n=4\ndata:\n0 1 0 0\n1 0 0 0\n1 0 0 0\n1E38 0 0 0", "01 10 20 30?"),
    (
        "DL\nN=4\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\n\"di\"\n\"ann\"\n\"bo\"\n\"Zoë\"\nCOLUMN LABELS:\n\"ann\"\n\"bo\"\n\"Zoë\"\n\"di\"\nDATA:\n 0 0 0 0\n 0 1 0 0\n 1 0 0 0\n 1 0 0 0",
        FIRST,
    ),
    (
        "dl n = 4, format = fullmatrix\nlabels embedded\ndata:\nbo ann di zoë\nann 1 0 0 0\nbo 0 1 0 0\ndi 0 0 0 0\nZoë 0 1 0 0",
        FIRST,
    ),
    ("dl n=4 format=edgelist1\nlabels:\ndi,Zoë,bo,ann\ndata:\n4 3\n3 4 1\n2 4\n1 2 0", FIRST),
    ("dl n=4 format=nodelist1\nlabels embedded:\ndata:\nbo ann\nann bo\ndi\nZoë ANN", FIRST),
    ("dl n=4 format=lowerhalf diagonal=absent\ndata:\n1\n1 0\n0 0 0", "01 02 10 20"),
    (
        "<?xml version='1.0'?><graphml><key id='v' for='node' attr.name='name'/><key id='w' for='edge' attr.name='weight'><default>0</default></key><graph edgedefault='undirected'><node id='n0'><data key='v'>bo</data></node><node id='n1'><data key='v'>ann</data></node><node id='n2'><data key='v'>Zo&#235;</data></node><node id='n3'><data key='v'><![CDATA[di]]></data></node><edge source='n0' target='n1'><data key='w'>1</data></edge><edge source='n2' target='n1' directed='true'><data key='w'>1.0</data></edge><edge source='n2' target='n3'/></graph></graphml>",
        FIRST,
    ),
    ("Wave,From,To\nw10,ann,Zoe\u{308}\nW9,ann,bo\nw9,bo,ann\u{200b}\n", "01 10 | 02"),
    ("source;target;wave;tie\nann;bo;2020-09-01;NA\nbo;ann;2020-03-01;1\n", "10 | 01?"),
    ("wave,id,ann,bo,Zoë,di\n1,ann,0,1,0,0\n1,bo,1,0,0,0\n1,Zoë,1,0,0,0\n1.0,di,0,0,0,0\n", FIRST),
    (
        ",ann,bo,Zoë,di,Total\nann,0,1,0,0,1\nbo,1,0,0,0,1\nZoë,1,0,0,0,1\ndi,0,0,0,0,0\nTotal,2,1,0,0,3",
        FIRST,
    ),
];

#[test]
fn waves_that_programs_wrote() {
    for (name, expected) in [
        ("study.xlsx#Wave #1", FIRST),
        ("study.xlsx#wave #1", FIRST),
        ("wave.graphml", FIRST),
        ("wave.net", FIRST),
        ("waves.rds", "01 10 20 | 02 31"),
        ("waves.rds#2", "02 31"),
        ("study.RData#w1", FIRST),
        ("study.RData#bare", FIRST),
        ("study.RData#both", "01 10 20 | 02 31"),
        ("study.RData#both#autumn", "02 31"),
        ("study.RData#cube", "01 10 20 | 02 31"),
        ("study.RData#sparse", FIRST),
        ("study.RData#triplets", FIRST),
        ("study.RData#mutual", "01 02 10 20"),
        ("study.RData#net", "01 10 20 30?"),
        ("graphs.RData#stack", "01 10 20 | 02 31"),
        ("graphs.RData#unnamed", FIRST),
        ("graphs.RData#nodes", FIRST),
        ("large.RData#w1", FIRST),
    ] {
        assert_eq!(waves(&data(name), None).unwrap(), expected, "{name}");
    }
}

#[test]
fn waves_that_people_typed() {
    for (text, expected) in TEXTS {
        assert_eq!(waves(file(text).path(), None).unwrap(), expected, "{text}");
    }
}

#[test]
fn two_mode_waves() {
    let expected = "00 21 30 31";
    assert_eq!(waves(&data("study.RData#clubs"), CLUBS).unwrap(), expected);
    for text in [
        "*Vertices 6 4\n1 ann\n2 bo\n3 Zoë\n4 di\n5 gym\n6 art\n*Edges\n1 6\n5 3\n4 5\n4 6",
        "*Vertices 6 4\n*Matrix\n1 0\n0 0\n0 1\n1 1",
        "dl nr=4, nc=2\ncol labels:\ngym art\ndata:\n0 1\n0 0\n1 0\n1 1",
        "dl nr=4 nc=2 format=nodelist2\nrow labels embedded\ncolumn labels embedded\ndata:\nann art\nbo\nZoë gym\ndi gym art",
        "id,art,gym,total\nann,1,0,1\nbo,0,0,0\nZoë,0,1,1\ndi,1,1,2",
    ] {
        assert_eq!(waves(file(text).path(), CLUBS).unwrap(), expected, "{text}");
    }
    assert_refused(waves(&data("wave.graphml"), CLUBS), "which of its nodes are of the second");
    let miscounted = file("id,art,Total\nann,1,0\nbo,0,1");
    assert_refused(
        tieflow_io::PairFile::read_two_mode(miscounted.path()).unwrap().nodes(),
        "`Total`",
    );
}

#[test]
fn waves_in_memory() {
    let ids = IDS.map(String::from);
    let read = |sheet: Result<Sheet, _>| waves(Source::in_memory("x", sheet.unwrap()), None);
    let nan = f64::NAN;
    let values =
        array![[0., 1., 0., nan], [nan, nan, nan, nan], [0., 0., 0., nan], [0., 0., 0., nan]];
    let expected = "01 03? 10? 12? 13? 23?";
    assert_eq!(read(Sheet::matrix(values.view(), None, None)).unwrap(), expected);
    assert_eq!(read(Sheet::matrix(values.view(), Some(&ids), Some(&ids))).unwrap(), expected);
    let graph = |ids: &[String]| Graph::new(ids.into(), |_| false, None, &[]).unwrap();
    let mut undirected = graph(&ids);
    undirected.add_edge([0, 3], &[], false).unwrap();
    assert_eq!(read(Ok(undirected.into())).unwrap(), "03 30");
    assert_refused(read(Ok(graph(&ids[..3]).into())), "`di` of actors is not a node");
}

#[test]
fn a_file_of_several_parts_lists_them() {
    let listed = "holds `Wave #1`, `pupils`, `mail`, `sums`";
    assert_refused(waves(&data("study.xlsx"), None), &format!("{listed}; name one"));
    assert_refused(waves(&data("study.xlsx#wave2"), None), listed);
    assert_refused(
        waves(&data("study.RData"), None),
        "`w1`, `both#spring`, `both#autumn`, `cube#1`",
    );
    assert_refused(waves(&data("wave.net#a"), None), "leave out `#a`");
    assert_refused(waves(&data("large.RData#draws"), None), "limit of 256 MiB");
    assert_refused(waves(&data("large.RData#runs"), None), "limit of 10000 objects");
    assert_eq!(parts(&data("study.RData")).unwrap()[1], data("study.RData#both"));
    assert_eq!(parts(&data("waves.rds")).unwrap(), [data("waves.rds")]);
    assert!(same_file(&data("study.xlsx#mail"), &data("study.xlsx")));

    for text in [
        "*Vertices 4\n*Arcs :1 \"likes\"\n1 2\n*Arcs :2 \"helps\"\n3 4",
        "*Network likes\n*Vertices 4\n*Arcs\n1 2\n*Network helps\n*Vertices 4\n*Arcs\n3 4",
        "dl n=4 nm=2 format=el1\nmatrix labels:\nlikes,helps\ndata:\n1 2\n!\n3 4\n!",
    ] {
        let file = file(text);
        assert_refused(waves(file.path(), None), "holds `likes`, `helps`");
        assert_eq!(waves(&format!("{}#helps", file.path().display()), None).unwrap(), "23");
    }
}

#[test]
fn a_bad_network_is_refused() {
    for (text, expected) in [
        ("*Vertices 4\n*Arcs\n1 5", ":3: this is not a readable Pajek file: `5` is not a vertex"),
        ("*Vertices 4\n*Arcs\n1 2 1 [1-2]", "time intervals"),
        ("*Vertices 4\n*Arcs\n1 2 1 [1-2] c Blue", "time intervals"),
        ("*Vertices 4\n1 \"ann\" [2-3]\n*Arcs\n1 2", "time intervals"),
        ("*Vertices 4\n*Arcs\n1 2 3", ":3: unexpected tie code 3"),
        ("*Vertices 4\n*Matrix\n0 1 0", "has 3 cells"),
        ("*Vertices 4 2\n*Arcs\n1 2", "within one of them"),
        ("dl n=4\ndata:\n0 1 0 0", "too few values"),
        ("dl n=4 format=blockmatrix\ndata:", "`format blockmatrix` is not understood"),
        (
            "<graphml><graph><node id='a'/>\n<edge source='a' target='b'/></graph></graphml>",
            ":2: a tie leads",
        ),
        ("<graphml><graph><node id='a'/>", "cut short"),
        ("from,to,wave\nann,bo,spring\nbo,ann,autumn", "`wave_order`"),
        ("from,to,wave\nann,bo,1\nbo,ann,", ":3: this row has no wave"),
    ] {
        assert_refused(waves(file(text).path(), None), expected);
    }
}

fn zipped(files: &[(&str, &str)]) -> tempfile::NamedTempFile {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    file(archive.finish().unwrap().into_inner())
}

#[test]
fn waves_in_a_zip_archive() {
    let first = ("class/w1.csv", "from,to\nann,bo");
    let alone = zipped(&[first, ("__MACOSX/class/._w1.csv", "?")]);
    assert_eq!(waves(alone.path(), None).unwrap(), "01");
    let both = zipped(&[first, ("class/w2.csv", "from,to\ndi,bo")]);
    assert_refused(waves(both.path(), None), "holds `class/w1.csv`, `class/w2.csv`");
    assert_eq!(waves(&format!("{}#class/w2.csv", both.path().display()), None).unwrap(), "31");
}

#[test]
fn vertices_of_one_label_are_two_actors() {
    let file = file("*Vertices 3\n1 ann\n2 bo\n3 ann\n*Arcs\n1 3");
    let actors = PairFile::read(file.path()).unwrap().roster().unwrap().actors;
    assert_eq!(actors.ids(), ["ann (1)", "bo", "ann (3)"]);
}

#[test]
fn matrices_of_every_class() {
    let read = |name: &str| {
        let file = PairFile::read(&data(&format!("graphs.RData#{name}"))).unwrap();
        let values = file.matrix(&roster(&IDS), &Codebook::default()).unwrap().to_array();
        [values[[0, 1]], values[[1, 0]], values[[1, 3]], values[[3, 2]]]
    };
    for name in ["apart", "symmetric", "packed"] {
        assert_eq!(read(name), [1.0, 1.0, 6.0, 4.0], "{name}");
    }
    assert_eq!(read("triangular"), [1.0, 0.0, 6.0, 0.0]);
}
