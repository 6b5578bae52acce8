//! Expands `tail_fn!`, and a `tail!` or `non_tail!` that no attribute saw.

use super::body::Lowering;
use super::chain::{self, step};
use super::companion::Lookup;
use super::names::{self, Runtime, generated, local};
use super::proofs::inherent;
use crate::calls::{Kind, Scope};
use crate::diagnostics;
use crate::model::{Call, Callee, Function, Group, Home, Marker, fragments, syntax, types};
use crate::plan::{self, Form};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, ExprClosure, ExprPath, Pat, Path, ReturnType, Token, parse_quote};

/// Splits the runtime's path, which the runtime's own macros put first, from the user's tokens.
fn with_runtime(
    input: TokenStream,
    expand: impl FnOnce(Path, TokenStream) -> syn::Result<TokenStream>,
) -> TokenStream {
    let parser = |input: ParseStream<'_>| {
        let runtime = input.call(Path::parse_mod_style)?;
        input.parse::<Token![;]>()?;
        expand(runtime, input.parse()?)
    };
    parser.parse2(fragments::parenthesise(input)).unwrap_or_else(Error::into_compile_error)
}

/// Sends the call to the macro that `in_macros` defines in a marked function, if there is one.
pub fn marker(marker: Marker, input: TokenStream) -> TokenStream {
    with_runtime(input, |runtime, contents| {
        let expr = syn::parse2::<Expr>(contents.clone()).ok();
        let call = expr.as_ref().and_then(Call::of);
        let call = call.ok_or_else(|| diagnostics::marker_needs_call(marker.name(), &contents))?;
        let message = match (marker, call.bare_name()) {
            (Marker::Tail, _) => {
                let name = call.name().map_or_else(|| quote!(_), ToTokens::to_token_stream);
                let outside =
                    diagnostics::tail_outside_marked_function(&contents).into_compile_error();
                quote!(tail #name { #contents } { #outside })
            }
            (Marker::NonTail, Some(name)) if !call.awaited => {
                let (turbofish, args) = (call.turbofish(), call.args);
                quote!(non_tail #name #name #turbofish(#args))
            }
            (Marker::NonTail, _) => return Ok(contents),
        };
        Ok(send(&runtime, &message))
    })
}

fn send(runtime: &Path, message: &TokenStream) -> TokenStream {
    let (rt, context) = (Runtime::new(runtime), names::context());
    quote!({
        use #rt::outside as __tailcall;
        { use #context as __tailcall; (__tailcall!(#message)) }
    })
}

pub fn function_value(input: TokenStream) -> TokenStream {
    with_runtime(input, |runtime, contents| {
        // The attribute around it may have put imports first.
        let parts = |input: ParseStream<'_>| {
            let mut imports = Vec::<syn::ItemUse>::new();
            while input.peek(Token![use]) {
                imports.push(input.parse()?);
            }
            Ok((imports, input.parse::<Expr>()?))
        };
        let (imports, value) = parts
            .parse2(contents.clone())
            .map_err(|_| diagnostics::bad_function_value(&contents))?;
        let value = match syntax::peel(&value) {
            Expr::Path(path) => open_function(&runtime, path),
            Expr::Closure(closure)
                if closure.asyncness.is_none() && closure.lifetimes.is_none() =>
            {
                open_closure(runtime, closure)
            }
            _ => return Err(diagnostics::bad_function_value(value)),
        };
        Ok(if imports.is_empty() { value } else { quote!(({ #(#imports)* #value })) })
    })
}

fn open_function(runtime: &Path, path: &ExprPath) -> TokenStream {
    if Kind::of(Callee::Path(path), |_| Kind::Function) == Kind::Associated {
        let (pair, [step, owner]) = (chain::associated_step(path), ["step", "owner"].map(local));
        let rt = Runtime::new(runtime).at(syntax::last_ident(&path.path).span());
        let proof = inherent::no_doubt_on_path(&rt, path, &owner, None);
        return quote!(({ let (#step, #owner) = #pair; #proof #step.0 }));
    }
    let name = syntax::last_ident(&path.path);
    // Inside a user's macro, a bare name may still find a decoy.
    let written = if syntax::is_bare(path) {
        send(runtime, &quote!(non_tail #name #path))
    } else {
        quote!(#path)
    };
    let both = Lookup::new(&Runtime::new(runtime).at(name.span()), path, &Scope::default())
        .with_step(&written);
    quote!(((#both).1.0))
}

/// A closure is a lone open function whose step is a closure, and so takes its signature from
/// where it is used, as any closure does.
fn open_closure(runtime: Path, closure: &ExprClosure) -> TokenStream {
    let ExprClosure { capture, output, .. } = closure;
    let inputs = closure.inputs.iter().map(|input| match input {
        Pat::Type(typed) => typed.to_token_stream(),
        pattern => quote!(#pattern: _),
    });
    let output =
        if matches!(output, ReturnType::Default) { quote!(-> _) } else { output.to_token_stream() };
    let body = match &*closure.body {
        Expr::Block(body) if body.label.is_none() => body.block.clone(),
        body => parse_quote!({ #body }),
    };
    let function = Function::new(
        Vec::new(),
        syn::Visibility::Inherited,
        parse_quote!(fn closure(#(#inputs),*) #output),
        Some(body),
    );
    let group = Group {
        home: Home::Closure,
        open: true,
        members: vec![function],
        runtime,
        items: Vec::new(),
    };
    let plan = plan::plan(&group);

    let (function, rt, cx) = (&group.members[0], Runtime::new(&group.runtime), local("cx"));
    let names: Vec<_> = (0..function.arity()).map(names::argument).collect();
    let (unit, values) = (&plan.units[0], names.iter().map(|name| quote!(#name.1)).collect());
    let code = match unit.form {
        Form::Step(runs, _) => Lowering::new(&group, &plan, unit).step_code(runs, values),
        // It has too many parameters, which is among the errors.
        Form::Plain | Form::Loop(_) => TokenStream::new(),
    };
    let mut result = function.output();
    // Here an elided lifetime would be a new parameter of the closure, so it is left to inference.
    if types::lifetimes(&result).iter().any(|(_, lifetime)| types::is_anonymous(lifetime)) {
        result = parse_quote!(_);
    }
    let (result, types) =
        (step::result_type(&rt, &result), function.param_types().map(|ty| generated(&ty)));
    let errors = plan.errors.iter().map(Error::to_compile_error);
    let parameters = quote!(#(#names: #rt::Arg<'_, #types>,)* #cx: #rt::Chain<'_, _, #result>);
    quote!(#capture |#parameters| { #(#errors)* #code })
}
