//! Small programs with one hazard each, crossed with the forms and the spellings of a call.
//!
//! Each has a control: the same program without the hazard. That one must be accepted, so that
//! refusing everything does not pass.

mod form;
pub mod invalid;
pub mod moved_bodies;
pub mod operands;
mod render;
mod ring;
pub mod rivals;
pub mod unseen_calls;

use crate::judge::{Expectation, Trial};
use form::Form;
use ring::Ring;

pub struct Hazard {
    kind: &'static str,
    fits: fn(Form) -> bool,
    plant: fn(&mut Ring),
    expectation: Expectation,
}

/// So many seeds in a row try each hazard in each form that it fits.
pub fn seeds_for_every_form(hazards: &[Hazard]) -> u64 {
    (hazards.len() * Form::all().count()) as u64
}

pub fn trial(hazards: &[Hazard], seed: u64, has_hazard: bool) -> Trial {
    let (round, index) = (seed / hazards.len() as u64, seed % hazards.len() as u64);
    let hazard = &hazards[index as usize];
    let forms: Vec<Form> = Form::all().filter(|form| (hazard.fits)(*form)).collect();
    let mut ring = Ring::new(forms[(round % forms.len() as u64) as usize], seed, has_hazard);
    (hazard.plant)(&mut ring);
    let code = ring.render();
    Trial {
        kind: format!("{}{}", hazard.kind, ring.hazard_or("", " (control)")),
        details: format!("{:?}, {:?}, {:?}", ring.form.home, ring.form.mark, ring.spelling),
        seed,
        plain: format!("mod plain_{seed} {{\n{}}}", render::unmarked(&code)),
        marked: format!("mod marked_{seed} {{\n{code}}}"),
        with_become: None,
        expectation: ring.hazard_or(hazard.expectation, Expectation::Agrees),
    }
}
