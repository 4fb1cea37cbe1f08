//! The back end of the `libhdf5` feature, on the C library.

use std::path::Path;

use hdf5::types::VarLenUnicode;
use hdf5::{File, H5Type};

use super::dataset::{Dataset, Fault, Values};

pub(super) fn write(
    path: &Path,
    (name, value): (&str, i64),
    datasets: &[Dataset],
) -> Result<(), Fault> {
    let file = File::create(path)?;
    file.new_attr::<i64>().create(name)?.write_scalar(&value)?;
    for dataset in datasets {
        match &dataset.values {
            Values::Real(values) => add(&file, dataset, values)?,
            Values::Integer(values) => add(&file, dataset, values)?,
            Values::Text(texts) => {
                let texts = texts
                    .iter()
                    .map(|text| text.parse())
                    .collect::<Result<Vec<VarLenUnicode>, _>>()?;
                add(&file, dataset, &texts)?;
            }
        }
    }
    Ok(file.close()?)
}

fn add<T: H5Type>(file: &File, dataset: &Dataset, values: &[T]) -> hdf5::Result<()> {
    let mut builder = file.new_dataset::<T>();
    if let Some(chunk) = dataset.chunk() {
        builder = builder.chunk(chunk).shuffle().deflate(4).fletcher32();
    }
    builder.shape(&dataset.shape[..]).create(dataset.name.as_str())?.write_raw(values)
}

pub(super) struct Reader(File);

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self(File::open(path)?))
    }

    pub fn integer_attribute(&self, name: &str) -> Option<i64> {
        self.0.attr(name).and_then(|attribute| attribute.read_scalar()).ok()
    }

    pub fn shape(&self, name: &str) -> Result<Vec<usize>, Fault> {
        Ok(self.0.dataset(name)?.shape())
    }

    pub fn numbers(&self, name: &str) -> Result<Vec<f64>, Fault> {
        Ok(self.0.dataset(name)?.read_raw()?)
    }

    pub fn texts(&self, name: &str) -> Result<Vec<String>, Fault> {
        let texts = self.0.dataset(name)?.read_raw::<VarLenUnicode>()?;
        Ok(texts
            .iter()
            .map(|text| String::from_utf8(text.as_bytes().to_vec()))
            .collect::<Result<_, _>>()?)
    }
}
