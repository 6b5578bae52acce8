//! Open impls and traits.

use std::rc::Rc;
use tailcall_runtime::{tail, trampoline};
use tailcall_tests::{DEEP, Loud, log, on_a_small_stack, take_log};

struct Context<'a> {
    state: &'static dyn State,
    states: &'a [&'static dyn State],
    left: u64,
}

#[trampoline(open)]
trait State: Sync {
    fn enter(&self, context: &mut Context) -> &'static str {
        if context.left == 0 { self.name() } else { Self::leave(self, context) }
    }

    fn leave(&self, context: &mut Context) -> &'static str;

    fn name(&self) -> &'static str;
}

struct Ping;
struct Wrapper<S>(S);

#[trampoline(open)]
impl State for Ping {
    fn leave(&self, context: &mut Context) -> &'static str {
        context.left -= 1;
        tail!(context.state.enter(context))
    }

    fn name(&self) -> &'static str {
        "ping"
    }
}

#[trampoline(open)]
impl<S: State> State for Wrapper<S> {
    fn enter(&self, context: &mut Context) -> &'static str {
        if context.left == 1 { self.name() } else { tail!(context.states[0].enter(context)) }
    }

    fn leave(&self, context: &mut Context) -> &'static str {
        tail!(self.0.leave(context))
    }

    fn name(&self) -> &'static str {
        "overridden"
    }
}

#[test]
fn calls_go_through_dyn_and_generics_to_defaults_and_overrides() {
    let run = |state| Wrapper(Ping).leave(&mut Context { state, states: &[&Ping], left: DEEP });
    assert_eq!(on_a_small_stack(|| (run(&Ping), run(&Wrapper(Ping)))), ("ping", "overridden"));
}

#[trampoline(open)]
trait Source {
    type Item;

    fn create(n: u64) -> Self::Item;

    fn drain(&mut self, out: &mut impl Extend<Self::Item>) -> usize;
}

struct Counter {
    left: u64,
    children: Vec<Counter>,
}

#[trampoline(open)]
impl Source for Counter {
    type Item = u64;

    fn create(n: u64) -> u64 {
        n
    }

    fn drain(&mut self, out: &mut impl Extend<u64>) -> usize {
        tail!(self.emit(self.left, out))
    }
}

#[trampoline(open)]
impl Counter {
    const fn new(left: u64, children: Vec<Self>) -> Self {
        Self { left, children }
    }

    fn is_done(&self) -> bool {
        self.left == 0
    }

    fn emit(&mut self, item: u64, out: &mut impl Extend<u64>) -> usize {
        if self.is_done() {
            return self.descend(out);
        }
        out.extend([item]);
        self.left -= 1;
        again(self, out)
    }

    fn descend(&mut self, out: &mut impl Extend<u64>) -> usize {
        if self.children.is_empty() { 7 } else { tail!(self.children[0].drain(out)) }
    }

    fn boxed(self: Box<Self>) -> u64 {
        if self.is_done() { tail!(Self::create(9)) } else { tail!(Rc::new(*self).shared()) }
    }

    fn shared(self: Rc<Self>) -> u64 {
        tail!(Self::new(self.left - 1, Vec::new()).owned())
    }

    fn owned(self) -> u64 {
        tail!(Box::new(self).boxed())
    }
}

#[trampoline]
fn again<S: Source>(source: &mut S, out: &mut impl Extend<S::Item>) -> usize {
    tail!(S::drain(source, out))
}

#[test]
fn associated_types_and_mutable_receivers() {
    let (mut counter, mut out) =
        (Counter::new(DEEP, vec![Counter::new(2, Vec::new())]), Vec::new());
    assert_eq!(on_a_small_stack(|| counter.drain(&mut out)), 7);
    assert_eq!(out[DEEP as usize - 1..], [1, 2, 1]);
}

#[test]
fn owning_receivers() {
    assert_eq!(on_a_small_stack(|| Counter::new(DEEP, Vec::new()).owned()), 9);
}

#[trampoline(open)]
mod hybrid {
    pub fn even(n: u64, text: &str) -> &str {
        if n == 0 { text } else { odd(text, n - 1, 0) }
    }

    pub fn odd(text: &str, n: u64, _: u8) -> &str {
        if n % 1_000 == 1 { super::outside(n, text) } else { even(n - 1, text) }
    }
}

#[trampoline]
fn outside(n: u64, text: &str) -> &str {
    hybrid::even(n - 1, &text[1..])
}

#[test]
fn a_group_jumps_inside_and_leaves_through_the_runtime() {
    let text = "x".repeat(DEEP as usize / 1_000) + "end";
    assert_eq!(on_a_small_stack(|| hybrid::even(DEEP, &text)), "end");
}

#[test]
fn a_trait_with_a_lifetime() {
    #[trampoline(open)]
    trait Skip<'text> {
        fn skip(&self, text: &'text str) -> &'text str;
    }

    #[trampoline(open)]
    impl<'text> Skip<'text> for char {
        fn skip(&self, text: &'text str) -> &'text str {
            text.trim_start_matches(*self)
        }
    }

    #[trampoline]
    fn once<'text, S: Skip<'text>>(skipper: &S, text: &'text str) -> &'text str {
        tail!(S::skip(skipper, text))
    }

    assert_eq!(once(&'a', "ab"), "b");
}

#[test]
fn a_box_gives_up_its_field_and_is_dropped_before_the_callee_runs() {
    #[trampoline(open)]
    trait Then {
        fn resume(self: Box<Self>, total: u64) -> u64;
    }

    struct Add {
        next: Box<dyn Then>,
        amount: u64,
        _mark: Loud,
    }

    #[trampoline(open)]
    impl Then for Add {
        fn resume(self: Box<Self>, total: u64) -> u64 {
            tail!(self.next.resume(total + self.amount))
        }
    }

    #[trampoline(open)]
    impl Then for () {
        fn resume(self: Box<Self>, total: u64) -> u64 {
            log('.');
            total
        }
    }

    let add = |next, mark| Box::new(Add { next, amount: 2, _mark: Loud(mark) });
    assert_eq!(add(add(Box::new(()), 'b'), 'a').resume(1), 5);
    assert_eq!(take_log(), "ab.");
}

#[test]
fn a_copied_receiver_leaves_its_owner_free_to_be_an_argument() {
    struct Machine {
        code: [Op; 2],
        steps: u64,
    }

    #[derive(Clone, Copy)]
    struct Op(u64);

    #[trampoline(open)]
    impl Op {
        fn run(self, machine: &mut Machine) -> u64 {
            machine.steps += self.0;
            if machine.steps >= DEEP { machine.steps } else { dispatch(machine) }
        }
    }

    #[trampoline]
    fn dispatch(machine: &mut Machine) -> u64 {
        tail!(machine.code[machine.steps as usize % 2].run(machine))
    }

    let mut machine = Machine { code: [Op(1), Op(3)], steps: 0 };
    assert_eq!(on_a_small_stack(|| dispatch(&mut machine)), DEEP);
}

#[test]
fn a_required_method_may_return_self_or_come_from_a_macro() {
    macro_rules! declare_digits {
        () => {
            fn digits(&self) -> impl Iterator<Item = u8>;
        };
    }

    #[trampoline(open)]
    trait Number {
        fn of(n: u8) -> Self;
        declare_digits!();
    }

    #[trampoline(open)]
    impl Number for u8 {
        fn of(n: u8) -> Self {
            n
        }

        fn digits(&self) -> impl Iterator<Item = u8> {
            [self / 10, self % 10].into_iter()
        }
    }

    assert_eq!(u8::of(42).digits().collect::<Vec<_>>(), [4, 2]);
}

#[test]
fn a_blanket_impl_may_have_a_name_that_its_bound_has_too() {
    #[trampoline(open)]
    trait Handler {
        fn call(&self) -> u8;
    }
    #[trampoline(open)]
    impl<F: Fn() -> u8> Handler for F {
        fn call(&self) -> u8 {
            tailcall_runtime::non_tail!(self())
        }
    }
    #[trampoline]
    fn handle(handler: &dyn Handler) -> u8 {
        tail!(handler.call())
    }
    assert_eq!(handle(&|| 7), 7);
}

mod blanket {
    use tailcall_runtime::{tail, tail_fn, trampoline};
    use tailcall_tests::{DEEP, on_a_small_stack};

    #[trampoline(open)]
    trait Count<Unit> {
        fn down(&self, n: u64, unit: Unit) -> u64;
    }

    macro_rules! again {
        ($call:expr) => {
            tail!($call)
        };
    }

    #[trampoline(open)]
    impl<T: Copy + Into<u64>, Unit> Count<Unit> for T
    where
        Self: Sized,
    {
        fn down(&self, n: u64, unit: Unit) -> u64 {
            match n % 3 {
                _ if n == 0 => (*self).into(),
                0 => tail!(generic(self, n - 1, unit)),
                1 => tail!(Self::down(self, n - 1, unit)),
                _ => again!(self.down(n - 1, unit)),
            }
        }
    }

    #[trampoline]
    fn generic<T: Copy + Into<u64>, Unit>(value: &T, n: u64, unit: Unit) -> u64 {
        if n < 9 { tail!(value.down(n, unit)) } else { tail!(T::down(value, n, unit)) }
    }

    struct Own;

    #[trampoline(open)]
    impl Count<()> for Own {
        fn down(&self, n: u64, (): ()) -> u64 {
            tail!(<_ as Count<()>>::down(&7u8, n, ()))
        }
    }

    #[trampoline]
    type Down = fn(&Own, u64, ()) -> u64;

    #[trampoline]
    fn outside_the_blanket(n: u64, down: Down) -> u64 {
        match n % 3 {
            0 => tail!(Own.down(n, ())),
            1 => tail!(Count::down(&Own, n, ())),
            _ => tail!(down(&Own, n, ())),
        }
    }

    #[test]
    fn its_methods_are_open_wherever_no_inherent_one_can_hide_them() {
        for n in DEEP..DEEP + 3 {
            assert_eq!(on_a_small_stack(move || outside_the_blanket(n, tail_fn!(Own::down))), 7);
        }
    }
}

#[test]
fn the_arguments_and_the_result_choose_among_the_impls_of_a_generic_trait() {
    #[trampoline(open)]
    trait Eval<Node, Value> {
        fn eval(&mut self, fuel: u64, node: &Node) -> Value;

        #[track_caller]
        fn closed(&self, _: &Node) -> Option<Value> {
            None
        }
    }
    struct Machine;
    #[trampoline(open)]
    impl Eval<u8, u64> for Machine {
        fn eval(&mut self, fuel: u64, node: &u8) -> u64 {
            if fuel == 0 { u64::from(*node) } else { on_char(self, fuel - 1) }
        }
    }
    #[trampoline(open)]
    impl Eval<u8, bool> for Machine {
        fn eval(&mut self, _: u64, _: &u8) -> bool {
            true
        }
    }
    #[trampoline(open)]
    impl Eval<char, u64> for Machine {
        fn eval(&mut self, fuel: u64, _: &char) -> u64 {
            on_byte(self, fuel)
        }
    }
    #[trampoline]
    fn on_char(machine: &mut dyn Eval<char, u64>, fuel: u64) -> u64 {
        tail!(machine.eval(fuel, &'a'))
    }
    #[trampoline]
    fn on_byte(machine: &mut Machine, fuel: u64) -> u64 {
        tail!(machine.eval(fuel, &7u8))
    }
    #[trampoline]
    fn ordinary(machine: &Machine) -> Option<u64> {
        machine.closed(&'a')
    }
    assert_eq!(on_a_small_stack(|| on_byte(&mut Machine, DEEP)), 7);
    assert_eq!(ordinary(&Machine), None);
}

#[test]
fn an_open_trait_can_be_implemented_for_a_reference() {
    #[trampoline(open)]
    trait Last {
        fn last_of(self, seen: u8) -> u8;

        fn borrowed(&self) -> u8;
    }
    #[trampoline(open)]
    impl Last for &[u8] {
        fn last_of(self, seen: u8) -> u8 {
            if self.is_empty() { seen } else { skip(self) }
        }

        fn borrowed(&self) -> u8 {
            skip(self)
        }
    }
    #[trampoline]
    fn skip(bytes: &[u8]) -> u8 {
        let rest = &bytes[1..];
        tail!(rest.last_of(bytes[0]))
    }
    #[trampoline]
    fn start(bytes: &&[u8]) -> u8 {
        tail!(bytes.borrowed())
    }
    assert_eq!(on_a_small_stack(|| start(&&vec![7; 1_000_000][..])), 7);
}

#[test]
fn an_open_trait_with_the_names_of_iterator_can_be_implemented_for_a_box() {
    #[trampoline(open)]
    trait Cursor {
        fn next(&self, n: u8) -> u8;

        fn count(&self) -> u8 {
            5
        }
    }
    #[trampoline(open)]
    impl Cursor for u8 {
        fn next(&self, n: u8) -> u8 {
            self + n
        }
    }
    #[trampoline(open)]
    impl<S: Cursor> Cursor for Box<S> {
        fn next(&self, n: u8) -> u8 {
            tail!(S::next(self, n))
        }
    }
    assert_eq!((Cursor::next(&Box::new(1), 2), Cursor::count(&Box::new(1))), (3, 5));
}

#[test]
fn an_open_trait_can_be_implemented_for_slices_arrays_and_generic_objects() {
    #[trampoline(open)]
    trait Size {
        fn size(&self) -> usize;

        fn twice(&self) -> usize {
            self.size() * 2
        }
    }
    trait Source<T> {}
    impl Source<u8> for () {}
    #[trampoline(open)]
    impl<T: Copy> Size for [T] {
        fn size(&self) -> usize {
            self.len()
        }
    }
    #[trampoline(open)]
    impl<T, const N: usize> Size for [T; N] {
        fn size(&self) -> usize {
            N + 10
        }
    }
    #[trampoline(open)]
    impl<T> Size for dyn Source<T> + '_ {
        fn size(&self) -> usize {
            7
        }
    }
    #[trampoline]
    fn of_slice(items: &[u8]) -> usize {
        tail!(items.size())
    }
    let source: &dyn Source<u8> = &();
    assert_eq!((of_slice(&[1, 2]), [1, 2].twice(), source.twice()), (2, 24, 14));
}
