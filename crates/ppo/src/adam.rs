//! Adam (Kingma and Ba 2015).

const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-5;

pub(crate) struct Adam {
    /// The running means of the gradient, and of its square.
    moments: [Vec<f32>; 2],
    /// Each decay, to the power of the number of steps.
    biases: [f32; 2],
}

impl Adam {
    pub(crate) fn new(parameters: usize) -> Self {
        Self { moments: [vec![0.0; parameters], vec![0.0; parameters]], biases: [1.0; 2] }
    }

    /// Takes one step down a gradient, which is first shortened to at most the length `longest`.
    #[inline(always)]
    pub(crate) fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32, longest: f32) {
        // Denormal numbers are slow, and a bias or a moment that decays for ever would reach them.
        let flushed = |number: f32| if number.abs() < 1e-30 { 0.0 } else { number };
        let scale = (longest / (length(gradient) + 1e-6)).min(1.0);
        self.biases = [0, 1].map(|it| flushed(self.biases[it] * DECAYS[it]));
        let (rate, unbias) = (rate / (1.0 - self.biases[0]), 1.0 / (1.0 - self.biases[1]).sqrt());
        let [firsts, seconds] = &mut self.moments;
        for ((parameter, slope), (first, second)) in
            parameters.iter_mut().zip(gradient).zip(firsts.iter_mut().zip(seconds))
        {
            let slope = slope * scale;
            *first = flushed(DECAYS[0] * *first + (1.0 - DECAYS[0]) * slope);
            *second = flushed(DECAYS[1] * *second + (1.0 - DECAYS[1]) * slope * slope);
            *parameter -= rate * *first / (second.sqrt() * unbias + EPSILON);
        }
    }
}

/// The length of a vector that fills whole rows of lanes.
#[inline(always)]
fn length(vector: &[f32]) -> f32 {
    let mut sums = [0.0; crate::matrix::LANES];
    for row in vector.as_chunks::<{ crate::matrix::LANES }>().0 {
        sums.iter_mut().zip(row).for_each(|(sum, it)| *sum += it * it);
    }
    sums.iter().sum::<f32>().sqrt()
}
