//! The state of a running program.

use crate::code::{Code, Value};

#[derive(Debug, PartialEq)]
pub enum Fault {
    StackUnderflow,
    BadOpcode(u8),
    /// An index with no constant, variable or function, or a value of the wrong kind.
    BadOperand,
    Unassigned(&'static str),
    ArgumentCount {
        expected: usize,
        given: usize,
    },
    DivisionByZero,
    Overflow,
    RanOffTheEnd,
}

pub struct Frame<'program> {
    pub code: &'program Code,
    pub stack: Vec<Value>,
    pub locals: Vec<Option<Value>>,
}

pub struct Machine<'program> {
    program: &'program [Code],
    pub frame: Frame<'program>,
    /// The suspended frames, each with the offset at which it goes on.
    pub callers: Vec<(Frame<'program>, usize)>,
    pub output: Vec<i64>,
}

impl<'program> Frame<'program> {
    fn new(code: &'program Code) -> Self {
        Self { code, stack: Vec::new(), locals: vec![None; code.variables.len()] }
    }

    pub fn byte(&self, offset: usize) -> Result<u8, Fault> {
        self.code.bytecode.get(offset).copied().ok_or(Fault::RanOffTheEnd)
    }

    pub fn operand(&self, pc: usize) -> Result<usize, Fault> {
        self.byte(pc + 1).map(usize::from)
    }

    pub fn pop(&mut self) -> Result<Value, Fault> {
        self.stack.pop().ok_or(Fault::StackUnderflow)
    }

    pub fn pop_int(&mut self) -> Result<i64, Fault> {
        match self.pop()? {
            Value::Int(number) => Ok(number),
            Value::Function(_) => Err(Fault::BadOperand),
        }
    }
}

impl<'program> Machine<'program> {
    /// A machine that is about to run the first code object.
    pub fn new(program: &'program [Code]) -> Self {
        Self { program, frame: Frame::new(&program[0]), callers: Vec::new(), output: Vec::new() }
    }

    /// Suspends the current frame until the callee returns to `resume_at`.
    pub fn push_frame(&mut self, arguments: usize, resume_at: usize) -> Result<(), Fault> {
        let (code, base) = self.callee(arguments)?;
        let mut callee = Frame::new(code);
        for (local, argument) in
            callee.locals.iter_mut().zip(self.frame.stack.drain(base..).skip(1))
        {
            *local = Some(argument);
        }
        self.callers.push((std::mem::replace(&mut self.frame, callee), resume_at));
        Ok(())
    }

    /// Gives the current frame, and the memory that it already has, to the callee.
    pub fn reuse_frame(&mut self, arguments: usize) -> Result<(), Fault> {
        let (code, base) = self.callee(arguments)?;
        let frame = &mut self.frame;
        frame.locals.clear();
        frame.locals.extend(frame.stack.drain(..).skip(base + 1).map(Some));
        frame.locals.resize(code.variables.len(), None);
        frame.code = code;
        Ok(())
    }

    /// The function under the arguments, and where it is on the stack.
    fn callee(&self, given: usize) -> Result<(&'program Code, usize), Fault> {
        let base = self.frame.stack.len().checked_sub(given + 1).ok_or(Fault::StackUnderflow)?;
        let Value::Function(index) = self.frame.stack[base] else { return Err(Fault::BadOperand) };
        let code = self.program.get(index).ok_or(Fault::BadOperand)?;
        if code.parameters != given {
            return Err(Fault::ArgumentCount { expected: code.parameters, given });
        }
        Ok((code, base))
    }
}
