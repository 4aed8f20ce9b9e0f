//! Backpropagation: how each weight should change for the move played to become likelier.
//!
//! The loss is the cross-entropy, -ln p of that move. Its slope by a move's logit is the move's
//! probability, less 1 for the one played.

use vezir::human::inputs::{Inputs, MoveInputs, Rows};
use vezir::human::model::{
    FIRST, HABIT, Model, MovePass, PositionPass, SECOND, add_scaled, dot, probabilities,
};

/// Adds one sample's slopes to `gradient`, and returns its loss. Moves with a probability
/// below `negligible` are passed over, to save time.
#[inline(always)]
pub fn add_sample(
    model: &Model,
    inputs: &Inputs,
    played: usize,
    negligible: f32,
    gradient: &mut Model,
) -> f32 {
    let position = model.position_pass(inputs);
    let mut passes = Vec::with_capacity(inputs.moves.len());
    for mv in &inputs.moves {
        passes.push(model.move_pass(&position, mv));
    }
    let logits: Vec<f32> = passes.iter().map(|pass| pass.logit).collect();
    let chances = probabilities(&logits, 1.0);
    let unless_negligible = |&chance: &f32| if chance < negligible { 0.0 } else { chance };
    let mut logit_slopes: Vec<f32> = chances.iter().map(unless_negligible).collect();
    // The slopes must add up to 0. Otherwise every step would push all logits the same way, and the
    // weights would grow without end.
    logit_slopes[played] -= logit_slopes.iter().sum::<f32>();

    let mut slopes = PositionPass {
        context: [0.0; FIRST],
        board: [0.0; HABIT],
    };
    for ((mv, pass), slope) in inputs.moves.iter().zip(&passes).zip(logit_slopes) {
        if slope == 0.0 {
            continue;
        }
        let first_slopes = add_judgement(model, mv, pass, slope, gradient);
        add_scaled(&mut slopes.context, &first_slopes, 1.0);
        add_scaled(&mut slopes.board, &pass.key, slope);
        for key in mv.keys {
            add_scaled(&mut gradient.keys[key], &position.board, slope);
        }
    }
    add_to_rows(&mut gradient.context, &inputs.context, &slopes.context);
    let board_slopes = through_relu(slopes.board, &position.board);
    add_to_rows(&mut gradient.board, &inputs.board, &board_slopes);
    -chances[played].ln()
}

/// Goes back through the two layers, and returns the slopes of the first one's sums.
#[inline(always)]
fn add_judgement(
    model: &Model,
    mv: &MoveInputs,
    pass: &MovePass,
    slope: f32,
    gradient: &mut Model,
) -> [f32; FIRST] {
    add_scaled(&mut gradient.second_output, &pass.second, slope);
    add_scaled(&mut gradient.first_output, &pass.first, slope);

    let mut second_slopes = [0.0; SECOND];
    add_scaled(&mut second_slopes, &model.second_output, slope);
    let second_slopes = through_relu(second_slopes, &pass.second);
    add_scaled(&mut gradient.second_bias, &second_slopes, 1.0);

    let mut first_slopes = [0.0; FIRST];
    for (i, first_slope) in first_slopes.iter_mut().enumerate() {
        add_scaled(&mut gradient.second[i], &second_slopes, pass.first[i]);
        *first_slope = slope * model.first_output[i] + dot(&model.second[i], &second_slopes);
    }
    let first_slopes = through_relu(first_slopes, &pass.first);
    add_to_rows(&mut gradient.facts, &mv.facts, &first_slopes);
    first_slopes
}

/// An output that was cut off at 0 passes no slope back.
#[inline(always)]
fn through_relu<const N: usize>(mut slopes: [f32; N], outputs: &[f32; N]) -> [f32; N] {
    for i in 0..N {
        slopes[i] = if outputs[i] > 0.0 { slopes[i] } else { 0.0 };
    }
    slopes
}

#[inline(always)]
fn add_to_rows<const N: usize>(table: &mut [[f32; N]], rows: &Rows, slopes: &[f32; N]) {
    for &(row, weight) in &rows.active {
        add_scaled(&mut table[usize::from(row)], slopes, weight);
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};
    use vezir::human::inputs::Situation;
    use vezir::{Engine, Game};

    use super::*;

    #[test]
    fn the_slopes_are_those_of_finite_differences_in_every_part() {
        let mut game = Game::default();
        game.play_uci("e2e4 d7d5 g1f3").unwrap();
        let sight = Engine::new().unwrap().sight(&game).unwrap();
        let inputs = Inputs::of(&Situation::of(&game, 1300), Some(&sight));
        let mut rng = StdRng::seed_from_u64(1);
        let mut model: Box<Model> = bytemuck::zeroed_box();
        model
            .weights_mut()
            .fill_with(|| rng.random_range(-0.2..0.2));
        let mut gradient: Box<Model> = bytemuck::zeroed_box();
        add_sample(&model, &inputs, 3, 0.0, &mut gradient);

        let parts: [fn(&mut Model) -> &mut [f32]; 8] = [
            |model| model.context.as_flattened_mut(),
            |model| model.facts.as_flattened_mut(),
            |model| model.second.as_flattened_mut(),
            |model| &mut model.second_bias,
            |model| &mut model.first_output,
            |model| &mut model.second_output,
            |model| model.board.as_flattened_mut(),
            |model| model.keys.as_flattened_mut(),
        ];
        const NUDGE: f32 = 0.002;
        for (number, part) in parts.into_iter().enumerate() {
            let slopes = part(&mut gradient).iter().copied().enumerate();
            let (steepest, slope) = slopes
                .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
                .unwrap();
            let mut loss_after = |change: f32| {
                part(&mut model)[steepest] += change;
                add_sample(&model, &inputs, 3, 0.0, &mut bytemuck::zeroed_box())
            };
            let measured = (loss_after(NUDGE) - loss_after(-2.0 * NUDGE)) / (2.0 * NUDGE);
            loss_after(NUDGE);
            assert!(
                (measured / slope - 1.0).abs() < 0.05,
                "{number}: {measured} {slope}"
            );
        }
    }
}
