//! Safe code cannot make a call wait for longer than its borrows last.
#![allow(dead_code)]
use tailcall_runtime::internal as runtime;
use tailcall_runtime::internal::{Arg, Cx, Driver, MacroExits, MaybeUninit, PhantomData};
use tailcall_runtime::internal::{ClosureFallback as _, NotPointer as _};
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
    cx.jump(length::Open_.step(length).0.open().with(&text)); //~ does not live long enough
}

fn a_closure_by_hand<'t>(cx: Cx<'t, 't, usize>) {
    let text = String::new();
    let borrowed = &text; //~ does not live long enough
    cx.jump(runtime::arity0::closure(move |cx: Cx<'t, 't, usize>| cx.finish(borrowed.len())).with());
}

fn a_value_by_hand<'t>(cx: Cx<'t, 't, usize>, then: std::rc::Rc<Then>) {
    cx.jump(runtime::arity0::Value(&then).open().callee().with()); //~ does not live long enough
}

fn an_exit_by_hand<'t>(cx: Cx<'t, '_, usize>) {
    let text = String::new();
    let call = length::Open_.step(length).0.open().with(&text); //~ does not live long enough
    let mut buffer = MaybeUninit::<[u8; 64]>::uninit();
    MacroExits::new(&mut buffer, &mut MaybeUninit::uninit()).hold(true, cx, call);
}

fn an_exit_past_its_buffer() {
    let (mut other, exit);
    {
        let mut buffer = MaybeUninit::<[u8; 64]>::uninit();
        other = MaybeUninit::uninit();
        exit = MacroExits::new(&mut buffer, &mut other); //~ does not live long enough
    }
    exit.resume();
}

fn a_wrapper_by_hand<'t>(cx: Cx<'t, '_, usize>) {
    let text = String::new();
    length::Open_::__length_step(Arg(PhantomData, &text), cx); //~ does not live long enough
}

fn a_result_by_hand() -> &'static str {
    let (text, mut frame) = (String::new(), MaybeUninit::uninit());
    let driver = Driver::new(&mut frame);
    let done = driver.chain().finish(text.as_str());
    driver.finish(done) //~ cannot return value referencing local variable `text`
}

fn the_handle_itself() -> Cx<'static, 'static, ()> {
    let mut frame = MaybeUninit::uninit();
    Driver::new(&mut frame).chain() //~ cannot return value referencing local variable `frame`
}

fn main() {}
