//! The figures as SVG.

use crate::Outcome;
use crate::timing::Timing;
use plotters::prelude::*;
use std::path::Path;
use tailcall_benches::Form;
use tailcall_benches::stack::DEPTHS;

const FONT: (&str, i32) = ("sans-serif", 17);

/// Blues for this library, and other hues for the rest.
fn colour(form: Form) -> RGBColor {
    match form {
        Form::SelfLoop => RGBColor(0x12, 0x2E, 0x6B),
        Form::Group | Form::OpenGroup => RGBColor(0x1F, 0x63, 0xC6),
        Form::Open | Form::Table => RGBColor(0x6C, 0xB8, 0xF0),
        Form::Become => RGBColor(0x2E, 0x9E, 0x5B),
        Form::ByHand => RGBColor(0x8A, 0x8A, 0x8A),
        Form::Tailcall | Form::Thunks | Form::Tramp => RGBColor(0xE6, 0x8A, 0x1E),
        Form::Plain => RGBColor(0xC6, 0x28, 0x28),
    }
}

fn swatch(form: Form) -> impl Fn((i32, i32)) -> Rectangle<(i32, i32)> {
    move |(x, y)| Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour(form).filled())
}

/// What the speed chart shows. Of two forms under one label, it shows the slower.
const SERIES: [(&str, &[Form]); 6] = [
    ("self loop", &[Form::SelfLoop]),
    ("group", &[Form::Group, Form::OpenGroup]),
    ("open functions or table", &[Form::Open, Form::Table]),
    ("nightly become", &[Form::Become]),
    ("loop written by hand", &[Form::ByHand]),
    ("tailcall crate", &[Form::Tailcall]),
];

/// The time of the slowest of `forms`, as a multiple of the fastest rival's.
fn relative(timing: &Timing, forms: &[Form]) -> Option<f64> {
    let times = |forms: &[Form]| -> Vec<f64> {
        forms.iter().filter_map(|&form| timing.best_of(form)).collect()
    };
    let slowest = times(forms).into_iter().reduce(f64::max)?;
    Some(slowest / times(&Form::PEERS).into_iter().reduce(f64::min)?)
}

/// A row of dots for every workload, with this library's largest losses first.
pub fn speed(timings: &[Timing], path: &Path) -> Outcome {
    let loss = |timing: &Timing| relative(timing, &Form::OURS).unwrap_or(0.0);
    let mut rows: Vec<&Timing> = timings.iter().collect();
    rows.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
    let all =
        || rows.iter().flat_map(|row| SERIES.map(|(_, forms)| relative(row, forms))).flatten();
    let (least, most) = (all().fold(1.0, f64::min), all().fold(1.0, f64::max));

    let area = SVGBackend::new(path, (940, 110 + 28 * rows.len() as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let (legend, area) = area.split_vertically(36);
    let mut left = 40;
    for (label, forms) in SERIES {
        legend.draw(&Circle::new((left, 22), 5, colour(forms[0]).filled()))?;
        legend.draw(&Text::new(label, (left + 10, 16), FONT))?;
        left += 44 + 7 * label.len() as i32;
    }

    let ticks = (-2..8).map(|power| 2_f64.powi(power)).collect();
    let mut chart = ChartBuilder::on(&area)
        .margin(14)
        .x_label_area_size(46)
        .y_label_area_size(170)
        .build_cartesian_2d(
            (least / 1.2..most * 1.2).log_scale().with_key_points(ticks),
            rows.len() as f64 - 0.5..-0.5,
        )?;
    let name = |row: &f64| {
        rows.get(row.round() as usize).map(|row| row.name.replace('`', "")).unwrap_or_default()
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_label_formatter(&|times| format!("{times}x"))
        .y_labels(rows.len())
        .y_label_formatter(&name)
        .label_style(FONT)
        .x_desc("time, as a multiple of the fastest rival's (left is faster)")
        .draw()?;
    for (index, (_, forms)) in SERIES.into_iter().enumerate() {
        // Each series is a little lower than the last, so that equal times do not hide each other.
        let dot = |(row, timing): (usize, &&Timing)| {
            let at = (relative(timing, forms)?, row as f64 - 0.25 + index as f64 * 0.1);
            Some(Circle::new(at, 5, colour(forms[0]).filled()))
        };
        chart.draw_series(rows.iter().enumerate().filter_map(dot))?;
    }
    Ok(area.present()?)
}

pub fn stack(used: &[(Form, [usize; 6])], path: &Path) -> Outcome {
    let area = SVGBackend::new(path, (860, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(14)
        .margin_right(40)
        .x_label_area_size(46)
        .y_label_area_size(100)
        .build_cartesian_2d((1_u64..100_000).log_scale(), (50_usize..20_000_000).log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_desc("calls in the chain")
        .y_desc("bytes of stack, debug build")
        .draw()?;
    for &(form, bytes) in used {
        let line = LineSeries::new(DEPTHS.into_iter().zip(bytes), colour(form).stroke_width(2));
        chart.draw_series(line)?.label(form.name()).legend(swatch(form));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(FONT)
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
