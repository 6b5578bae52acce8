//! Tests of the expansion as text. What the expansions do is tested in the workspace's `tests`.

mod corpus;
mod expansions;
