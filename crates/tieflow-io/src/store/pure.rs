//! The default back end, in pure Rust.

use std::path::Path;

use hdf5_pure::{AttrValue, DeflateLevel, File, FileBuilder};

use super::dataset::{Dataset, Fault, Values};

pub(super) fn write(
    path: &Path,
    (name, value): (&str, i64),
    datasets: &[Dataset],
) -> Result<(), Fault> {
    let wide = |lengths: &[usize]| lengths.iter().map(|&length| length as u64).collect::<Vec<_>>();
    let mut file = FileBuilder::new();
    file.set_attr(name, AttrValue::I64(value));
    for dataset in datasets {
        let builder = file.create_dataset(&dataset.name);
        match &dataset.values {
            Values::Real(values) => builder.with_f64_data(values),
            Values::Integer(values) => builder.with_i32_data(values),
            Values::Text(texts) => {
                builder.with_vlen_strings(&texts.iter().map(String::as_str).collect::<Vec<_>>())
            }
        }
        .with_shape(&wide(&dataset.shape));
        if let Some(chunk) = dataset.chunk() {
            builder
                .with_chunks(&wide(&chunk))
                .with_shuffle()
                .with_deflate(DeflateLevel::Four)
                .with_fletcher32();
        }
    }
    Ok(file.write(path)?)
}

pub(super) struct Reader(File);

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self(File::open(path)?))
    }

    pub fn integer_attribute(&self, name: &str) -> Option<i64> {
        self.0.root().attrs().ok()?.get(name)?.as_i64()
    }

    pub fn shape(&self, name: &str) -> Result<Vec<usize>, Fault> {
        Ok(self
            .0
            .dataset(name)?
            .shape()?
            .into_iter()
            .map(usize::try_from)
            .collect::<Result<_, _>>()?)
    }

    pub fn numbers(&self, name: &str) -> Result<Vec<f64>, Fault> {
        Ok(self.0.dataset(name)?.read_f64()?)
    }

    pub fn texts(&self, name: &str) -> Result<Vec<String>, Fault> {
        Ok(self.0.dataset(name)?.read_string()?)
    }
}
