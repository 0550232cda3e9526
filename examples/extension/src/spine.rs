//! A body encoding.

use rabbitstew::{BoxTree, Encoding, Hinge, Rejection, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The least and the greatest length of a segment, its thickness, and the gap at each hinge, in metres.
const LENGTHS: (f32, f32) = (0.1, 0.5);
const THICKNESS: f32 = 0.1;
const GAP: f32 = 0.05;

/// A row of boxes, whose number and lengths evolve. Each hinge bends either up and down or from side to side.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Spine {
    /// The most segments.
    #[schemars(range(min = 2, max = 30))]
    most_segments: usize,
}

impl Default for Spine {
    fn default() -> Self {
        Self { most_segments: 8 }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Segment {
    length: f32,
    bends_sideways: bool,
}

fn segment(stream: &mut Stream) -> Segment {
    Segment { length: stream.between(LENGTHS.0, LENGTHS.1), bends_sideways: stream.chance(0.5) }
}

impl Encoding for Spine {
    type Genes = Vec<Segment>;
    type Phenotype = BoxTree;

    fn random(&self, stream: &mut Stream) -> Vec<Segment> {
        (0..2 + stream.below(self.most_segments - 1)).map(|_| segment(stream)).collect()
    }

    fn mutate(&self, genes: &Vec<Segment>, rate: f32, stream: &mut Stream) -> Vec<Segment> {
        let (mut genes, place) = (genes.clone(), stream.below(genes.len()));
        match stream.below(3) {
            _ if !stream.chance(rate) => {}
            0 if genes.len() < self.most_segments => genes.insert(place, segment(stream)),
            1 if genes.len() > 2 => drop(genes.remove(place)),
            _ => genes[place] = segment(stream),
        }
        genes
    }

    fn check(&self, genes: &Vec<Segment>) -> Result<(), String> {
        let fits = (2..=self.most_segments).contains(&genes.len())
            && genes.iter().all(|it| (LENGTHS.0..=LENGTHS.1).contains(&it.length));
        fits.then_some(())
            .ok_or_else(|| format!("a spine has 2 to {} segments of 0.1 to 0.5 m", self.most_segments))
    }

    fn develop(&self, genes: &Vec<Segment>) -> Result<BoxTree, Rejection> {
        let (sides, mass) =
            (|it: &Segment| [it.length, THICKNESS, THICKNESS], |it: &Segment| 5.0 * it.length);
        let (mut body, mut tail) = (BoxTree::new(sides(&genes[0]), mass(&genes[0])), -genes[0].length / 2.0);
        for (parent, segment) in genes[1..].iter().enumerate() {
            let axis = if segment.bends_sideways { [0.0, 0.0, 1.0] } else { [0.0, 1.0, 0.0] };
            let hinge =
                Hinge { place: [tail - GAP / 2.0, 0.0, 0.0], axis, limit: 0.8, torque: 10.0, speed: 6.0 };
            body.attach(
                parent,
                hinge,
                [tail - GAP - segment.length / 2.0, 0.0, 0.0],
                sides(segment),
                mass(segment),
            );
            tail -= GAP + segment.length;
        }
        Ok(body)
    }
}
