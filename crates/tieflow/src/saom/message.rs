//! The studies, tasks and outputs of [`jobs`](super::jobs) as bytes that only this build accepts.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The version, and a fingerprint of the sources that decide the numbers.
const BUILD: &str = concat!("tieflow ", env!("CARGO_PKG_VERSION"), "+", env!("TIEFLOW_SOURCES"));

/// Why a value cannot be packed or unpacked.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("{BUILD} was sent work by {0}; install the same build on every machine")]
    OtherBuild(String),
    #[error(transparent)]
    Pack(#[from] rmp_serde::encode::Error),
    #[error("a message is damaged: {0}")]
    Unpack(#[from] rmp_serde::decode::Error),
}

impl From<Error> for tieflow_saom::RunError {
    fn from(error: Error) -> Self {
        Self::Workers(error.into())
    }
}

/// The build's name and then the value, in MessagePack, which keeps every bit of a number.
pub fn pack(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut bytes = rmp_serde::to_vec(BUILD)?;
    rmp_serde::encode::write_named(&mut bytes, value)?;
    Ok(bytes)
}

/// The value that [`pack`] was given.
pub fn unpack<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Error> {
    let build: String = rmp_serde::from_read(&mut bytes)?;
    if build != BUILD {
        return Err(Error::OtherBuild(build));
    }
    Ok(rmp_serde::from_slice(bytes)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_bits_and_another_build_is_refused() {
        let numbers = vec![0.1 + 0.2, -0.0, f64::NAN, f64::INFINITY];
        let mut bytes = pack(&numbers).unwrap();
        let bits = |numbers: Vec<f64>| numbers.into_iter().map(f64::to_bits).collect::<Vec<_>>();
        assert_eq!(bits(unpack(&bytes).unwrap()), bits(numbers));
        bytes[BUILD.len() - 1] ^= 1;
        assert!(matches!(unpack::<Vec<f64>>(&bytes), Err(Error::OtherBuild(_))));
    }
}
