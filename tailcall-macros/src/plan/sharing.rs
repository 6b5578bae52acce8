//! Which members can be open, and which can share a loop.

use crate::diagnostics::{Closed, Mismatch};
use crate::model::{Function, Types, generic_idents, syntax, types};
use std::collections::BTreeSet;

/// What a member asks of the function that holds its body.
pub struct Needs {
    is_async: bool,
    is_const: bool,
    generics: BTreeSet<String>,
    target_features: String,
    tracks_caller: bool,
    output: String,
    /// The result is a type that has no other spelling but an alias.
    plain_output: bool,
}

impl Needs {
    pub fn of(function: &Function) -> Self {
        let mut types = Types::of(function).name_impl_traits();
        if function.boxed.is_some() {
            types.output = function.result();
        }
        Self {
            is_async: function.is_async(),
            is_const: function.is_const(),
            generics: generic_idents(&types.generics).into_iter().map(syntax::name).collect(),
            target_features: function.attrs_named(&["target_feature"]).map(syntax::text).collect(),
            tracks_caller: function.has_attribute("track_caller"),
            output: types::shape(&types.output),
            plain_output: types::is_scalar(&types.output) || types::is_unit(&types.output),
        }
    }

    /// Results that are spelled differently may be one type, and the compiler checks that they are.
    pub fn mismatch(&self, other: &Self) -> Option<Mismatch> {
        [
            (self.is_async != other.is_async, Mismatch::Async),
            (self.is_const != other.is_const, Mismatch::Const),
            (self.generics != other.generics, Mismatch::Generics),
            (
                self.plain_output && other.plain_output && !self.has_same_output(other),
                Mismatch::Output,
            ),
            (self.target_features != other.target_features, Mismatch::TargetFeatures),
            (self.tracks_caller || other.tracks_caller, Mismatch::TrackCaller),
        ]
        .into_iter()
        .find_map(|(differs, mismatch)| differs.then_some(mismatch))
    }

    pub fn has_same_output(&self, other: &Self) -> bool {
        self.output == other.output
    }

    /// Whether sharing is certain to work, for a loop that we choose and the user did not ask for.
    pub fn surely_shares_with(&self, other: &Self) -> bool {
        self.mismatch(other).is_none() && self.has_same_output(other)
    }
}

/// The runtime has a module for each number of arguments up to this one.
pub const MAX_OPEN_ARITY: usize = 24;

pub fn why_closed(function: &Function) -> Option<Closed> {
    let has = |name| function.has_attribute(name);
    [
        (function.is_async(), Closed::Async),
        (function.is_const(), Closed::Const),
        (types::has_impl_trait(&function.output()), Closed::OpaqueOutput),
        (has("track_caller"), Closed::Attribute("track_caller")),
        (has("target_feature"), Closed::Attribute("target_feature")),
        (function.arity() > MAX_OPEN_ARITY, Closed::MoreParametersThan(MAX_OPEN_ARITY)),
    ]
    .into_iter()
    .find_map(|(applies, reason)| applies.then_some(reason))
}
