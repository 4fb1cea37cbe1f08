//! Damaged and outsized files are refused, and never crash a reader.

use std::io::{Cursor, Read, Write};
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tieflow_io::{
    ActorTable, Codebook, EventFormat, PairFile, Shape, inspect, limits, parts, read_bytes,
    read_events, read_siena_data,
};

use super::networks::TEXTS;
use super::{IDS, assert_refused, data, file, roster, waves};

const BINARY: [&str; 10] = [
    "study.RData",
    "waves.rds",
    "graphs.RData",
    "siena.RData",
    "pupils-114.dta",
    "pupils-118.dta",
    "mail.dta",
    "pupils.sav",
    "pupils.parquet",
    "pupils.xls",
];
const WORDS: [&str; 20] = [
    "0",
    "1",
    "-1",
    "77",
    "99999999999",
    "\n",
    " ",
    ",",
    "\"",
    "é",
    "NA",
    "wave",
    "id",
    "total",
    "*Matrix\n",
    "*Vertices 3 1\n",
    "nm=2 ",
    "nr=0 ",
    "<node id='x'/>",
    "</graph>",
];

/// Gives each part of a file to every reader. What is read must fit the actors.
fn read_all(path: &Path) {
    let siena = read_siena_data(path);
    assert!(siena.iter().flatten().all(|siena| !siena.groups.is_empty()));
    for part in parts(path).unwrap_or_default() {
        for nodes in [None, Some(&["art", "gym"][..])] {
            let ties = waves(&part, nodes).unwrap_or_default();
            assert!(ties.chars().filter_map(|c| c.to_digit(10)).all(|actor| actor < 4));
        }
        let values = ActorTable::read(&part)
            .and_then(|table| table.values(None, &roster(&IDS), &Codebook::default()));
        assert!(values.iter().flatten().all(|column| column.len() == 4));
        let log = read_events(&part, &EventFormat::default());
        assert!(log.iter().all(|log| !log.ids().is_empty()));
        assert!(!matches!(inspect(&part), Ok(Shape::Pairs { waves: 0, .. })));
    }
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these tests into a longer search.
fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..usual }
}

fn edited(mut bytes: Vec<u8>, edits: &[(Index, usize, &str)]) -> Vec<u8> {
    for (place, length, word) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + length), word.bytes());
    }
    bytes
}

fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    prop::collection::vec((any::<Index>(), 0..4usize, select(&WORDS[..])), 1..4)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn edited_workbook(target in any::<Index>(), edits in edits()) {
        let mut book = zip::ZipArchive::new(std::fs::File::open(data("study.xlsx")).unwrap()).unwrap();
        let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        let (count, mut bytes) = (book.len(), Vec::new());
        for k in 0..count {
            let mut entry = book.by_index(k).unwrap();
            entry.read_to_end(&mut bytes).unwrap();
            copy.start_file(entry.name().unwrap(), stored).unwrap();
            let own = if k == target.index(count) { &edits[..] } else { &[] };
            copy.write_all(&edited(std::mem::take(&mut bytes), own)).unwrap();
        }
        let file = file(copy.finish().unwrap().into_inner());
        for part in parts(file.path()).unwrap_or_default() {
            let values = ActorTable::read(&part).and_then(|table| table.values(None, &roster(&IDS), &Codebook::default()));
            prop_assert!(values.iter().flatten().all(|column| column.len() == 4));
        }
    }

    #[test]
    fn edited_text((text, _) in select(&TEXTS[..]), edits in edits()) {
        read_all(file(edited(text.into(), &edits)).path());
    }

    #[test]
    fn changed_bytes(
        name in select(&BINARY[..]),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![0..26u8, any::<u8>()]), 1..4),
    ) {
        let mut bytes = read_bytes(&data(name)).unwrap();
        edits.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        read_all(file(bytes).path());
    }
}

#[test]
fn a_cut_file_gives_no_partial_data() {
    for name in
        ["waves.rds", "wave.graphml", "mail.dta", "study.xlsx", "pupils.parquet", "pupils.sav"]
    {
        let bytes = read_bytes(&data(name)).unwrap();
        for length in (200..bytes.len() - 60).step_by(13) {
            assert_refused(parts(file(&bytes[..length]).path()), "this is not a readable");
        }
    }
}

#[test]
fn sizes_past_the_limits() {
    let read = |content: &[u8]| PairFile::read(file(content).path());
    assert_refused(read(b"*Vertices 4000000000"), "limit of 2000000 nodes");
    assert_refused(read(b"dl n=6000 data:"), "at most 5000 actors");
    let row = "0 ".repeat(6000) + "\n";
    assert_refused(read((row.repeat(60) + &"0\n".repeat(5940)).as_bytes()), "at most 5000 actors");
    let long: String = (0..99).map(|wave| format!("a,b,{wave}\n")).collect();
    assert_refused(read(format!("from,to,wave\n{long}").as_bytes()), "limit of 50 waves");
    let nested = [b"X\n\0\0\0\x02\0\0\0\0\0\0\0\0".to_vec(), b"\0\0\0\x13\0\0\0\x01".repeat(9999)];
    assert_refused(read(&nested.concat()), "lists within each other");

    let mut stata = read_bytes(&data("pupils-118.dta")).unwrap();
    let labels = stata.windows(5).position(|tag| tag == b"<lbl>").unwrap();
    stata[labels + 8] = 0xff;
    assert_refused(read(&stata), "cut short or damaged");

    let hollow = file("");
    hollow.as_file().set_len(limits::BYTES as u64 + 1).unwrap();
    assert_refused(PairFile::read(hollow.path()), "limit of 256 MiB");

    // A gzip file may have any number of members.
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    member.write_all(&vec![b'0'; 1 << 20]).unwrap();
    assert_refused(read(&member.finish().unwrap().repeat(257)), "limit of 256 MiB");

    // A zip archive's directory has each file's size 24 bytes after its mark.
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("waves.csv", zip::write::SimpleFileOptions::default()).unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 27] = 0x20;
    assert_refused(read(&bytes), "limit of 256 MiB");
}
