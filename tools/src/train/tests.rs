//! The trainer against two second opinions: the engine for its scores, finite differences for its gradients.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use vezir::chess::{Color, Position};
use vezir::network::{
    Difference, Evaluator, FIRST_OUTPUTS, Isa, LayerStack, Network, Placement, Shape, output_bucket,
};
use vezir::with_cpu;

use super::batch::Batch;
use super::loss::SCALES;
use super::optimiser::{floats, floats_mut};
use super::stack::OUTPUT_SCALE;
use super::strip::PAIRS;
use super::student::{Student, stack_gradient};
use super::task::GradientArgs;
use super::transformer::{ONE, row_gradient};
use crate::data::packed::PackedPosition;

pub const FULL_SHAPE: Shape = Shape {
    width: 128,
    ..Shape::LARGEST
};

/// From random games that like to capture, so that they reach every output bucket.
pub fn positions(count: usize) -> Vec<Position> {
    let mut rng = SmallRng::seed_from_u64(1);
    let mut position = Position::start();
    let next = |_| {
        let moves = position.legal_moves();
        let capture = moves
            .iter()
            .find(|&&mv| position.is_noisy(mv) && rng.random());
        let next = capture
            .or(moves.choose(&mut rng))
            .map(|&mv| position.play(mv));
        position = next
            .filter(|next| next.halfmove_clock() < 30)
            .unwrap_or(Position::start());
        position
    };
    (0..count).map(next).collect()
}

/// With no row left at zero.
pub fn random_model(shape: Shape) -> Student {
    let mut student = Student::random(shape, 1).unwrap();
    let mut rng = SmallRng::seed_from_u64(2);
    for tile in &mut student.tiles {
        floats_mut(&mut tile.own).fill_with(|| rng.random_range(-0.1..0.1));
    }
    student.round();
    student
}

fn assert_scores_equal_the_engines(student: &mut Student, network: &Network) {
    student.round();
    let positions = positions(700);
    let mut evaluator = Evaluator::new(network);
    let mut batch = Batch::default();
    // The batch has its own order, so each sample carries the engine's score along as its target.
    let label = |position| {
        PackedPosition::new(
            position,
            evaluator.restart(network, position).value() as i16,
        )
    };
    let packed: Vec<_> = positions.iter().map(label).collect();
    for isa in Isa::available() {
        with_cpu!(isa, cpu => batch.fill(cpu, student.shape, &packed).unwrap());
        let scores = with_cpu!(isa, cpu => student.scores(cpu, &batch).unwrap());
        assert!(batch.targets.iter().all(|targets| !targets.is_empty()) && scores.len() == 700);
        for (score, engine) in scores {
            // The engine drops the fraction.
            assert!(
                (score - f32::from(engine)).abs() < 1.01,
                "{score} against {engine}, {:?}",
                student.shape
            );
        }
    }
}

#[test]
fn the_trainer_scores_as_the_engine_does() {
    for shape in [
        Shape::plain(256),
        Shape {
            pawn_pairs: true,
            ..Shape::plain(128)
        },
        FULL_SHAPE,
        Shape {
            king_buckets: 2,
            ..Shape::plain(128)
        },
    ] {
        let mut student = random_model(shape);
        let network = Network::from_bytes(&student.export().unwrap().to_bytes()).unwrap();
        assert_scores_equal_the_engines(&mut student, &network);
        // Taken up again with all that can be added, it scores the same.
        let grown = Shape {
            tactics: true,
            pawn_pairs: true,
            ..shape
        };
        assert_scores_equal_the_engines(&mut Student::import(&network, grown).unwrap(), &network);
    }
    let shipped = Network::embedded().unwrap();
    assert_scores_equal_the_engines(
        &mut Student::import(&shipped, shipped.shape()).unwrap(),
        &shipped,
    );
}

#[test]
fn a_step_leaves_the_accumulators_that_a_fresh_pass_would() {
    let mut student = random_model(FULL_SHAPE);
    let cpu = vezir::network::Portable;
    let args = GradientArgs {
        loss_power: 2.0,
        sparsity: 0.0,
        typical_slope: 7.0,
        stochastic_rounding: false,
    };
    let packed: Vec<_> = positions(600)
        .iter()
        .map(|position| PackedPosition::new(position, 100))
        .collect();
    let mut batches: [Batch; 3] = Default::default();
    batches
        .iter_mut()
        .zip(packed.chunks(200))
        .for_each(|(batch, some)| batch.fill(cpu, FULL_SHAPE, some).unwrap());
    let mut strips = student.accumulate(cpu, &batches[0]).unwrap();
    // The shared weights reach the rounded ones a step late, so the second step moves nothing.
    for (pair, rate) in batches.windows(2).zip([0.05, 0.0]) {
        let findings = student.differentiate(cpu, &pair[0], &mut strips, args);
        student
            .descend(cpu, &findings, [&pair[0], &pair[1]], &mut strips, rate)
            .unwrap();
    }
    student.round();
    let fresh = student.accumulate(cpu, &batches[2]).unwrap();
    for &number in batches[2]
        .king_buckets
        .iter()
        .flat_map(|accumulators| &accumulators.numbers)
    {
        for (kept, fresh) in strips.0.iter().zip(&fresh.0) {
            assert_eq!(
                bytemuck::bytes_of(&kept[usize::from(number)]),
                bytemuck::bytes_of(&fresh[usize::from(number)])
            );
        }
    }
}

/// A weight to nudge.
#[derive(Clone, Copy)]
enum Nudged {
    Row { feature: usize, column: usize },
    First { product: usize, output: usize },
    Small(usize),
}

/// The loss by its definition, in doubles, for samples of one output bucket.
struct Definition {
    network: Network,
    small: LayerStack,
    args: GradientArgs,
    bucket: usize,
    samples: Vec<PackedPosition>,
}

fn features(shape: Shape, board: &Placement, color: Color) -> Vec<usize> {
    Difference::default().active(shape, board)[color.index()]
        .iter()
        .map(|&feature| feature.into())
        .collect()
}

impl Definition {
    fn finite_difference(&self, weight: Nudged) -> f64 {
        const STEP: f64 = 1e-7;
        let loss = |step| {
            self.samples
                .iter()
                .map(|sample| self.loss(sample, weight, step))
                .sum::<f64>()
        };
        (loss(STEP) - loss(-STEP)) / (2.0 * STEP)
    }

    /// Rounding has no gradient, so each product is the rounded one plus what the nudge adds to the exact one.
    fn products(&self, board: &Placement, color: Color, weight: Nudged, step: f64) -> Vec<f64> {
        let sums = self.network.accumulate(board, color);
        let mut nudged: Vec<f64> = sums.iter().map(|&sum| sum.into()).collect();
        if let Nudged::Row { feature, column } = weight
            && features(FULL_SHAPE, board, color).contains(&feature)
        {
            nudged[column] += step * 128.0;
        }
        // A sum right at a limit counts as clipped.
        let clip = |sum: f64| sum.clamp(1e-3, 127.0 - 1e-3) / 128.0;
        let product = |i: usize| {
            let j = sums.len() / 2 + i;
            let rounded = f64::from(sums[i].clamp(0, 127) * sums[j].clamp(0, 127) / 128) / 128.0;
            rounded + clip(nudged[i]) * clip(nudged[j])
                - clip(sums[i].into()) * clip(sums[j].into())
        };
        (0..sums.len() / 2).map(product).collect()
    }

    fn loss(&self, sample: &PackedPosition, weight: Nudged, step: f64) -> f64 {
        let board = sample.unpack().unwrap();
        let products = Color::ALL
            .map(|color| self.products(&board, color, weight, step))
            .concat();
        let nudged = if let Nudged::Small(index) = weight {
            floats(std::slice::from_ref(&self.small)).get(index)
        } else {
            None
        };
        let small = |value: &f32| {
            f64::from(*value)
                + if nudged.is_some_and(|it| std::ptr::eq(it, value)) {
                    step
                } else {
                    0.0
                }
        };

        let mut second = self.small.second_bias.each_ref().map(small);
        let mut score = 0.0;
        let stack = &self.small;
        let bytes = self.network.first_weights(self.bucket);
        for (i, bias) in stack.first_bias.iter().enumerate() {
            let mut y = small(bias);
            y += products
                .iter()
                .enumerate()
                .map(|(p, x)| x * f64::from(bytes[p / 4][i][p % 4]) / 64.0)
                .sum::<f64>();
            if let Nudged::First {
                product,
                output: nudged,
            } = weight
            {
                y += if nudged == i {
                    step * products[product]
                } else {
                    0.0
                };
            }
            score += y * small(&stack.skip[i]);
            for (j, sum) in second.iter_mut().enumerate() {
                *sum += y.clamp(0.0, 1.0) * small(&stack.second[i][j]);
                *sum += (y * y).min(1.0) * small(&stack.second[FIRST_OUTPUTS + i][j]);
            }
        }
        score += second
            .iter()
            .zip(&self.small.output)
            .map(|(z, weight)| z.clamp(0.0, 1.0) * small(weight))
            .sum::<f64>();
        let errors = SCALES.map(|scale| {
            let expect = |score: f64| 1.0 / (1.0 + (-score / f64::from(scale)).exp());
            (expect(score * f64::from(OUTPUT_SCALE)) - expect(sample.score().into()))
                .abs()
                .powf(self.args.loss_power)
        });
        errors.iter().sum::<f64>() + self.args.sparsity * products.iter().sum::<f64>()
    }
}

/// The root of the squared differences, relative to that of the squared truths.
fn relative_error(truth_and_found: impl Iterator<Item = (f64, f32)>) -> f64 {
    let add = |(wrong, all), (truth, found): (f64, f32)| {
        (
            wrong + (truth - f64::from(found)).powi(2),
            all + truth * truth,
        )
    };
    let (wrong, all): (f64, f64) = truth_and_found.fold((0.0, 0.0), add);
    (wrong / all).sqrt()
}

/// The rows' gradients pass through bytes, and so are right only to a few percent.
fn assert_gradients_equal_finite_differences(args: GradientArgs, row_tolerance: f64) {
    const BUCKET: usize = 5;
    let mut student = random_model(FULL_SHAPE);
    let mut rng = SmallRng::seed_from_u64(3);
    let mut batch = Batch::default();
    let chosen = positions(900)
        .into_iter()
        .filter(|position| output_bucket(position.occupied().len()) == BUCKET);
    // One block and a short one.
    let samples: Vec<_> = chosen
        .take(41)
        .map(|position| PackedPosition::new(&position, rng.random_range(-400..400)))
        .collect();
    assert_eq!(samples.len(), 41);
    let network = student.export().unwrap();
    let small = student.stacks[BUCKET].small.values[0];
    let active = features(FULL_SHAPE, &samples[0].unpack().unwrap(), Color::White);
    let definition = Definition {
        network,
        small,
        args,
        bucket: BUCKET,
        samples,
    };
    let mut truths = |count, pick: &mut dyn FnMut(&mut SmallRng) -> Nudged| -> Vec<_> {
        (0..count)
            .map(|_| pick(&mut rng))
            .map(|weight| (weight, definition.finite_difference(weight)))
            .collect()
    };
    // Most of the small layers' weights are in two matrices, and none of the others may go untested.
    let place =
        |weight: &f32| (std::ptr::from_ref(weight).addr() - std::ptr::from_ref(&small).addr()) / 4;
    let arrays: [&[f32]; _] = [
        &small.first_bias,
        &small.skip,
        &small.second[3],
        &small.second[20],
        &small.second_bias,
        &small.output,
    ];
    let mut groups: Vec<_> = arrays
        .into_iter()
        .map(|array| {
            (
                1e-3,
                truths(6, &mut |rng| {
                    Nudged::Small(place(array.choose(rng).unwrap()))
                }),
            )
        })
        .collect();
    groups.push((
        1e-3,
        truths(40, &mut |rng| Nudged::First {
            product: rng.random_range(0..128),
            output: rng.random_range(0..FIRST_OUTPUTS),
        }),
    ));
    let pawn_pairs = FULL_SHAPE.first_pawn_pair();
    for kind in [
        0..FULL_SHAPE.piece_features(),
        FULL_SHAPE.piece_features()..pawn_pairs,
        pawn_pairs..usize::MAX,
    ] {
        let features: Vec<_> = active
            .iter()
            .filter(|feature| kind.contains(feature))
            .collect();
        let mut pick = |rng: &mut SmallRng| Nudged::Row {
            feature: **features.choose(rng).unwrap(),
            column: rng.random_range(0..128),
        };
        groups.push((row_tolerance, truths(40, &mut pick)));
    }

    for isa in Isa::available() {
        with_cpu!(isa, cpu => batch.fill(cpu, FULL_SHAPE, &definition.samples).unwrap());
        let mut strips = with_cpu!(isa, cpu => student.accumulate(cpu, &batch).unwrap());
        // A step that moves nothing finds the scales of the bytes.
        let findings = with_cpu!(isa, cpu => student.differentiate(cpu, &batch, &mut strips, args));
        with_cpu!(isa, cpu => student.descend(cpu, &findings, [&batch; 2], &mut strips, 0.0).unwrap());
        let findings = with_cpu!(isa, cpu => student.differentiate(cpu, &batch, &mut strips, args));
        let gradient = stack_gradient(FULL_SHAPE, &findings, BUCKET);
        let scales = student.byte_scales(args);
        let found = |weight| match weight {
            Nudged::Small(index) => floats(&gradient.small)[index],
            Nudged::First { product, output } => gradient.first[product][output],
            Nudged::Row { feature, column } => {
                let half = column / 64;
                let tile = column % 64 / PAIRS;
                let i = column % PAIRS;
                row_gradient(&strips.0[tile], batch.users(feature))[half][i]
                    / scales[tile][half][i]
                    / ONE
            }
        };
        for (index, (tolerance, truths)) in groups.iter().enumerate() {
            let error =
                relative_error(truths.iter().map(|&(weight, truth)| (truth, found(weight))));
            assert!(
                error < *tolerance,
                "group {index} is wrong by {error} on {}",
                isa.name()
            );
        }
    }
}

#[test]
fn gradients_equal_finite_differences() {
    let args = GradientArgs {
        loss_power: 2.0,
        sparsity: 0.0,
        typical_slope: 12.0,
        stochastic_rounding: false,
    };
    assert_gradients_equal_finite_differences(args, 0.06);
    let args = GradientArgs {
        loss_power: 2.5,
        sparsity: 0.01,
        stochastic_rounding: true,
        ..args
    };
    assert_gradients_equal_finite_differences(args, 0.08);
}

#[test]
fn gradients_too_small_for_a_byte_survive_only_stochastic_rounding() {
    let student = random_model(Shape::plain(128));
    let mut batch = Batch::default();
    let cpu = vezir::network::Portable;
    batch
        .fill(
            cpu,
            student.shape,
            &[PackedPosition::new(&Position::start(), 300); 4096],
        )
        .unwrap();
    let feature = features(
        student.shape,
        &Placement::of(&Position::start()),
        Color::White,
    )[0];
    let gradient = |typical_slope, stochastic_rounding| {
        let args = GradientArgs {
            loss_power: 2.0,
            sparsity: 0.0,
            typical_slope,
            stochastic_rounding,
        };
        let mut strips = student.accumulate(cpu, &batch).unwrap();
        student.differentiate(cpu, &batch, &mut strips, args);
        floats(&row_gradient(&strips.0[0], batch.users(feature)))
            .iter()
            .map(|sum| sum / typical_slope as f32)
            .collect::<Vec<_>>()
    };
    let error = |found: Vec<f32>| {
        relative_error(gradient(4.0, false).into_iter().map(f64::from).zip(found))
    };
    let nearest = error(gradient(0.03, false));
    let stochastic = error(gradient(0.03, true));
    assert!(nearest > 0.5 && stochastic < 0.15, "{nearest} {stochastic}");
}
