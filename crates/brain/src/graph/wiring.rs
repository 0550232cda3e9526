//! Circuits, and which can read which. A wiring serves a genotype's nodes and a grown body's parts alike.

use super::{Circuit, Source, Unit};

/// A unit's address: the index of its circuit, where the central circuit comes last, and its index in that circuit.
pub(super) type Address = (usize, usize);

/// All the circuits of a creature.
#[derive(Clone, Debug)]
pub struct Wiring {
    /// The local circuits, and then the central one.
    pub circuits: Vec<Circuit>,
    /// Each parent and child, by the indices of their circuits.
    pub joins: Vec<(usize, usize)>,
}

impl Wiring {
    pub(super) fn unit(&self, (circuit, index): Address) -> &Unit {
        &self.circuits[circuit].0[index]
    }

    pub(super) fn centre(&self) -> usize {
        self.circuits.len() - 1
    }

    /// The circuits in which a unit of `reader` looks for a source, whatever its tag.
    pub(super) fn scope(&self, reader: usize, source: Source) -> Vec<usize> {
        let joins = self.joins.iter();
        match source {
            Source::Constant | Source::Depth => Vec::new(),
            Source::Own(_) => vec![reader],
            Source::Parent(_) => joins.filter(|join| join.1 == reader).map(|join| join.0).collect(),
            Source::Child(_) => joins.filter(|join| join.0 == reader).map(|join| join.1).collect(),
            Source::Central(_) => vec![self.centre()],
            Source::Body(_) => (0..self.centre()).collect(),
        }
    }

    /// The units that a source stands for.
    pub(super) fn resolve(&self, reader: usize, source: Source) -> Vec<Address> {
        let Some(tag) = source.tag() else { return Vec::new() };
        let scope = self.scope(reader, source).into_iter();
        scope.filter_map(|circuit| Some((circuit, self.circuits[circuit].find(tag)?))).collect()
    }

    /// Per circuit and unit: whether the unit is one of `sinks` or has any effect on them.
    pub(super) fn upstream(&self, mut sinks: Vec<Address>) -> Vec<Vec<bool>> {
        let mut reached: Vec<Vec<bool>> = self.circuits.iter().map(|it| vec![false; it.0.len()]).collect();
        while let Some((circuit, unit)) = sinks.pop() {
            if !std::mem::replace(&mut reached[circuit][unit], true) {
                let inputs = self.circuits[circuit].0[unit].inputs.iter();
                sinks.extend(inputs.flat_map(|input| self.resolve(circuit, input.from)));
            }
        }
        reached
    }

    pub(super) fn addresses(&self) -> Vec<Address> {
        let circuits = self.circuits.iter().enumerate();
        circuits.flat_map(|(index, circuit)| (0..circuit.0.len()).map(move |unit| (index, unit))).collect()
    }
}
