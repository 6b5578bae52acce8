//! How a marker inside a user's macro, which expands after the attribute, finds its site.
//!
//! The attribute leaves `macro_rules!` in the body. They add what they know of the caller, and then
//! of the member that the call names, and [`site`] runs the usual pipeline on that one call:
//!
//! ```text
//! tail!(f(x))
//! member!(tail f { f(x) })
//! unit!(tail f { caller } { f(x) })
//! expand_tail_site!({ caller } { f(x) } { is_decoyed; fn f(..) {} destination })
//! ```
//!
//! A call with no marker has to be an error. So each member that it would be recursion to call gets
//! a *decoy*: a function of the same name that cannot be called. The visible sites go past it.

use super::caller::Caller;
use super::chain::Exits;
use super::loops::{Destination, Layout};
use super::names::{self, Hygiene, Runtime, generated, local};
use super::sites::Rewriter;
use super::{paths, proofs};
use crate::calls::Target;
use crate::model::{Function, Group, Home, ImplHeader, fragments};
use crate::plan::{self, Action, Form, MAX_OPEN_ARITY, Plan, Unit};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitBool, LitInt, Path, Token, braced, bracketed, parse_quote};

pub struct Context<'a> {
    pub group: &'a Group,
    pub plan: &'a Plan,
    pub unit: &'a Unit,
    pub layout: Option<&'a Layout<'a>>,
}

/// Lets a bare name in a macro mean any member of an open module.
pub fn for_module(group: &Group, plan: &Plan) -> TokenStream {
    if !has_module_macro(group, plan) {
        return TokenStream::new();
    }
    let rt = Runtime::new(&group.runtime);
    let (names, signatures) =
        (group.members.iter().map(Function::ident), group.members.iter().map(signature));
    quote! {
        macro_rules! __tailcall_module {
            #((#names $is_decoyed:tt $($site:tt)*) => {
                #rt::expand_tail_site! { $($site)* { $is_decoyed #signatures } }
            };)*
            ($name:tt $is_decoyed:tt $($site:tt)*) => { #rt::expand_tail_site! { $($site)* {} } };
        }
    }
}

fn has_module_macro(group: &Group, plan: &Plan) -> bool {
    group.open
        && matches!(group.home, Home::Module)
        && plan.bodies.iter().any(|body| body.has_unread_macros())
}

impl Context<'_> {
    fn name(&self, member: usize) -> &Ident {
        self.group.members[member].ident()
    }

    fn past_decoy(&self, member: usize) -> TokenStream {
        paths::past_decoy(self.group, self.name(member))
    }

    /// What every member of the unit does with a marker. It is written once, since a loop may be
    /// large.
    pub fn for_unit(&self) -> TokenStream {
        if !self.plan.has_unread_macros(self.unit) {
            return TokenStream::new();
        }
        let (rt, unit) = (Runtime::new(&self.group.runtime), self.unit);
        let note = self.plan.needs_macro_jump.then(|| proofs::macro_jumped(&rt));
        let rule = |&member: &usize| {
            let layout = self.layout.filter(|layout| layout.plan.macro_targets.contains(&member));
            let destination = layout.map(|layout| layout.destination(member));
            let (name, is_decoyed) = (self.name(member), unit.decoys.contains(&member));
            let signature = signature(&self.group.members[member]);
            quote! {
                (tail #name $($site:tt)*) => {{
                    #note
                    #rt::expand_tail_site! { $($site)* { #is_decoyed #signature #destination } }
                }};
            }
        };
        let has_names = !matches!(self.group.home, Home::Closure);
        let members = unit.members.iter().filter(|_| has_names).map(rule);
        let decoys: Vec<_> = unit.decoys.iter().map(|&member| self.name(member)).collect();
        let real = unit.decoys.iter().map(|&member| self.past_decoy(member));
        let others = if has_module_macro(self.group, self.plan) {
            quote! {
                #((tail #decoys $($site:tt)*) => { __tailcall_module! { #decoys true $($site)* } };)*
                (tail $name:tt $($site:tt)*) => { __tailcall_module! { $name false $($site)* } };
            }
        } else {
            quote!((tail $name:tt $($site:tt)*) => { #rt::expand_tail_site! { $($site)* {} } };)
        };
        quote! {
            macro_rules! __tailcall_unit {
                #(#members)*
                #others
                #((non_tail #decoys $name:tt $($rest:tt)*) => { #real $($rest)* };)*
                (non_tail $name:tt $($call:tt)*) => { $($call)* };
            }
        }
    }

    /// The macro that markers in this member find. Its tokens can see the member's own labels.
    pub fn for_member(&self, member: usize) -> Option<TokenStream> {
        let (group, context, hygiene) = (self.group, names::context(), local("hygiene"));
        self.plan.bodies[member].has_unread_macros().then_some(())?;
        let exempt = self
            .unit
            .exempt
            .iter()
            .filter(|(caller, _)| *caller == member)
            .map(|&(_, callee)| callee);
        let (imports, exempt): (Vec<_>, Vec<_>) =
            exempt.map(|it| (paths::uncover(group, it), self.name(it))).unzip();
        let (runtime, open, position) = (
            &group.runtime,
            matches!(self.unit.form, Form::Step(..)),
            self.layout.map_or(0, |it| it.position(member)),
        );
        let (home, signature) = (home_tokens(&group.home), signature(&group.members[member]));
        let is_bound = |name: &&Ident| {
            self.plan.bodies[member].macros.iter().any(|it| it.scope.lookup(name).is_some())
        };
        let bound = self.unit.decoys.iter().map(|&decoy| self.name(decoy)).filter(is_bound);
        let caller = quote!({ #runtime; #hygiene #open #position [#(#exempt)*] #home #signature });
        Some(quote! {
            #(#imports)*
            macro_rules! #context {
                () => {};
                (tail $name:tt $call:tt $error:tt) => { __tailcall_unit! { tail $name #caller $call } };
                #((non_tail #bound $($call:tt)*) => { $($call)* };)*
                ($($message:tt)*) => { __tailcall_unit! { $($message)* } };
            }
            // Before Rust 1.95, an unused macro is a warning even where an attribute defined it.
            #context! {}
        })
    }

    pub fn with_decoys(&self, code: TokenStream) -> TokenStream {
        if self.unit.decoys.is_empty() {
            return code;
        }
        let rt = Runtime::new(&self.group.runtime);
        let decoys = self.unit.decoys.iter().map(|&member| {
            let module = names::arity(
                &rt,
                self.group.members[member].arity().min(MAX_OPEN_ARITY),
                Span::call_site(),
            );
            let name = generated(self.name(member));
            quote!(use #module::decoy as #name;)
        });
        // Only where needed, since the import is ambiguous if the function hides another.
        let mut sites = self.plan.bodies[0].sites.iter().zip(&self.plan.actions[0]);
        let needs_alias = self.group.home.is_lone()
            && (self.plan.has_unread_macros(self.unit)
                || self.group.members[0].is_generic()
                || self.plan.bodies[0].function_values.iter().any(|named| !named.is_empty())
                || sites.any(|(site, action)| {
                    site.target == Target::Member(0) && !matches!(action, Action::Jump(..))
                }));
        let alias = needs_alias.then(|| {
            let (name, alias) = (generated(self.name(0)), self.past_decoy(0));
            quote!(use #name as #alias;)
        });
        quote!(#alias { #(#decoys)* #code })
    }
}

/// As much of a member as the pipeline needs, with an empty body.
fn signature(function: &Function) -> TokenStream {
    let (mut sig, result) = (function.sig.clone(), function.result());
    if function.boxed.is_some() {
        (sig.asyncness, sig.output) = (Some(Default::default()), parse_quote!(-> #result));
    }
    let attributes = function.attrs_named(&["deprecated", "target_feature", "track_caller"]);
    let vis = &function.vis;
    quote!(#(#attributes)* #vis #sig {})
}

fn home_tokens(home: &Home) -> TokenStream {
    match home {
        Home::Free => quote!(Free),
        Home::Associated => quote!(Associated),
        Home::Closure => quote!(Closure),
        Home::Module => quote!(Module),
        Home::Trait(path) => quote!(Trait #path;),
        Home::Impl(header) => {
            let (trait_path, ty) = (header.trait_path.iter(), &header.self_ty);
            let parameters = header.generics.type_params().map(|it| &it.ident);
            quote!(Impl impl<#(#parameters),*> #(#trait_path for)* #ty {})
        }
    }
}

fn parse_home(input: ParseStream<'_>) -> syn::Result<Home> {
    Ok(match &*input.parse::<Ident>()?.to_string() {
        "Free" => Home::Free,
        "Associated" => Home::Associated,
        "Closure" => Home::Closure,
        "Module" => Home::Module,
        "Trait" => (Home::Trait(input.parse()?), input.parse::<Token![;]>()?).0,
        _ => Home::Impl(Box::new(ImplHeader::of(&input.parse()?))),
    })
}

fn parse_function(input: ParseStream<'_>) -> syn::Result<Function> {
    let syn::ImplItemFn { attrs, vis, sig, .. } = input.parse()?;
    Ok(Function::new(attrs, vis, sig, None))
}

/// Expands `expand_tail_site!`.
pub fn site(input: TokenStream) -> TokenStream {
    parse_and_expand
        .parse2(fragments::parenthesise(input))
        .unwrap_or_else(Error::into_compile_error)
}

fn parse_and_expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (caller, exempt, call, callee);
    braced!(caller in input);
    braced!(call in input);
    braced!(callee in input);
    let (runtime, _) = (caller.call(Path::parse_mod_style)?, caller.parse::<Token![;]>()?);
    let (hygiene, open) =
        (Hygiene(caller.parse::<Ident>()?.span()), caller.parse::<LitBool>()?.value);
    let position = caller.parse::<LitInt>()?.base10_parse()?;
    bracketed!(exempt in caller);
    let (exempt, call) = (exempt.parse::<TokenStream>()?, call.parse::<TokenStream>()?);
    let home = parse_home(&caller)?;
    let mut members = vec![Function {
        body: Some(parse_quote!({
            tail!(#call);
        })),
        ..parse_function(&caller)?
    }];

    let (mut is_decoyed, mut destination) = (false, None);
    if !callee.is_empty() {
        let (has_decoy, member) = (callee.parse::<LitBool>()?.value, parse_function(&callee)?);
        is_decoyed =
            has_decoy && !crate::model::syntax::mentions(&exempt, &member.ident().to_string());
        destination = (!callee.is_empty()).then(|| callee.parse::<Destination>()).transpose()?;
        members.extend((member.name() != members[0].name()).then_some(member));
    }
    let group = Group { home, open, members, runtime, items: Vec::new() };
    let plan = plan::plan_in_macro(&group, destination.is_some());
    if let Some(error) = plan.errors.into_iter().next() {
        return Err(error);
    }
    let (function, body, rt) = (&group.members[0], &plan.bodies[0], Runtime::new(&group.runtime));
    let mut rewriter = Rewriter {
        caller: &Caller { group: &group, function, body, rt, hygiene, ends_chain: false },
        actions: &plan.actions[0],
        position,
        destination: &|_| destination.as_ref(),
        is_decoyed: &|_| is_decoyed,
        exits: &mut Exits::in_macro(),
    };
    Ok(rewriter.site(0))
}
