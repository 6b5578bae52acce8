//! Code objects and their bytecode.

/// The opcodes, in the order of the handler table. Each operand is one byte.
#[allow(dead_code, reason = "the sample programs do not need every opcode")]
pub mod op {
    /// Pushes the constant with the operand's index.
    pub const CONST: u8 = 0;
    /// Pushes the variable with the operand's index.
    pub const LOAD: u8 = 1;
    /// Pops into the variable with the operand's index.
    pub const STORE: u8 = 2;
    pub const ADD: u8 = 3;
    pub const SUB: u8 = 4;
    pub const MUL: u8 = 5;
    pub const DIV: u8 = 6;
    /// Writes the top of the stack to the output, and leaves it there.
    pub const PUT: u8 = 7;
    pub const POP: u8 = 8;
    /// Returns the top of the stack.
    pub const RET: u8 = 9;
    /// Pops as many arguments as the operand says and then a function, and calls it.
    pub const CALL: u8 = 10;
    /// `CALL`, reusing the caller's frame.
    pub const TAILCALL: u8 = 11;
    /// Goes to the operand's offset.
    pub const JUMP: u8 = 12;
    /// Pops a number, and goes to the operand's offset if it is zero.
    pub const JUMP_IF_ZERO: u8 = 13;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Int(i64),
    /// An index into the program's code objects.
    Function(usize),
}

pub struct Code {
    pub bytecode: Vec<u8>,
    pub constants: Vec<Value>,
    /// The parameters come first.
    pub variables: Vec<&'static str>,
    pub parameters: usize,
}
