//! The figures as SVG.

use crate::timing::Timing;
use plotters::prelude::*;
use std::error::Error;
use std::path::Path;
use tailcall_benches::Form;
use tailcall_benches::stack::DEPTHS;

type Drawn = Result<(), Box<dyn Error>>;

const FONT: (&str, i32) = ("sans-serif", 17);

/// Blues for this library, and other hues for the rest.
fn colour(form: Form) -> RGBColor {
    match form {
        Form::SelfLoop => RGBColor(0x12, 0x2E, 0x6B),
        Form::Group | Form::OpenGroup => RGBColor(0x1F, 0x63, 0xC6),
        Form::Open | Form::Table => RGBColor(0x6C, 0xB8, 0xF0),
        Form::Become => RGBColor(0x2E, 0x9E, 0x5B),
        Form::ByHand => RGBColor(0x8A, 0x8A, 0x8A),
        Form::Tailcall | Form::Tramp => RGBColor(0xE6, 0x8A, 0x1E),
        Form::Plain => RGBColor(0xC6, 0x28, 0x28),
    }
}

fn swatch(form: Form) -> impl Fn((i32, i32)) -> Rectangle<(i32, i32)> {
    move |(x, y)| Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour(form).filled())
}

/// A cluster of bars for each workload that `become` and `tailcall` can both express.
pub fn speed(timings: &[Timing], path: &Path) -> Drawn {
    let has_rivals =
        |timing: &&Timing| timing.of(Form::Become).and(timing.of(Form::Tailcall)).is_some();
    let shown: Vec<&Timing> = timings
        .iter()
        .filter(has_rivals)
        .filter(|timing| timing.of(Form::SelfLoop).is_none())
        .collect();
    let slowest = shown.iter().filter_map(|timing| timing.of(Form::Tailcall)).fold(0.0, f64::max);
    let bars: [(&str, &[Form]); 5] = [
        ("closed group", &[Form::Group]),
        ("open functions or table", &[Form::Open, Form::Table]),
        ("nightly become", &[Form::Become]),
        ("loop written by hand", &[Form::ByHand]),
        ("tailcall crate", &[Form::Tailcall]),
    ];

    let area = SVGBackend::new(path, (940, 520)).into_drawing_area();
    area.fill(&WHITE)?;
    // The axis runs on past the longest bar, to leave room for the legend.
    let mut chart = ChartBuilder::on(&area)
        .margin(14)
        .x_label_area_size(46)
        .y_label_area_size(140)
        .build_cartesian_2d(0.0..slowest * 1.5, shown.len() as f64 - 0.5..-0.5)?;
    let name = |row: &f64| {
        shown
            .get(row.round() as usize)
            .map(|timing| timing.name.replace('`', ""))
            .unwrap_or_default()
    };
    let mut mesh = chart.configure_mesh();
    mesh.disable_y_mesh()
        .max_light_lines(0)
        .y_labels(shown.len())
        .y_label_formatter(&name)
        .label_style(FONT);
    mesh.x_desc("nanoseconds per step (shorter is faster)").draw()?;
    for (index, (label, forms)) in bars.into_iter().enumerate() {
        let bar = |(row, timing): (usize, &&Timing)| {
            let (time, top) = (
                forms.iter().find_map(|&form| timing.of(form))?,
                row as f64 - 0.4 + index as f64 * 0.16,
            );
            Some(Rectangle::new([(0.0, top), (time, top + 0.16)], colour(forms[0]).filled()))
        };
        chart
            .draw_series(shown.iter().enumerate().filter_map(bar))?
            .label(label)
            .legend(swatch(forms[0]));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .label_font(FONT)
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}

pub fn stack(used: &[(Form, [usize; 6])], path: &Path) -> Drawn {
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
