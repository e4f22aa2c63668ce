//! Raw ristretto255 operations in curve25519-dalek.

use std::hint::black_box;

use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use curve25519_dalek::scalar::Scalar;
use curve25519_dalek::traits::{MultiscalarMul, VartimeMultiscalarMul};

use crate::{Result, serve};

const SIZE: usize = 32;

fn decode(encoded: &[u8]) -> Result<Vec<RistrettoPoint>> {
    let point = |bytes| {
        Ok(CompressedRistretto::from_slice(bytes)?
            .decompress()
            .ok_or("not a point")?)
    };
    encoded.chunks(SIZE).map(point).collect()
}

fn encode(points: impl IntoIterator<Item = RistrettoPoint>) -> Vec<u8> {
    points
        .into_iter()
        .flat_map(|p| p.compress().to_bytes())
        .collect()
}

/// Serves the named operation. The scalars are big-endian, as the engine writes them.
pub fn run(operation: &str, encoded: &[u8], scalars: &[u8]) -> Result<()> {
    let scalar = |big_endian: &[u8]| -> Result<Scalar> {
        let mut bytes: [u8; SIZE] = big_endian.try_into()?;
        bytes.reverse();
        Ok(Scalar::from_bytes_mod_order(bytes))
    };
    let scalars = scalars
        .chunks(SIZE)
        .map(scalar)
        .collect::<Result<Vec<_>>>()?;
    let decoded = decode(encoded)?;
    let points = || black_box(&decoded).iter();
    match operation {
        "exp" => serve(
            || Ok(points().map(|p| p * scalars[0]).collect::<Vec<_>>()),
            encode,
        ),
        "multiexp" => serve(
            || Ok([RistrettoPoint::multiscalar_mul(&scalars, points())]),
            encode,
        ),
        "vartime" => serve(
            || Ok([RistrettoPoint::vartime_multiscalar_mul(&scalars, points())]),
            encode,
        ),
        "decode" => serve(|| decode(black_box(encoded)), encode),
        "add-encode" => serve(|| Ok(encode(points().map(|p| p + p))), |bytes| bytes),
        _ => Err(format!("no operation is called {operation}").into()),
    }
}
