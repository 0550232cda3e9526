//! A finished picture.

use std::io::{self, Write};

use glam::Vec3A;

use crate::color;

/// Pixels of red, green and blue (sRGB), in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The pixels in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// All the rows, one after another.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub(crate) fn filled([width, height]: [usize; 2], color: Vec3A) -> Self {
        Self { width, height, pixels: vec![color::to_bytes(color); width * height] }
    }

    /// Paints over a pixel, if the image has it.
    pub(crate) fn blend(&mut self, x: i32, y: i32, color: Vec3A, opacity: f32) {
        if (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = color::to_bytes(color::from_bytes(*pixel).lerp(color, opacity));
        }
    }

    /// Writes the image as a PNG file.
    pub fn write_png(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(output, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
