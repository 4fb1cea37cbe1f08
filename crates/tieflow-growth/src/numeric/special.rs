//! Special functions, with their derivatives.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::{erf, gamma};

use super::jet::Jet;

/// The relative step of the central differences in a gamma law's shape.
const STEP: f64 = 1e-4;

/// `ln Γ(x)`.
pub(crate) fn ln_gamma<const N: usize>(x: Jet<N>) -> Jet<N> {
    let (at, h) = (x.value, STEP * x.value);
    let trigamma = (gamma::digamma(at + h) - gamma::digamma(at - h)) / (2.0 * h);
    x.apply(gamma::ln_gamma(at), gamma::digamma(at), trigamma)
}

/// One of the two regularised incomplete gamma functions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tail {
    /// `P(s, x)`: the chance that a gamma variable of rate 1 is below `x`.
    Lower,
    /// `Q = 1 - P`.
    Upper,
}

impl Tail {
    pub fn at(self, shape: f64, x: f64) -> f64 {
        let x = x.clamp(f64::MIN_POSITIVE, f64::MAX);
        let tail = match self {
            Self::Lower => gamma::checked_gamma_lr(shape, x),
            Self::Upper => gamma::checked_gamma_ur(shape, x),
        };
        tail.unwrap_or(f64::NAN)
    }

    /// The function of `x` for one shape. Its derivatives in the shape have no closed form.
    pub fn of_shape<const N: usize>(self, shape: Jet<N>) -> impl Fn(Jet<N>) -> Jet<N> {
        let (s, sign) = (shape.value, if self == Self::Lower { 1.0 } else { -1.0 });
        let (h, ln_gamma, digamma) = (STEP * s.min(1.0), gamma::ln_gamma(s), gamma::digamma(s));
        move |point| {
            let x = point.value;
            if x <= 0.0 {
                return Jet::constant(f64::from(self == Self::Upper));
            }
            let [below, value, above] = [s - h, s, s + h].map(|shape| self.at(shape, x));
            let density = sign * ((s - 1.0) * x.ln() - x - ln_gamma).exp();
            let mixed = density * (x.ln() - digamma);
            let partials = Jet {
                value,
                gradient: [(above - below) / (2.0 * h), density],
                hessian: [
                    [(above - 2.0 * value + below) / (h * h), mixed],
                    [mixed, density * ((s - 1.0) / x - 1.0)],
                ],
            };
            Jet::compose(partials, shape, point)
        }
    }
}

/// The logarithm of the chance that a standard normal variable is above `z`.
pub(crate) fn ln_normal_tail<const N: usize>(z: Jet<N>) -> Jet<N> {
    let (x, ln_density) = (z.value, -(z.value * z.value + TAU.ln()) / 2.0);
    // The hazard less `x`. Far out, it is Laplace's continued fraction.
    let (value, excess) = if x < 4.0 {
        let value = (erf::erfc(x / SQRT_2) / 2.0).ln();
        (value, (ln_density - value).exp() - x)
    } else {
        let excess = (1..=40).rev().fold(0.0, |rest, k| f64::from(k) / (x + rest));
        (ln_density - (x + excess).ln(), excess)
    };
    z.apply(value, -(x + excess), -(x + excess) * excess)
}

/// Hurwitz's zeta function: the sum of `k^-s` from `k = first` on, for `s` above 1 and up to 10.
pub(crate) fn zeta<const N: usize>(s: Jet<N>, first: usize) -> Jet<N> {
    // From here on, Euler and Maclaurin's formula with these B_2j / (2j)! is good to 1e-11.
    const FAR: usize = 24;
    const BERNOULLI: [f64; 4] = [1.0 / 12.0, -1.0 / 720.0, 1.0 / 30_240.0, -1.0 / 1_209_600.0];
    let q = first.max(FAR) as f64;
    let (mut tail, mut rising) = (Jet::constant(q) / (s + -1.0) + 0.5, s * q.recip());
    for (j, coefficient) in (0..).step_by(2).map(f64::from).zip(BERNOULLI) {
        tail += rising * coefficient;
        rising = rising * (s + (j + 1.0)) * (s + (j + 2.0)) * q.powi(-2);
    }
    (first..FAR).map(|k| (-s).power_of(k as f64)).sum::<Jet<N>>() + (-s).power_of(q) * tail
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn zeta_has_its_known_values() {
        let [two] = Jet::parameters([2.0]);
        assert!((zeta(two, 1).value - PI * PI / 6.0).abs() < 1e-13);
        assert!((zeta(two, 1).gradient[0] + 0.937_548_254_315_843_8).abs() < 1e-12);
        assert!(((zeta(two, 30) - zeta(two, 31)).value - 1.0 / 900.0).abs() < 1e-15);
    }

    #[test]
    fn the_normal_tail_has_its_known_values() {
        for (z, tail) in
            [(0.0, 0.5), (3.0, 1.349_898_031_630_1e-3), (10.0, 7.619_853_024_160_5e-24)]
        {
            let at = |z: f64| ln_normal_tail(Jet::parameters([z])[0]);
            let slope = (at(z + 1e-3) - at(z - 1e-3)) * 500.0;
            assert!((at(z).value - f64::ln(tail)).abs() < 1e-9);
            assert!((slope.value - at(z).gradient[0]).abs() < 1e-5);
            assert!((slope.gradient[0] - at(z).hessian[0][0]).abs() < 1e-5);
        }
    }

    #[test]
    fn the_tails_derivatives_match_differences() {
        for (tail, x) in [(Tail::Lower, 1e-4), (Tail::Upper, 0.5), (Tail::Upper, 6.0)] {
            let f = |ds: f64, dx: f64| {
                let [ln_shape, ln_x] = Jet::parameters([-1.5 + ds, f64::ln(x) + dx]);
                tail.of_shape(ln_shape.exp())(ln_x.exp()).ln()
            };
            for (k, (ds, dx)) in [(1e-3, 0.0), (0.0, 1e-3)].into_iter().enumerate() {
                let (at, slope) = (f(0.0, 0.0), (f(ds, dx) - f(-ds, -dx)) * 500.0);
                assert!((slope.value - at.gradient[k]).abs() < 1e-5);
                assert!((0..2).all(|j| (slope.gradient[j] - at.hessian[k][j]).abs() < 1e-4));
            }
        }
    }
}
