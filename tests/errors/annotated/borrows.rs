//! Safe code cannot make a call wait for longer than its borrows last.
#![allow(dead_code)]
use tailcall_runtime::internal as runtime;
use tailcall_runtime::internal::{Arg, Cx, Lanes, MaybeUninit, PhantomData, ValueFallback as _};
use tailcall_runtime::{tail, tail_fn, tail_recursive, trampoline};

#[tail_recursive]
fn in_a_loop(text: &str) {
    let longer = format!("{text}.");
    in_a_loop(&longer) //~ does not live long enough
}

#[trampoline]
fn length(text: &str) -> usize {
    text.len()
}

#[trampoline]
fn a_local() -> usize {
    let text = String::new();
    length(&text) //~ does not live long enough
}

#[trampoline]
fn a_parameter(text: String) -> usize {
    length(&text) //~ does not live long enough
}

macro_rules! hidden {
    ($text:expr) => {
        tail!(self::length($text))
    };
}

#[trampoline]
fn in_a_macro() -> usize {
    let text = String::new();
    hidden!(&text) //~ does not live long enough
}

#[trampoline]
type Then = dyn Fn() -> usize;

#[trampoline]
fn a_callee(then: Box<Then>) -> usize {
    tail!((&then)()) //~ does not live long enough
}

fn a_capture(text: String) -> Box<Then> {
    Box::new(tail_fn!(move || length(&text))) //~ lifetime may not live long enough
}

fn an_argument_by_hand<'t>(cx: Cx<'t, '_, usize>) {
    let text = String::new();
    cx.jump(runtime::arity1::pointer(length::Open_.pointer().0).with(&text)); //~ does not live long enough
}

fn a_closure_by_hand<'t>(cx: Cx<'t, 't, usize>) {
    let text = String::new();
    let borrowed = &text; //~ does not live long enough
    cx.jump(runtime::arity0::closure(move |cx: Cx<'t, 't, usize>| cx.finish(borrowed.len())).with());
}

fn a_value_by_hand<'t>(cx: Cx<'t, 't, usize>, then: std::rc::Rc<Then>) {
    cx.jump(runtime::arity0::value(&then).callee().with()); //~ does not live long enough
}

fn a_lane_by_hand<'t>(cx: Cx<'t, '_, usize>) {
    let text = String::new();
    let call = runtime::arity1::pointer(length::Open_.pointer().0).with(&text); //~ does not live long enough
    let buffers = (&mut MaybeUninit::uninit(), &mut MaybeUninit::<()>::uninit());
    let _ = Lanes::new(cx, buffers).0.hold(false, call);
}

fn a_held_call_past_its_lanes<'t>(cx: Cx<'t, '_, ()>) {
    let buffers = (&mut MaybeUninit::uninit(), &mut MaybeUninit::uninit());
    let _held;
    let (lanes, room) = Lanes::new(cx, buffers);
    _held = lanes.poll_once(room, async {}).1; //~ does not live long enough
}

fn a_wrapper_by_hand<'t>(cx: Cx<'t, '_, usize>) {
    let text = String::new();
    length::Open_::length(cx, Arg(PhantomData, &text)); //~ does not live long enough
}

fn a_result_by_hand() -> &'static str {
    runtime::run(|cx| {
        let text = String::new();
        cx.finish(text.as_str()); //~ does not live long enough
    })
}

fn the_handle_itself() {
    let mut kept = None;
    runtime::run::<(), _>(|cx| kept = Some(cx)); //~ escapes
}

fn main() {}
