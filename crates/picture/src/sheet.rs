//! Pictures in rows, each over its caption: a filmstrip or a contact sheet.

use glam::{Vec3A, vec2};

use crate::{Image, View, color, text};

/// A sheet that is filled one panel at a time, in reading order.
pub struct Sheet {
    image: Image,
    paper: Vec3A,
    panel: [usize; 2],
    columns: usize,
    /// The pixels between panels, and the height of a caption's line.
    gap: usize,
    line: usize,
    filled: usize,
}

impl Sheet {
    /// The most pixels that a sheet may have.
    pub const MOST_PIXELS: usize = 64_000_000;

    /// A sheet with room for some `panels` of a view's size. There is none if it would pass [`Sheet::MOST_PIXELS`].
    pub fn new(view: &View, panels: usize, columns: usize) -> Option<Self> {
        let ([width, height], columns) = (view.size, columns.min(panels).max(1));
        let (gap, line) = (width.div_ceil(80), (width / 13).clamp(18, 40 + width / 100));
        let size = [columns * (width + gap) + gap, gap + panels.div_ceil(columns) * (height + line + gap)];
        let paper = color::hex(if view.is_dark { 0x0b0d10 } else { 0xffffff });
        let image =
            (size[0].checked_mul(size[1])? <= Self::MOST_PIXELS).then(|| Image::filled(size, paper))?;
        Some(Self { image, paper, panel: view.size, columns, gap, line, filled: 0 })
    }

    /// Adds the next panel, for which there must be room.
    pub fn add(&mut self, picture: &Image, caption: &str) {
        assert_eq!([picture.width, picture.height], self.panel, "a panel has the size of the sheet's view");
        let left = self.gap + self.filled % self.columns * (picture.width + self.gap);
        let top = self.top_of(self.filled / self.columns);
        let rows = self.image.pixels.chunks_mut(self.image.width).skip(top);
        for (row, pixels) in rows.zip(picture.pixels.chunks(picture.width)) {
            row[left..][..pixels.len()].copy_from_slice(pixels);
        }
        let (width, line) = (picture.width as f32, self.line as f32);
        let middle = vec2(left as f32 + width / 2.0, (top + picture.height) as f32 + 0.55 * line);
        text::draw(&mut self.image, caption, middle, 0.62 * line, width, color::ink_on(self.paper));
        self.filled += 1;
    }

    /// The sheet, without any rows that were left empty.
    pub fn finish(mut self) -> Image {
        self.image.height = self.top_of(self.filled.div_ceil(self.columns));
        self.image.pixels.truncate(self.image.width * self.image.height);
        self.image
    }

    fn top_of(&self, row: usize) -> usize {
        self.gap + row * (self.panel[1] + self.line + self.gap)
    }
}
