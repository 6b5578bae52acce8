//! Byte scanners of 3 to 50 states.

/// Counts words, and numbers in the high bits.
pub mod words {
    scanner! { "word scanner" reads crate::inputs::prose, from between;
        between { b'0'..=b'9' => number + 1 << 32, b' ' | b'\n' => between + 0, _ => word + 1 }
        word { b' ' | b'\n' => between + 0, _ => word + 0 }
        number { b'0'..=b'9' => number + 0, _ => between + 0 }
    }
}

/// Counts tokens.
pub mod json {
    scanner! { "JSON scanner" reads crate::inputs::json, from value;
        value {
            b'"' => string + 1, b'-' | b'0'..=b'9' => integer + 1, b'a'..=b'z' => keyword + 1,
            b' ' | b'\n' => value + 0, _ => value + 1,
        }
        string { b'"' => value + 0, b'\\' => escape + 0, _ => string + 0 }
        escape { _ => string + 0 }
        integer {
            b'0'..=b'9' => integer + 0, b'.' => fraction + 0, b'e' => exponent + 0, _ => value + 1,
        }
        fraction { b'0'..=b'9' => fraction + 0, b'e' => exponent + 0, _ => value + 1 }
        exponent { b'0'..=b'9' | b'+' | b'-' => exponent + 0, _ => value + 1 }
        keyword { b'a'..=b'z' => keyword + 0, _ => value + 1 }
    }
}

/// Counts characters, and errors in the high bits.
pub mod utf8 {
    const ERROR: u64 = 1 << 32;

    scanner! { "UTF-8 validator" reads crate::inputs::prose, from lead;
        lead {
            0..=0x7F => lead + 1, 0xC2..=0xDF => last + 1, 0xE0 => after_e0 + 1,
            0xED => after_ed + 1, 0xE1..=0xEC | 0xEE..=0xEF => two_more + 1,
            0xF0 => after_f0 + 1, 0xF1..=0xF3 => three_more + 1, 0xF4 => after_f4 + 1,
            _ => lead + ERROR,
        }
        last { 0x80..=0xBF => lead + 0, _ => lead + ERROR }
        two_more { 0x80..=0xBF => last + 0, _ => lead + ERROR }
        three_more { 0x80..=0xBF => two_more + 0, _ => lead + ERROR }
        after_e0 { 0xA0..=0xBF => last + 0, _ => lead + ERROR }
        after_ed { 0x80..=0x9F => last + 0, _ => lead + ERROR }
        after_f0 { 0x90..=0xBF => two_more + 0, _ => lead + ERROR }
        after_f4 { 0x80..=0x8F => two_more + 0, _ => lead + ERROR }
    }
}

/// Fifty states with no structure: its cycles have many entries, and half its jumps go backwards.
pub mod tangle {
    scanner! { "50-state tangle" reads crate::inputs::settings, from s0;
        s0 { b'\n' => s0 + 1, b'0'..=b'9' => s19 + 2, _ => s7 + 4 }
        s1 { b'\n' => s1 + 1, b'0'..=b'9' => s9 + 2, _ => s18 + 1 }
        s2 { b'\n' => s0 + 1, b'0'..=b'9' => s25 + 6, _ => s29 + 3 }
        s3 { b'\n' => s0 + 1, b'0'..=b'9' => s14 + 6, _ => s40 + 3 }
        s4 { b'\n' => s1 + 1, b'0'..=b'9' => s49 + 3, _ => s1 + 1 }
        s5 { b'\n' => s1 + 1, b'0'..=b'9' => s13 + 2, _ => s12 + 3 }
        s6 { b'\n' => s1 + 1, b'0'..=b'9' => s12 + 3, _ => s23 + 3 }
        s7 { b'\n' => s1 + 1, b'0'..=b'9' => s40 + 8, _ => s34 + 3 }
        s8 { b'\n' => s0 + 1, b'0'..=b'9' => s38 + 4, _ => s45 + 4 }
        s9 { b'\n' => s2 + 1, b'0'..=b'9' => s15 + 3, _ => s6 + 2 }
        s10 { b'\n' => s1 + 1, b'0'..=b'9' => s17 + 2, _ => s17 + 3 }
        s11 { b'\n' => s0 + 1, b'0'..=b'9' => s18 + 6, _ => s28 + 3 }
        s12 { b'\n' => s2 + 1, b'0'..=b'9' => s12 + 5, _ => s39 + 4 }
        s13 { b'\n' => s2 + 1, b'0'..=b'9' => s18 + 5, _ => s0 + 4 }
        s14 { b'\n' => s0 + 1, b'0'..=b'9' => s14 + 4, _ => s11 + 3 }
        s15 { b'\n' => s0 + 1, b'0'..=b'9' => s5 + 2, _ => s22 + 4 }
        s16 { b'\n' => s2 + 1, b'0'..=b'9' => s17 + 6, _ => s33 + 4 }
        s17 { b'\n' => s2 + 1, b'0'..=b'9' => s21 + 3, _ => s44 + 2 }
        s18 { b'\n' => s0 + 1, b'0'..=b'9' => s26 + 3, _ => s5 + 4 }
        s19 { b'\n' => s1 + 1, b'0'..=b'9' => s11 + 4, _ => s16 + 4 }
        s20 { b'\n' => s2 + 1, b'0'..=b'9' => s37 + 4, _ => s27 + 2 }
        s21 { b'\n' => s1 + 1, b'0'..=b'9' => s6 + 8, _ => s38 + 1 }
        s22 { b'\n' => s2 + 1, b'0'..=b'9' => s14 + 4, _ => s49 + 2 }
        s23 { b'\n' => s0 + 1, b'0'..=b'9' => s21 + 3, _ => s10 + 3 }
        s24 { b'\n' => s1 + 1, b'0'..=b'9' => s1 + 2, _ => s21 + 3 }
        s25 { b'\n' => s2 + 1, b'0'..=b'9' => s5 + 4, _ => s32 + 3 }
        s26 { b'\n' => s0 + 1, b'0'..=b'9' => s20 + 4, _ => s43 + 3 }
        s27 { b'\n' => s0 + 1, b'0'..=b'9' => s49 + 7, _ => s4 + 4 }
        s28 { b'\n' => s2 + 1, b'0'..=b'9' => s43 + 8, _ => s15 + 1 }
        s29 { b'\n' => s1 + 1, b'0'..=b'9' => s39 + 3, _ => s26 + 4 }
        s30 { b'\n' => s1 + 1, b'0'..=b'9' => s8 + 4, _ => s37 + 4 }
        s31 { b'\n' => s2 + 1, b'0'..=b'9' => s10 + 4, _ => s48 + 1 }
        s32 { b'\n' => s1 + 1, b'0'..=b'9' => s2 + 5, _ => s9 + 2 }
        s33 { b'\n' => s1 + 1, b'0'..=b'9' => s23 + 4, _ => s20 + 1 }
        s34 { b'\n' => s1 + 1, b'0'..=b'9' => s13 + 5, _ => s31 + 2 }
        s35 { b'\n' => s0 + 1, b'0'..=b'9' => s3 + 2, _ => s42 + 1 }
        s36 { b'\n' => s2 + 1, b'0'..=b'9' => s10 + 6, _ => s3 + 2 }
        s37 { b'\n' => s2 + 1, b'0'..=b'9' => s2 + 6, _ => s14 + 4 }
        s38 { b'\n' => s2 + 1, b'0'..=b'9' => s15 + 4, _ => s25 + 1 }
        s39 { b'\n' => s0 + 1, b'0'..=b'9' => s33 + 4, _ => s36 + 4 }
        s40 { b'\n' => s2 + 1, b'0'..=b'9' => s12 + 5, _ => s47 + 2 }
        s41 { b'\n' => s0 + 1, b'0'..=b'9' => s28 + 5, _ => s8 + 4 }
        s42 { b'\n' => s0 + 1, b'0'..=b'9' => s14 + 5, _ => s19 + 4 }
        s43 { b'\n' => s0 + 1, b'0'..=b'9' => s41 + 5, _ => s30 + 2 }
        s44 { b'\n' => s1 + 1, b'0'..=b'9' => s12 + 2, _ => s41 + 1 }
        s45 { b'\n' => s1 + 1, b'0'..=b'9' => s16 + 3, _ => s2 + 2 }
        s46 { b'\n' => s0 + 1, b'0'..=b'9' => s26 + 8, _ => s13 + 3 }
        s47 { b'\n' => s0 + 1, b'0'..=b'9' => s20 + 2, _ => s24 + 3 }
        s48 { b'\n' => s2 + 1, b'0'..=b'9' => s7 + 6, _ => s35 + 4 }
        s49 { b'\n' => s2 + 1, b'0'..=b'9' => s41 + 8, _ => s46 + 1 }
    }
}
