//! Guessing from a variable's distinct values which of them stand for missing, or for a tie.

/// The codes that surveys use for no answer, beyond those of one digit.
const LONG_CODES: [f64; 14] =
    [77., 88., 97., 98., 99., 777., 888., 997., 998., 999., 8888., 9998., 9999., 99999.];

/// Takes the likely codes for missing out of ascending values: the usual ones that lie apart from
/// the rest.
pub(super) fn take_missing(values: &mut Vec<f64>) -> Vec<f64> {
    let is_negative_code =
        |&v: &f64| v.fract() == 0.0 && (-9.0..0.0).contains(&v) || LONG_CODES.contains(&-v);
    let negative = values.iter().take_while(|&v| is_negative_code(v)).count();
    // A scale such as -2 to 2 has its own negative values, and so has -1 against 1.
    let is_scale = match values[..] {
        [lowest, .., highest] => {
            lowest == -highest
                || negative > 1 && values[negative - 1] == -1.0 && values.contains(&0.0)
        }
        _ => true,
    };
    let has_others_below = values.get(negative).is_none_or(|&v| v < 0.0);
    let count = if is_scale || has_others_below { 0 } else { negative };
    let mut missing: Vec<_> = values.drain(..count).collect();

    let long = values.iter().rev().take_while(|v| LONG_CODES.contains(v)).count();
    let is_apart = |&k: &usize| k > 0 && values[k] - values[k - 1] > values[k - 1] - values[0];
    let first = (values.len() - long..values.len()).find(is_apart).or(match values[..] {
        [.., rest, 8.0, 9.0] if rest <= 6.0 => Some(values.len() - 2),
        [.., rest, 9.0] if rest <= 7.0 => Some(values.len() - 1),
        _ => None,
    });
    missing.extend(values.drain(first.unwrap_or(values.len())..));
    missing
}

/// The likely codes for missing among a network's ascending values, and those for a tie unless they
/// are the usual 1.
pub(super) fn of_network(values: &[f64]) -> (Vec<f64>, Option<Vec<f64>>) {
    // 10 and 11 are structural, except at the end of a scale or a count.
    let is_scale = values.contains(&8.0) && values.contains(&7.0);
    let is_structural = |v: f64| !is_scale && (v == 10.0 || v == 11.0);
    let mut rest: Vec<_> = values.iter().copied().filter(|&v| !is_structural(v)).collect();
    let missing = take_missing(&mut rest);
    let is_binary = rest.iter().all(|&v| v == 0.0 || v == 1.0);
    (missing, (!is_binary).then(|| rest.into_iter().filter(|&v| v > 0.0).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_codes_that_lie_apart_are_missing() {
        let missing = |values: &[f64]| take_missing(&mut values.to_vec());
        assert_eq!(missing(&[-9., 1., 2., 5., 98., 99.]), [-9., 98., 99.]);
        assert_eq!(missing(&[1., 2., 3., 8., 9.]), [8., 9.]);
        for real in [
            &[18., 60., 97., 99.][..],
            &[6., 7., 8., 9.],
            &[-1., 0., 1.],
            &[-2., -1., 0., 3.],
            &[9.],
        ] {
            assert!(missing(real).is_empty(), "{real:?}");
        }
    }

    #[test]
    fn structural_codes_are_no_ties() {
        assert_eq!(of_network(&[0., 1., 9., 10.]), (vec![9.], None));
        assert_eq!(of_network(&[0., 1., 2., 10.]), (vec![], Some(vec![1., 2.])));
    }
}
