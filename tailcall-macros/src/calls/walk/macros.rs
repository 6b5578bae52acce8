//! The walk at a macro: a marker, a standard macro whose arguments can be read, or any other.

use super::Walker;
use crate::calls::body::{Hole, Invocation};
use crate::calls::known;
use crate::calls::position::Position;
use crate::calls::std_macros::{Arguments, Matches};
use crate::diagnostics::Work;
use crate::model::{Call, Marker, syntax};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::{Expr, Macro};

impl Walker<'_> {
    pub(super) fn invocation(&mut self, invocation: &mut Macro, position: Position) {
        let name = syntax::name(syntax::last_ident(&invocation.path));
        let is_read = match Marker::of(invocation) {
            Some(marker) if self.marked(invocation, marker, position) => return,
            None if name == "tail_fn" => return self.function_value(invocation),
            None if name == "matches" => self.matches(invocation),
            None if known::EXPRESSION_MACROS.contains(&name.as_str()) => {
                self.macro_arguments(invocation, &name)
            }
            _ => known::INERT_MACROS.contains(&name.as_str()),
        };
        let unread = (!is_read).then(|| invocation.tokens.clone());
        self.scope.doubt(unread.clone().unwrap_or_default());
        let (is_last, scope) = (position.is_tail(), self.scope.clone());
        self.body.macros.push(Invocation { name, unread, is_last, scope });
    }

    /// The marker stays around the hole, so that its import is still used.
    fn marked(&mut self, invocation: &mut Macro, marker: Marker, position: Position) -> bool {
        let Some(mut call) =
            invocation.parse_body::<Expr>().ok().filter(|call| Call::of(call).is_some())
        else {
            return false;
        };
        self.call(&mut call, position, Some(marker));
        invocation.tokens = quote!(@ #call);
        true
    }

    fn function_value(&mut self, invocation: &mut Macro) {
        let mut named = BTreeSet::new();
        syntax::for_each_ident(invocation.tokens.clone(), &mut |ident| {
            named
                .extend(self.resolver.member(ident).filter(|_| self.scope.lookup(ident).is_none()));
        });
        let (hole, contents) =
            (Hole::FunctionValue(self.body.function_values.len()), &invocation.tokens);
        let hole = hole.at(invocation.bang_token.span);
        invocation.tokens = quote!(#hole #contents);
        self.body.function_values.push(named);
        self.holes += 1;
    }

    fn macro_arguments(&mut self, invocation: &mut Macro, name: &str) -> bool {
        let Ok(mut arguments) = invocation.parse_body::<Arguments>() else { return false };
        let holes = self.holes;
        arguments.values().for_each(|argument| self.borrowed(argument, Work::Macro));
        if self.holes > holes {
            invocation.tokens =
                arguments.replacing(name, &invocation.tokens, invocation.delimiter.span().join());
        }
        true
    }

    fn matches(&mut self, invocation: &mut Macro) -> bool {
        let Ok(mut test) = invocation.parse_body::<Matches>() else { return false };
        let holes = self.holes;
        self.borrowed(&mut test.value, Work::Macro);
        self.branch(|this| this.guarded(&mut test.pattern));
        if self.holes > holes {
            invocation.tokens = test.into_token_stream();
        }
        true
    }
}
