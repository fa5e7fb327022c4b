//! Draws the peers' tables: one panel per element size.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::peers::{NAMES, Table};

const PANEL: (u32, u32) = (440, 270);
const HEADER_HEIGHT: u32 = 70;
const TICKS: [f64; 8] = [0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0];
const FONT: &str = "sans-serif";
/// In the order of [`NAMES`], and distinct to colour-blind readers.
const COLOURS: [RGBColor; NAMES.len()] = [
    RGBColor(0, 90, 181),
    RGBColor(190, 190, 190),
    RGBColor(70, 70, 70),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(0, 158, 115),
];

pub fn draw(file: &Path, tables: &[Table]) -> Result<()> {
    let panel_rows = tables.len().div_ceil(2);
    let size = (2 * PANEL.0, HEADER_HEIGHT + panel_rows as u32 * PANEL.1);
    let page = SVGBackend::new(file, size).into_drawing_area();
    page.fill(&WHITE)?;
    let (header, body) = page.split_vertically(HEADER_HEIGHT);

    let title = "Bit-reversal permutation in place, one thread: nanoseconds per element (lower is better)";
    header.draw(&Text::new(title, (20, 14), (FONT, 20)))?;
    for (index, name) in NAMES.into_iter().enumerate() {
        let left = 20 + 140 * index as i32;
        header.draw(&PathElement::new([(left, 52), (left + 26, 52)], stroke(index)))?;
        header.draw(&Text::new(name, (left + 32, 46), (FONT, 17)))?;
    }
    for (area, table) in body.split_evenly((panel_rows, 2)).iter().zip(tables) {
        draw_panel(area, table)?;
    }
    Ok(page.present()?)
}

fn draw_panel(area: &DrawingArea<SVGBackend, plotters::coord::Shift>, table: &Table) -> Result<()> {
    let bits = || table.lines.iter().map(|line| line.bits);
    let times = || table.lines.iter().flat_map(|line| line.nanoseconds.iter().copied());
    let lengths = bits().min().unwrap_or(0)..bits().max().unwrap_or(0);
    let nanoseconds = times().fold(f64::INFINITY, f64::min) / 1.2..times().fold(0.0, f64::max) * 1.2;
    let ticks = TICKS.into_iter().filter(|tick| nanoseconds.contains(tick)).collect();
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{}-byte elements", table.element_bytes), (FONT, 18))
        .margin(12)
        .x_label_area_size(38)
        .y_label_area_size(42)
        .build_cartesian_2d(lengths, nanoseconds.log_scale().with_key_points(ticks))?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(RGBColor(232, 232, 232))
        .label_style((FONT, 15))
        .x_desc("log2 of the length")
        .y_label_formatter(&|time| time.to_string())
        .draw()?;
    // Backwards, so that bitrev's line is on top.
    for index in (0..NAMES.len()).rev() {
        let points = table.lines.iter().filter_map(|line| Some((line.bits, *line.nanoseconds.get(index)?)));
        chart.draw_series(LineSeries::new(points, stroke(index)))?;
    }
    Ok(())
}

fn stroke(contender: usize) -> ShapeStyle {
    COLOURS[contender].stroke_width(if contender == 0 { 4 } else { 2 })
}
