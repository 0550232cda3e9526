//! The one way to read any genome.

use crate::Decoder;
use crate::sites::Cursor;

/// Hands out a genome's numbers, one after another.
///
/// Ask for the same things in the same order whatever the answers, and ignore those that turn out not to be needed.
/// A change in one gene then never shifts the meaning of another.
pub struct Genes<'a>(pub(crate) Source<'a>);

pub(crate) enum Source<'a> {
    /// No genome: records what the decoder asks for.
    Layout(&'a mut Layout),
    Numbers(&'a mut dyn Iterator<Item = f32>),
    Sites(Cursor<'a>),
}

/// Marks where genes of one type begin, in a genome of sites.
#[derive(Clone, Copy, Debug)]
pub struct Codon {
    /// The codon is the site `code`, followed by `255 − code`.
    pub code: u8,
    /// How many genes of this type a founder is given. A direct genome always has exactly this many.
    pub count: usize,
}

/// The fields and codons that a decoder asks for, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// Groups of fields that belong together, such as the weights into one neuron.
    pub units: Vec<Vec<Field>>,
    pub codons: Vec<Codon>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    Choice(usize),
    Real([f32; 2]),
    Weight { spread: f32, from: Option<usize> },
}

impl Layout {
    pub(crate) fn of<P>(decode: &Decoder<P>) -> Self {
        let mut layout = Self::default();
        decode(&mut Genes(Source::Layout(&mut layout)));
        layout
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = Field> {
        self.units.iter().flatten().copied()
    }
}

impl Genes<'_> {
    /// Reads a choice among `0..count`, whose values have no order.
    pub fn choice(&mut self, count: usize) -> usize {
        (self.read(Field::Choice(count.max(1))) as usize).min(count.max(1) - 1)
    }

    /// Reads a number from `low` to `high`.
    pub fn real(&mut self, low: f32, high: f32) -> f32 {
        self.read(Field::Real([low, high]))
    }

    /// Reads a weight, which is about `spread` from zero in founders and may grow by mutation.
    pub fn weight(&mut self, spread: f32) -> f32 {
        self.read(Field::Weight { spread, from: None })
    }

    /// Reads the weight of a signal that comes from `unit`, counted from zero. Grafting takes the weight with that unit.
    #[doc(hidden)]
    pub fn weight_from(&mut self, unit: Option<usize>, spread: f32) -> f32 {
        self.read(Field::Weight { spread, from: unit })
    }

    /// Starts a unit: a group of genes that belong together, such as the weights into one neuron. In a direct genome,
    /// crossover cuts only between units, and grafting takes one unit.
    pub fn begin_unit(&mut self) {
        if let Source::Layout(layout) = &mut self.0 {
            layout.units.push(Vec::new());
        }
    }

    /// Calls `read` on each gene that begins with `codon`, and collects the results.
    #[doc(hidden)]
    pub fn each<T>(&mut self, codon: Codon, read: impl Fn(&mut Genes) -> T) -> Vec<T> {
        match &mut self.0 {
            Source::Sites(cursor) => return cursor.each(codon, read),
            Source::Layout(layout) => layout.codons.push(codon),
            Source::Numbers(_) => {}
        }
        let gene = |_| {
            self.begin_unit();
            read(self)
        };
        (0..codon.count).map(gene).collect()
    }

    #[inline]
    fn read(&mut self, field: Field) -> f32 {
        match &mut self.0 {
            Source::Numbers(numbers) => numbers.next().expect("a decoder always asks for the same things"),
            Source::Sites(cursor) => cursor.read(field),
            Source::Layout(layout) => {
                match layout.units.last_mut() {
                    Some(unit) => unit.push(field),
                    None => layout.units.push(vec![field]),
                }
                if let Field::Real([low, _]) = field { low } else { 0.0 }
            }
        }
    }
}
