//! Tests of the plan, and of the expansion as text. What expansions do is tested in `tests`.

mod corpus;
mod expansions;
mod plans;
