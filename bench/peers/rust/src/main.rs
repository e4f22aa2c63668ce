//! Does one piece of work with a Rust library, and times it on request.
//!
//! The arguments name the work. The first line of output is its result in hex, for
//! the caller to check. After that, each line of input is a number of runs, and is
//! answered with their mean CPU time in nanoseconds.

mod curve;
mod deal;

use std::error::Error;
use std::hint::black_box;
use std::io::stdin;

use cpu_time::ProcessTime;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [work] if work == "deal" => serve(deal::play, |faces| faces),
        [work, points, scalars] => curve::run(work, &hex::decode(points)?, &hex::decode(scalars)?),
        _ => Err("give either `deal`, or an operation with its points and scalars in hex".into()),
    }
}

/// Answers requests until the input ends. Encoding the result is not timed.
fn serve<T>(mut work: impl FnMut() -> Result<T>, encode: impl Fn(T) -> Vec<u8>) -> Result<()> {
    println!("{}", hex::encode(encode(work()?)));
    for request in stdin().lines() {
        let runs = request?.parse::<u32>()?.max(1);
        let start = ProcessTime::now();
        for _ in 0..runs {
            black_box(work()?);
        }
        println!("{}", (start.elapsed() / runs).as_nanos());
    }
    Ok(())
}
