//! A tail call is refused where it could reach another method, or reach its own too late.
#![allow(dead_code)]
use std::ops::Deref;
use tailcall_runtime::{tail, trampoline};

#[trampoline(open)]
trait Job {
    fn required(&self) {}
    fn provided(&self) {}
    fn generic<T>(&self, _: T) {}
}

struct Print;

#[trampoline(open)]
impl Job for Print { //~ an inherent function hides //~ an inherent function hides
    fn required(&self) {} //~ an inherent function hides
}

impl Print {
    fn required(&self) {}
    fn provided(&self) {}
    fn generic<T>(&self, _: T) {}
}

struct Batch<T>(T);

#[trampoline(open)]
impl<T> Job for Batch<T> { //~ an inherent function hides
    fn required(&self) {} //~ an inherent function hides
}

impl<T> Batch<T> {
    fn required(&self) {}
    fn provided(&self) {}
}

struct Base;

#[trampoline(open)]
impl Base {
    fn run(&self) {}
    fn take(&self, _: String) {}
}

struct Derived(Base);

impl Derived {
    fn run(&self) {}
}

impl Deref for Derived {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.0
    }
}

#[trampoline]
fn hidden_by_a_wrapper(derived: &Derived) {
    tail!(derived.run()) //~ NoRival
}

#[trampoline]
fn own_deref(derived: &Derived) {
    tail!(derived.take(String::new())) //~ own `Deref` would run after
}

#[trampoline]
fn own_index(bases: &mut std::collections::VecDeque<Base>) {
    tail!(bases[0].take(String::new())) //~ own `Index` would run after
}

fn main() {}

#[trampoline(open)]
trait Weigh {
    fn weight(&self) -> u8;
}

struct Parcel<T>(T);

impl Parcel<u8> {
    fn weight(&self) -> u8 {
        self.0
    }
}

#[trampoline(open)]
impl<T> Weigh for Parcel<T> {
    fn weight(&self) -> u8 { //~ an inherent function hides
        0
    }
}
