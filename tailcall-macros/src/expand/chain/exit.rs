//! How a pending call gets out of the body, whose locals have to be dropped before it is made.
//!
//! ```text
//! let mut exit = Exit::None;
//! 'tail_call: { ..; exit = Exit::Call0(pending); break 'tail_call; .. }
//! match exit { Exit::Call0(call) => cx.jump(call), .. }
//! ```
//!
//! Nothing comes after the call there, so the optimiser has no reason to keep it a call.

use crate::expand::names::{Hygiene, Runtime, label, local};
use crate::expand::proofs;
use crate::model::{Function, Group, Home, types};
use crate::plan::{Runs, TYPED_EXITS};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

/// The exits of one step. Those that the enum cannot have go through `MacroExits`.
#[derive(Default)]
pub struct Exits {
    typed: Vec<Span>,
    has_untyped: bool,
    /// The enum has been written already.
    is_in_macro: bool,
}

impl Exits {
    pub fn in_macro() -> Self {
        Self { is_in_macro: true, ..Self::default() }
    }

    pub fn expect_macros(&mut self) {
        self.has_untyped = true;
    }

    /// The variant for one more exit, unless it has to be untyped.
    pub(super) fn add(&mut self, span: Span) -> Option<Ident> {
        if self.is_in_macro || self.typed.len() == TYPED_EXITS {
            self.has_untyped = true;
            return None;
        }
        self.typed.push(span);
        Some(variant(self.typed.len() - 1))
    }

    /// Runs `code`, and then makes the call that it left or ends the chain.
    pub fn land(
        &self,
        group: &Group,
        first: &Function,
        runs: Runs,
        inputs: &[TokenStream],
        code: &TokenStream,
    ) -> TokenStream {
        let (rt, left) = (Runtime::new(&group.runtime), label("tail_call"));
        let [cx, exit, exits, taken, done] = ["cx", "exit", "exits", "taken", "done"].map(local);
        let (mut before, mut landing, run_body) = if self.has_untyped {
            (macro_exits(&rt, inputs), quote!(#exits.resume()), quote!(#exits.run_body))
        } else {
            (TokenStream::new(), quote!(#rt::unreachable()), quote!(#rt::run_body))
        };
        if !self.typed.is_empty() {
            let variants: Vec<Ident> = (0..self.typed.len()).map(variant).collect();
            let jumps = self.typed.iter().map(|&span| {
                let call = Ident::new("__call", span);
                quote_spanned!(span=> (#call) => #cx.jump(#call),)
            });
            // A variable holds the call, and not the block's value, which a panic in a destructor
            // would leak.
            before.extend(quote! {
                #[repr(u8)]
                enum __TailcallExit<#(#variants),*> { None, #(#variants(#variants)),* }
                let mut #taken = __TailcallExit::None;
                let #exit = &mut #taken;
            });
            landing = quote! {
                match #taken {
                    #(__TailcallExit::#variants #jumps)* __TailcallExit::None => #landing
                }
            };
        }

        let block = quote!(#left: { if false { break #left; } #code });
        if runs == Runs::Directly {
            return quote!(#before #block #landing);
        }
        let result_type = (!types::is_never(&first.output()))
            .then(|| quote!(if false { return #rt::result_of(#cx); }));
        // A closure's captures stay where they are, so that it is still `Fn` if its body allows.
        let capture = (!matches!(group.home, Home::Closure)).then(|| quote!(move));
        quote! {
            #before
            let #done = #run_body(#cx, #[inline(always)] async #capture {
                #result_type #block match #rt::Leave.await {}
            });
            if let #rt::core::option::Option::Some(#done) = #done { return #done; }
            #landing
        }
    }
}

/// Leaves the body with `call`, which is `alike` if it has as many arguments as its caller.
pub(super) fn leave(
    hygiene: Hygiene,
    variant: Option<&Ident>,
    alike: bool,
    call: &Ident,
    span: Span,
) -> TokenStream {
    let (left, cx) = (hygiene.label("tail_call"), hygiene.local("cx"));
    let (exit, exits) = (hygiene.local("exit"), hygiene.local("exits"));
    match variant {
        Some(variant) => quote!(*#exit = __TailcallExit::#variant(#call); break #left),
        None => quote_spanned!(span=> #exits.hold(#alike, #cx, #call); break #left),
    }
}

/// The buffers take their size from the parameters' values, since not every type can be named.
fn macro_exits(rt: &Runtime<'_>, parameters: &[TokenStream]) -> TokenStream {
    let [exits, alike, other] = ["exits", "alike", "other"].map(local);
    let sizing = quote!(#rt::has_room_for(&#alike, (#(#parameters,)*)););
    let sizing = proofs::for_types_only(&sizing, Span::call_site());
    quote! {
        let mut #alike = #rt::MaybeUninit::uninit();
        let mut #other = #rt::MaybeUninit::uninit();
        #sizing
        let #exits = &#rt::MacroExits::new(&mut #alike, &mut #other);
    }
}

fn variant(exit: usize) -> Ident {
    format_ident!("Call{exit}")
}
