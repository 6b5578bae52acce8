//! Where an impl cannot rule out an inherent method, a tail call has to name the trait.
#![allow(dead_code)]
use tailcall_runtime::{tail, tail_fn, trampoline};

#[trampoline(open)]
trait Named {
    fn name(&self) -> u8;

    fn title(&self) -> u8 {
        0
    }
}

#[trampoline(open)]
impl<T: Copy + ?Sized> Named for T {
    fn name(&self) -> u8 {
        1
    }
}

#[derive(Clone, Copy)]
struct Point;

impl Point {
    fn name(&self) -> u8 {
        2
    }

    fn title(&self) -> u8 {
        3
    }
}

#[trampoline]
fn method(point: &Point) -> u8 {
    tail!(point.name()) //~ has to name its trait
}

#[trampoline]
fn default_through_a_pointer(point: &Box<Point>) -> u8 {
    tail!((*point).title()) //~ has to name its trait
}

#[trampoline]
fn path(point: &Point) -> u8 {
    tail!(Point::name(point)) //~ has to name its trait
}

macro_rules! name {
    ($point:ident) => {
        tail!($point.name()) //~ has to name its trait
    };
}

#[trampoline]
fn in_a_macro<T>(point: &Point, _: T) -> u8 {
    name!(point)
}

#[trampoline]
type Name = fn(&Point) -> u8;

const VALUE: Name = tail_fn!(Point::name); //~ has to name its trait

struct Line;

impl Line {
    fn name(&self) -> u8 {
        6
    }
}

#[trampoline]
fn only_the_reference_has_the_trait(line: &Line) -> u8 {
    tail!(line.name()) //~ has to name its trait //~ mismatched types
}

#[trampoline(open)]
trait Fold {
    fn fold<Seed>(&self, _: Seed) -> u8 {
        4
    }
}

struct List<T>(T);

#[trampoline(open)]
impl<T> Fold for List<T> {}

impl List<u8> {
    fn fold(&self, _: ()) -> u8 {
        5
    }
}

#[trampoline]
fn generic_default(list: &List<u8>) -> u8 {
    tail!(list.fold(())) //~ has to name its trait
}

#[trampoline(open)]
trait Text {
    fn is_ascii(&self) -> bool;
}

#[trampoline(open)]
impl<T> Text for [T] {
    fn is_ascii(&self) -> bool { false } //~ an inherent function hides
}

trait Source<T> {}

impl dyn Source<u8> {
    fn is_ascii(&self) -> bool { true }
}

#[trampoline(open)]
impl<T> Text for dyn Source<T> {
    fn is_ascii(&self) -> bool { false } //~ an inherent function hides
}

mod own {
    pub struct Box<T>(T);

    impl Box<u8> {
        pub fn is_ascii(&self) -> bool { true }
    }

    #[tailcall_runtime::trampoline(open)]
    impl<T> super::Fold for Box<T> {} //~ not the standard `Box`
}

#[trampoline(open)]
impl<T> Text for own::Box<T> {
    fn is_ascii(&self) -> bool { false } //~ an inherent function hides
}

fn main() {}
