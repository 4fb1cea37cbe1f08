//! However a file was saved, it gives the same data or a message that names the cause.

#![cfg(test)]

use std::io::Write;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tieflow_graph::{TieCodes, TieValue, Ties, Wave};
use tieflow_io::{ActorTable, Code, Codebook, ColumnName, Ends, Error, PairFile, RData, Roster};

fn with_file<T>(
    content: impl AsRef<[u8]>,
    read: impl FnOnce(&Path) -> Result<T, Error>,
) -> Result<T, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    read(file.path())
        .map_err(|error| format!("{}: {}", error.location.line.unwrap_or(0), error.cause))
}

fn roster(ids: &str) -> Roster {
    with_file(format!("id\n{}", ids.replace(' ', "\n")), |path| {
        ActorTable::read_with_ids(path)?.roster()
    })
    .unwrap()
}

fn wave(ids: &str, content: impl AsRef<[u8]>) -> Result<Wave, String> {
    let (codebook, codes) = (Codebook::missing([Code::Number(9.0)]), TieCodes::default());
    with_file(content, |path| {
        Ok(PairFile::read(path)?.coded_wave((&roster(ids)).into(), &codebook, &codes)?.0)
    })
}

/// What every spelling below says.
fn expected_wave() -> Wave {
    let mut wave = Wave::new(3);
    wave.set(0, 1, TieValue::Observed(true));
    wave.set(1, 2, TieValue::Missing);
    wave.set(2, 0, TieValue::Structural(true));
    wave
}

#[test]
fn a_wave_in_any_layout() {
    for text in [
        ",a,b,c\na,0,1,0\nb,0,0,9\nc,11,0,0\n",
        "id;c;a;b\r\nb;NA;0;0\r\nc;0;11;0\r\na;0;0;1,0\r\n",
        "\u{feff}Wave 1, spring,,\n\n,A,B,C,,\n,,,,,\nA,x,1.0,0,,\nB,0,x,,,\nC,11,0,x,,\n",
        "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 0 0 NA\n\"c\" 11 0 0\n",
        "b,a,c\n0,0,.\n1,0,0\n0,11,0\n",
        "Friendship at the first wave\n  0  1  0\r  0  0  9\r 11  0  0\r\u{1a}",
        "NA\t1\t0\n0\tNA\tNA\n11\t0\tNA\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,9\n\"3\",11,0,0\n",
        "Wave 1,,,,\n,,a,b,c\n,a,0,1,0\n,b,0,0,9\n,c,11,0,0\n",
        "index,from,to,code,notes\n0,a,b,1,\n1,b,c,9,ill\n2,c,a,11,\n",
        "Source,Target,Type,Id,Label,timeset,Weight\na,b,Directed,0,,,1\nb,c,Directed,1,,,9\nc,a,Directed,2,,,11\n",
        "source,target,note\na,b,1\nb,c,9\nc,a,11\n",
        "source,target,\na,b,1\nb,a,0\nb,c,9\nc,a,11\n",
        "Target, Source, code\nb, a, TRUE\nc, b, 9\n a , \"c\", 11\nb, a, 1\nc, c, 1\n",
    ] {
        assert_eq!(wave("a b c", text), Ok(expected_wave()), "{text}");
    }
}

#[test]
fn remarks_and_row_numbers_are_no_values_of_a_list() {
    for text in [
        "source,target,notes\na,b,\nc,a,\n",
        "source,target,Comment\na,b,\nc,a,sisters\n",
        "index,source,target\n0,a,b\n1,c,a\n",
        "source,target,id\na,b,10\nc,a,11\n",
    ] {
        assert_eq!(wave("a b c", text), wave("a b c", "source,target\na,b\nc,a\n"), "{text}");
    }
}

#[test]
fn columns_that_r_renamed() {
    let text = "X3a a.b O.Neil\na-b 0 0 1\nO'Neil 9 0 0\n3a 0 11 0\n";
    assert_eq!(wave("a-b O'Neil 3a", text), Ok(expected_wave()));
}

#[test]
fn the_waves_of_a_long_list_are_in_order_or_refused() {
    let order = |later: &str, earlier: &str| {
        with_file(format!("from,to,wave\na,b,{later}\nb,a,{earlier}"), |path| {
            Ok(PairFile::read_waves(path, false)?[0].wave_label().unwrap().text.clone())
        })
    };
    for [later, earlier] in [["2020-01", "2019-09"], ["13/01/2020", "15/09/2019"], ["1.00", "0.5"]]
    {
        assert_eq!(order(later, earlier), Ok(earlier.into()));
    }
    for [later, earlier] in [["1.2020", "9.2019"], ["1.10", "1.9"], ["03/04/2020", "05/02/2020"]] {
        assert!(order(later, earlier).unwrap_err().contains("`wave_order`"), "{later}");
    }
}

#[test]
fn ids_that_are_numbers() {
    for text in [
        ",30,10,20\n30,0,11,0\n10,0,0,1\n20,9,0,0\n",
        "X10 X20 X30\n10 0 1 0\n20 0 0 9\n30 11 0 0\n",
        "30 10 20\n30 0 11 0\n10 0 0 1\n20 9 0 0\n",
        "from,to,x\n10.0,020,1\n20,30,9\n30,10,11\n",
    ] {
        assert_eq!(wave("10 20 30", text), Ok(expected_wave()), "{text}");
    }
}

#[test]
fn any_encoding_or_compression() {
    let text = ",Zoë,René,Søren\nZoë,0,1,0\nRené,0,0,9\nSøren,11,0,0\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(text.as_bytes()).unwrap();
    for bytes in [utf16, encoding_rs::WINDOWS_1252.encode(text).0.to_vec(), gzip.finish().unwrap()]
    {
        assert_eq!(wave("Zoë René Søren", bytes), Ok(expected_wave()));
    }
}

#[test]
fn listed_tie_codes_make_every_other_no_tie() {
    let codes = TieCodes { ties: Ties::Listed(vec![2.0, 3.0]), structural: None };
    let (codebook, actors) = (Codebook::missing([Code::Word("?".into())]), roster("a b c"));
    let read =
        |path: &Path| Ok(PairFile::read(path)?.coded_wave((&actors).into(), &codebook, &codes)?.0);
    assert_eq!(with_file("0 3 1\n5 0 ?\n11 4 0\n", read), Ok(expected_wave()));
}

#[test]
fn a_bad_wave_is_refused_with_its_line() {
    for (text, message) in [
        (",a,b,c\na,0,1,0\nb,0,0,2\nc,0,0,0\n", "3: unexpected tie code 2 from `b` to `c`"),
        (",a,b,c\na,0,1,0\nb,0,0,1\nd,0,0,0\n", "4: unknown id `d`"),
        (",a,b,a\na,0,1,0\nb,0,0,1\nc,0,0,0\n", "1: duplicate id `a`"),
        (",a,b\na,0,1\nb,0,0\n", "2: different actors: `c`"),
        ("0 1 0\n\n0 0\n1 0 0\n", "3: this row has 2 fields"),
        ("a,b\nb,c\nc,a\na,c\n", "1: the matrix has 3 rows"),
        ("source,target,x\na,b,1\na,b,0\n", "3: the pair from `a` to `b` is listed again"),
        ("source,target,x,y\na,b,1,2\n", "1: the ties have `x` (1)"),
        ("source,target,weight\na,b,\nb,c,\n", "1: the column `weight` is blank"),
        ("source,target,type\na,b,friend\nb,c,foe\n", "2: `friend` under `type` is not a number"),
        ("source,target\na,b,1\na,c,1\nb,c,1\n", "1: this row has 2 fields"),
        (",a,b,c\na,,1,\nb,,,1\nc,1,,\n", "3: the matrix has blanks and no zeros"),
        ("\n,,\n", "0: the file has no data"),
        ("\x7fELF\0\0", "0: this is not a text file"),
    ] {
        let refusal = wave("a b c", text).unwrap_err();
        assert!(refusal.starts_with(message), "{refusal}");
    }
}

fn ages(text: &str, column: ColumnName) -> Result<Vec<Option<f64>>, String> {
    let read = |path: &Path| {
        ActorTable::read(path)?.values(Some(&[column]), &roster("7 8 9"), &Codebook::default())
    };
    with_file(text, read).map(|mut columns| columns.remove(0))
}

#[test]
fn an_actor_variable_in_any_layout() {
    let name = || ColumnName::Name("age".into());
    for (text, column) in [
        ("id,age\n7,12.5\n8,NA\n9,13\n", name()),
        ("Pupils;\nID;Age\n9;13\n7;12,5\n8;\n", name()),
        ("number,name,AGE\n9,\"Lee, J\",13\n8,Kim,.\n7,Ali,\"12,5\"\n", name()),
        ("age sex\n9 13 1\n8 NA 2\n7 12.5 1\n", name()),
        (",age,Id\n1,13,9\n2,12.5,7\n3,NA,8\n", name()),
        ("class,code,age\n1,9,13\n1,7,12.5\n2,8,NA\n", name()),
        ("\"\",age,number\n1,13,9\n2,12.5,7\n3,NA,8\n", name()),
        ("id note age\n7 \"a \\\"b\\\" c\" 12.5\n8 x NA\n9 x 13\n", name()),
        ("age\n12.5\nNA\n13\n", name()),
        (" 1 12.5\n 2 NaN\n 1 13\n", ColumnName::Number(2)),
    ] {
        assert_eq!(ages(text, column), Ok(vec![Some(12.5), None, Some(13.0)]), "{text}");
    }
}

#[test]
fn the_actors_of_a_table() {
    let ids = |text: &str| {
        with_file(text, |path| {
            Ok(ActorTable::read_with_ids(path)?.roster()?.actors.ids().join(" "))
        })
    };
    for text in
        ["code\np1\np2\n", "p1\np2\n", "\"\",who,age\n1,p1,3\n2,p2,3\n", ",age\np1,3\np2,3\n"]
    {
        assert_eq!(ids(text), Ok("p1 p2".into()), "{text}");
    }
    assert_eq!(ids(",who,age\n2,p1,3\n0,p2,3\n1,p3,4\n"), Ok("p1 p2 p3".into()));
    assert_eq!(ids(",who\n12,p1\n11,p2\n"), Ok("12 11".into()));
    assert_eq!(ids(",age,pupil\n2,13,1\n1,12,2\n"), Ok("1 2".into()));
    assert!(ids(",code\n2,1\n1,2\n").unwrap_err().contains("columns 1 and 2 both hold"));
    assert!(ids("id,year\na,1\na,2\n").unwrap_err().contains("`wave_column`"));
    assert!(ids("who\nann\nbo\n").unwrap_err().contains("may be a header or an actor"));
    let whole_file =
        |path: &Path| ActorTable::read(path)?.values(None, &roster("7 8"), &Codebook::default());
    assert!(with_file("1,5\n2,5\n", whole_file).unwrap_err().contains("decimal commas"));
}

#[test]
fn an_ambiguous_table_is_refused() {
    for (text, message) in [
        (
            "id,age\n7,\"1,250\"\n8,3\n9,4\n",
            "2: `1,250` may have a decimal or a thousands separator",
        ),
        ("id;age\n7;1,5\n8;1.250\n9;4\n", "3: `1.250` may have"),
        ("id;age\n7;900\n8;1.250\n9;4\n", "3: `1.250` may have"),
        ("age,who\n1,ann\n2,bo\n3,cy\n", "2: unknown id `ann`"),
        ("own,age,friend\n7,1,8\n8,2,9\n9,3,7\n", "1: columns 1 and 3 both hold"),
        ("id,Age,AGE\n7,1,1\n8,2,2\n9,3,3\n", "1: two columns are called `age`"),
        ("id,age\n7,inf\n8,2\n9,3\n", "2: `inf` is not a number"),
        ("1\n2\n3\n", "1: there is no header"),
    ] {
        let refusal = ages(text, ColumnName::Name("age".into())).unwrap_err();
        assert!(refusal.starts_with(message), "{refusal}");
    }
}

/// `m <- matrix(c(1L, NA, 3L, 4L, 5L, 6L), 2, dimnames = list(c("a", "b"), NULL))` and
/// `flags <- c(x = TRUE, y = NA)`, saved by R 4.5 with each compression.
const R_FILES: [&[u8]; 3] = [
    include_bytes!("data/gzip.RData"),
    include_bytes!("data/bzip2.RData"),
    include_bytes!("data/xz-version-2.RData"),
];

#[test]
fn r_matrices_and_vectors() {
    for bytes in R_FILES {
        let file = with_file(bytes, RData::read).unwrap();
        let (matrix, flags) = (file.array("m").unwrap(), file.array("flags").unwrap());
        assert_eq!(format!("{}", matrix.values), "[[1, 3, 5],\n [NaN, 4, 6]]");
        assert_eq!(
            (matrix.row_names, matrix.column_names),
            (vec!["a".to_owned(), "b".to_owned()], vec![])
        );
        assert_eq!(
            (format!("{}", flags.values.t()), flags.row_names.concat()),
            ("[[1, NaN]]".into(), "xy".into())
        );
        assert!(file.array("flag").unwrap_err().to_string().contains("nearest is `flags`"));
    }
}

#[test]
fn a_truncated_r_file_gives_no_partial_object() {
    let whole = with_file(R_FILES[0], tieflow_io::read_bytes).unwrap();
    for (name, length) in
        ["m", "flags"].into_iter().flat_map(|name| (0..whole.len()).map(move |k| (name, k)))
    {
        let read =
            |bytes| with_file(bytes, |path| Ok(format!("{:?}", RData::read(path)?.array(name)?)));
        let cut = read(&whole[..length]);
        assert!(cut.is_err() || cut == read(&whole), "{name} from {length} bytes");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_read_whole_or_refused(text in "((a|b|0|1|9|V1|NA|source|target|\"|é|)[,; \t\n]){0,16}") {
        if let Ok(wave) = wave("a b", &text) {
            prop_assert_eq!(wave.ties().actor_count(), 2);
        }
        if let Ok(columns) = with_file(&text, |path| ActorTable::read(path)?.scores(None, &roster("a b"), &Codebook::default())) {
            prop_assert!(columns.iter().all(|column| column.len() == 2));
        }
    }
}

#[test]
fn a_two_mode_wave_in_any_layout() {
    let (actors, nodes) = (roster("ann bo"), roster("x1 x2 x3"));
    let ties = |text: &str| {
        let ends = Ends { actors: &actors, nodes: Some(&nodes) };
        with_file(text, |path| PairFile::read_two_mode(path)?.wave(ends))
            .map(|wave| wave.ties().ties().collect::<Vec<_>>())
    };
    for text in [
        ",x1,x2,x3\nann,1,0,0\nbo,0,1,1",
        "id;x3;x1;x2\nbo;1;0;1\nann;0;1;0",
        "x1 x2 x3\nann 1 0 0\nbo 0 1 1",
        "x1,x2,x3\n1,0,0\n0,1,1",
        "ann,1,0,0\nbo,0,1,1",
        "1 0 0\n0 1 1",
        "source,target\nann,x1\nbo,x3\nbo,x2",
    ] {
        assert_eq!(ties(text), Ok(vec![(0, 0), (1, 1), (1, 2)]), "{text}");
    }
    assert!(ties(",x1,x2\nann,1,0\nbo,0,1").unwrap_err().contains("`x3`"));
    assert!(ties("1 0 0 1\n0 1 1 0").unwrap_err().contains("4 here, and 3"));
}
