//! Measures one part of the performance page. `run` builds it in the profile that the part needs.

mod builds;
mod charts;
mod deep;
mod page;
mod speed;
mod tables;
mod thunks;
mod timing;

use page::Page;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    // Cargo adds `--bench`.
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let part = arguments.next();
    let page = Page { filter: arguments.next() };
    match part.as_deref() {
        Some("release") => speed::release(&page),
        Some("assertions") => speed::with_assertions(&page),
        Some("thunks") => speed::smaller_thunks(&page),
        Some("debug") => speed::debug(&page),
        Some("builds") => builds::report(&page),
        Some("deep") => deep::report(&page),
        _ => Err("run this through benches/report/run".into()),
    }
}
