//! Function values and closures.

use std::rc::Rc;
use tailcall_runtime::{tail, tail_fn, trampoline};
use tailcall_tests::{DEEP, on_a_small_stack};

struct Lexer<'a> {
    state: State,
    text: &'a [u8],
}

#[trampoline]
type State = fn(&mut Lexer, u64) -> u64;

static STATES: [State; 3] = [
    tail_fn!(skip::<1>),
    tail_fn!(skip::<2>),
    tail_fn!(|_: &mut Lexer, count: u64| -> u64 { count }),
];

macro_rules! next {
    ($lexer:ident, $count:expr) => {
        match $lexer.text.first() {
            Some(&byte) => tail!(STATES[usize::from(byte)]($lexer, $count)),
            None => tail!(self::failed($count)),
        }
    };
}

#[trampoline]
fn skip<const WIDTH: usize>(lexer: &mut Lexer, count: u64) -> u64 {
    lexer.text = &lexer.text[WIDTH..];
    tail!((lexer.state)(lexer, count + 1))
}

#[trampoline]
fn dispatch(lexer: &mut Lexer, count: u64) -> u64 {
    next!(lexer, count)
}

#[trampoline]
fn failed(count: u64) -> u64 {
    count + DEEP
}

#[test]
fn pointers_stand_in_statics_and_in_the_struct_that_they_take() {
    let run = |text: &[u8]| dispatch(&mut Lexer { state: tail_fn!(dispatch), text }, 0);
    let text = [0, 1, 9].repeat(DEEP as usize / 2);
    assert_eq!(on_a_small_stack(|| (run(&text), run(&[0, 2]))), (2 * DEEP, 1));
    assert_eq!(size_of::<Option<State>>(), size_of::<usize>());
}

#[trampoline]
type Then<'a, T> = dyn FnOnce(&mut Vec<T>) -> Result<usize, &'static str> + Send + 'a;

#[trampoline]
fn reverse<'a, T: Copy + Sync>(
    items: &'a [T],
    out: &mut Vec<T>,
    then: Box<Then<'a, T>>,
) -> Result<usize, &'static str> {
    let [first, rest @ ..] = items else { tail!(then(out)) };
    let then: Box<Then<T>> = Box::new(tail_fn!(move |out| {
        out.push(*first);
        tail!(then(out))
    }));
    reverse(rest, out, then)
}

#[test]
fn continuations_borrow_and_take_borrows() {
    let (items, mut out): (Vec<u64>, _) = ((0..DEEP).collect(), Vec::new());
    let length =
        on_a_small_stack(|| reverse(&items, &mut out, Box::new(tail_fn!(|out| Ok(out.len())))));
    assert_eq!((length, out[0]), (Ok(items.len()), DEEP - 1));
}

#[trampoline]
type Shared = dyn Fn(u64) -> u64;

#[trampoline]
type Counting = dyn FnMut(u64) -> u64;

#[trampoline]
type Once = dyn FnOnce(u64) -> u64;

struct Holder {
    shared: Box<Shared>,
    counting: Box<Counting>,
    table: Vec<Box<Shared>>,
}

#[trampoline]
fn call_held(holder: &mut Holder, way: u64) -> u64 {
    match way {
        0 => tail!((holder.shared)(way)),
        1 => tail!((holder.counting)(way)),
        _ => tail!(holder.table[0](way)),
    }
}

#[test]
fn a_value_in_a_place_is_borrowed_or_moved_as_its_kind_needs() {
    #[trampoline]
    fn call_once(holder: (Box<Once>,)) -> u64 {
        tail!((holder.0)(4))
    }

    let mut calls = 0;
    let counting = Box::new(tail_fn!(move |n: u64| -> u64 {
        calls += n;
        calls
    }));
    let mut holder = Holder {
        shared: Box::new(tail_fn!(failed)),
        counting,
        table: vec![Box::new(tail_fn!(|n| failed(n + 1)))],
    };
    assert_eq!([0, 1, 1, 2].map(|way| call_held(&mut holder, way)), [DEEP, 1, 2, DEEP + 3]);
    assert_eq!(call_once((Box::new(tail_fn!(failed)),)), DEEP + 4);
}

#[test]
fn shared_closures_call_each_other_through_rc() {
    #[trampoline]
    fn call(stage: &Rc<Shared>, n: u64) -> u64 {
        tail!(stage(n))
    }

    let mut stages: Vec<Rc<Shared>> = vec![Rc::new(tail_fn!(|n| n))];
    for _ in 0..1_000 {
        let next = Rc::clone(&stages[stages.len() - 1]);
        stages.push(Rc::new(tail_fn!(move |n| tail!(next.clone()(n + 1)))));
    }
    assert_eq!(call(&stages[1_000], 0), 1_000);
}

#[test]
fn the_callee_is_evaluated_before_the_arguments() {
    #[trampoline]
    type Op = fn(usize) -> usize;

    const OPS: [Op; 2] = [tail_fn!(|n| n), tail_fn!(|n| n + 100)];

    fn advance(pc: &mut usize) -> usize {
        *pc += 1;
        *pc
    }

    #[trampoline]
    fn indexed(mut pc: usize) -> usize {
        tail!(OPS[pc](advance(&mut pc)))
    }

    #[trampoline]
    fn named(mut op: Op) -> usize {
        tail!(op({
            op = OPS[1];
            size_of_val(&op) / size_of::<Op>()
        }))
    }

    assert_eq!((indexed(0), named(OPS[0])), (1, 1));
}

#[test]
fn an_alias_may_include_its_pointer_and_borrow_inside_a_parameter() {
    #[trampoline]
    type Boxed<'a> = Box<dyn FnOnce(Option<&str>) -> usize + 'a>;

    #[trampoline]
    type Borrowed<'a> = &'a dyn Fn(usize) -> usize;

    #[trampoline]
    fn call(then: Boxed<'_>, text: &str) -> usize {
        tail!(then(Some(text)))
    }

    fn measure(then: Borrowed<'_>) -> Boxed<'_> {
        Box::new(tail_fn!(move |text| tail!(then(text.map_or(0, str::len)))))
    }

    assert_eq!(call(measure(&tail_fn!(|length| length + 1)), "abc"), 4);
}

#[test]
fn a_borrowed_pointer_is_copied_so_that_its_table_can_be_passed_on() {
    struct Machine(Vec<Op>);

    #[trampoline]
    type Op = fn(&mut Machine, u64) -> u64;

    #[trampoline]
    fn next(machine: &mut Machine, n: u64) -> u64 {
        match machine.0.first() {
            Some(op) if n < DEEP => tail!(op(machine, n + 1)),
            _ => n,
        }
    }

    assert_eq!(on_a_small_stack(|| next(&mut Machine(vec![tail_fn!(next)]), 0)), DEEP);
}

#[test]
fn a_macro_calls_a_value_with_a_large_argument() {
    #[trampoline]
    type Total = fn([u64; 32]) -> u64;

    macro_rules! go {
        ($total:ident) => {
            tail!($total([2; 32]))
        };
    }

    #[trampoline]
    fn call(total: Total) -> u64 {
        go!(total)
    }

    assert_eq!(call(tail_fn!(|items| items.iter().sum())), 64);
}

#[test]
fn a_value_that_changes_needs_its_mut_and_one_that_cannot_may_be_read_by_its_arguments() {
    #[trampoline]
    type Measure = dyn FnMut(usize) -> usize;

    #[trampoline]
    fn call(mut first: Box<Measure>, second: Option<Box<Measure>>) -> usize {
        match second {
            None => tail!(first(1)),
            Some(second) => tail!(second(size_of_val(&*second))),
        }
    }

    let measure = |mut total: usize| -> Box<Measure> {
        Box::new(tail_fn!(move |n| {
            total += n;
            total
        }))
    };
    assert_eq!(call(measure(1), None), 2);
    assert_eq!(call(measure(1), Some(measure(0))), size_of::<usize>());
}

#[test]
fn a_place_behind_a_users_deref_is_reached_once() {
    #[trampoline]
    type Plain = fn(u32) -> u32;
    #[trampoline]
    type Boxed = Box<dyn Fn(u32) -> u32>;
    struct Fields {
        plain: Plain,
        boxed: Boxed,
    }
    struct Counted(Fields, std::cell::Cell<u32>);
    impl std::ops::Deref for Counted {
        type Target = Fields;
        fn deref(&self) -> &Fields {
            self.1.set(self.1.get() + 1);
            &self.0
        }
    }
    #[trampoline]
    fn call(counted: &Counted, is_plain: bool) -> u32 {
        if is_plain { tail!((counted.plain)(1_u32.pow(2))) } else { tail!((counted.boxed)(2)) }
    }

    let fields = Fields { plain: tail_fn!(|n| n), boxed: Box::new(tail_fn!(|n| n)) };
    let counted = Counted(fields, 0.into());
    assert_eq!((call(&counted, true), call(&counted, false), counted.1.get()), (1, 2, 2));
}
