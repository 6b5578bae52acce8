use super::*;

fn run(constants: &[Value], bytecode: &[u8]) -> Result<Value, Fault> {
    let [_, foo] = foo();
    handlers::run(&mut Machine::new(&[code(0, &["v"], constants, &[bytecode]), foo]))
}

#[test]
fn foo_of_3_and_6_is_45() {
    let program = foo();
    let mut vm = Machine::new(&program);
    assert_eq!((handlers::run(&mut vm), vm.output), (Ok(Int(45)), vec![45]));
}

#[test]
fn guest_tail_calls_need_no_more_stack_or_heap() {
    let heap_after = |count: i64| {
        let program = sum(count);
        let mut vm = Machine::new(&program);
        assert_eq!(handlers::run(&mut vm), Ok(Int(count * (count + 1) / 2)));
        (vm.callers.capacity(), vm.frame.stack.capacity(), vm.frame.locals.capacity())
    };
    let small_stack = std::thread::Builder::new().stack_size(64 << 10);
    assert_eq!(
        small_stack.spawn(move || heap_after(10_000_000)).unwrap().join().unwrap(),
        heap_after(10)
    );
}

#[test]
fn the_other_opcodes() {
    let bytecode = [CONST, 0, JUMP, 5, RET, CONST, 1, CONST, 1, POP, DIV, RET];
    assert_eq!(run(&[Int(84), Int(2)], &bytecode), Ok(Int(42)));
}

#[test]
fn mistakes_are_typed_errors() {
    assert_eq!(run(&[], &[ADD]), Err(Fault::StackUnderflow));
    assert_eq!(run(&[], &[CALL, 0]), Err(Fault::StackUnderflow));
    assert_eq!(run(&[], &[CONST, 0]), Err(Fault::BadOperand));
    assert_eq!(run(&[Function(1)], &[CONST, 0, PUT]), Err(Fault::BadOperand));
    assert_eq!(run(&[Int(1)], &[CONST, 0, CALL, 0]), Err(Fault::BadOperand));
    assert_eq!(
        run(&[Function(1)], &[CONST, 0, TAILCALL, 0]),
        Err(Fault::ArgumentCount { expected: 2, given: 0 })
    );
    assert_eq!(run(&[Int(0)], &[CONST, 0, CONST, 0, DIV]), Err(Fault::DivisionByZero));
    assert_eq!(run(&[Int(i64::MAX)], &[CONST, 0, CONST, 0, ADD]), Err(Fault::Overflow));
    assert_eq!(run(&[], &[LOAD, 0]), Err(Fault::Unassigned("v")));
    assert_eq!(run(&[], &[99]), Err(Fault::BadOpcode(99)));
    assert_eq!(run(&[], &[JUMP, 9]), Err(Fault::RanOffTheEnd));
}
