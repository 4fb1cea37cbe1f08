//! Numbers that carry their first two derivatives, so that a likelihood is written only once.

use std::array::from_fn;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use tieflow_stats::Run;

/// A value with its gradient and Hessian in `N` parameters. Arithmetic applies the chain rule.
#[derive(Clone, Copy, Debug)]
pub struct Jet<const N: usize> {
    /// The value.
    pub value: f64,
    /// Its first derivatives.
    pub gradient: [f64; N],
    /// Its second derivatives.
    pub hessian: [[f64; N]; N],
}

impl<const N: usize> Jet<N> {
    /// Zero.
    pub const ZERO: Self = Self::constant(0.0);
    /// One.
    pub const ONE: Self = Self::constant(1.0);

    /// A number that no parameter affects.
    pub const fn constant(value: f64) -> Self {
        Self { value, gradient: [0.0; N], hessian: [[0.0; N]; N] }
    }

    /// The parameters themselves, at these values.
    pub fn parameters(values: [f64; N]) -> [Self; N] {
        from_fn(|k| Self { gradient: from_fn(|i| f64::from(i == k)), ..Self::constant(values[k]) })
    }

    /// This number with the derivatives in only its first `M` parameters.
    #[inline]
    pub(crate) fn truncated<const M: usize>(self) -> Jet<M> {
        const { assert!(M <= N) };
        let hessian = from_fn(|i| from_fn(|j| self.hessian[i][j]));
        Jet { value: self.value, gradient: from_fn(|k| self.gradient[k]), hessian }
    }

    /// A function of this number, given its value and two derivatives here.
    #[inline]
    pub fn apply(self, value: f64, slope: f64, curvature: f64) -> Self {
        let Self { gradient: g, hessian: h, .. } = self;
        let hessian = from_fn(|i| from_fn(|j| slope * h[i][j] + curvature * g[i] * g[j]));
        Self { value, gradient: g.map(|g| slope * g), hessian }
    }

    /// A function of two numbers, given its value and derivatives in them as `outer`.
    #[inline]
    pub(crate) fn compose(outer: Jet<2>, a: Self, b: Self) -> Self {
        let ([da, db], [[daa, dab], [_, dbb]]) = (outer.gradient, outer.hessian);
        let mut sum = a.apply(outer.value, da, daa) + b.apply(0.0, db, dbb);
        for (i, row) in sum.hessian.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                *entry += dab * (a.gradient[i] * b.gradient[j] + a.gradient[j] * b.gradient[i]);
            }
        }
        sum
    }

    /// The natural logarithm.
    #[inline]
    pub fn ln(self) -> Self {
        let inverse = self.value.recip();
        self.apply(self.value.ln(), inverse, -inverse * inverse)
    }

    /// The exponential.
    #[inline]
    pub fn exp(self) -> Self {
        let value = self.value.exp();
        self.apply(value, value, value)
    }

    /// `base` to the power of this number.
    #[inline]
    pub fn power_of(self, base: f64) -> Self {
        (self * base.ln()).exp()
    }

    #[inline]
    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            value: f(self.value, other.value),
            gradient: from_fn(|i| f(self.gradient[i], other.gradient[i])),
            hessian: from_fn(|i| from_fn(|j| f(self.hessian[i][j], other.hessian[i][j]))),
        }
    }
}

impl Jet<1> {
    /// The product of two functions that have a parameter each.
    #[inline]
    pub(crate) fn outer(self, other: Self) -> Jet<2> {
        let [(a, [da], [[daa]]), (b, [db], [[dbb]])] =
            [self, other].map(|jet| (jet.value, jet.gradient, jet.hessian));
        Jet {
            value: a * b,
            gradient: [da * b, a * db],
            hessian: [[daa * b, da * db], [da * db, a * dbb]],
        }
    }
}

impl<const N: usize> Add for Jet<N> {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl<const N: usize> Sub for Jet<N> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

#[expect(clippy::suspicious_arithmetic_impl, reason = "the product rule")]
impl<const N: usize> Mul for Jet<N> {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        let second = |i: usize, j: usize| {
            let cross = a.gradient[i] * b.gradient[j] + a.gradient[j] * b.gradient[i];
            a.value * b.hessian[i][j] + b.value * a.hessian[i][j] + cross
        };
        Self {
            value: a.value * b.value,
            gradient: from_fn(|i| a.value * b.gradient[i] + b.value * a.gradient[i]),
            hessian: from_fn(|i| from_fn(|j| second(i, j))),
        }
    }
}

impl<const N: usize> Div for Jet<N> {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        let inverse = other.value.recip();
        self * other.apply(inverse, -inverse * inverse, 2.0 * inverse * inverse * inverse)
    }
}

impl<const N: usize> Add<f64> for Jet<N> {
    type Output = Self;
    #[inline]
    fn add(self, term: f64) -> Self {
        Self { value: self.value + term, ..self }
    }
}

impl<const N: usize> Mul<f64> for Jet<N> {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        self.zip(self, |entry, _| entry * factor)
    }
}

impl<const N: usize> Neg for Jet<N> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<const N: usize> AddAssign for Jet<N> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const N: usize> Sum for Jet<N> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Self::add)
    }
}

/// The sum of a function over items, in parallel, and the same for any number of threads. It is NaN
/// if the run is cancelled.
pub(crate) fn parallel_sum<T: Sync, const N: usize>(
    items: &[T],
    run: &Run,
    term: impl Fn(&T) -> Jet<N> + Sync,
) -> Jet<N> {
    use rayon::prelude::*;
    let chunks = items.par_chunks(items.len().div_ceil(256).max(1));
    let sum = |chunk: &[T]| match run.is_cancelled() {
        true => Jet::constant(f64::NAN),
        false => chunk.iter().map(&term).sum(),
    };
    let sums: Vec<Jet<N>> = chunks.map(sum).collect();
    sums.into_iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivatives_match_differences() {
        let f = |x: f64, y: f64| {
            let [x, y] = Jet::parameters([x, y]);
            let [u, v] = Jet::parameters([x.value * y.value, y.value]);
            Jet::compose(u.exp() / v, x * y, y) + (x.power_of(3.0) - y * 0.1 + 1.0).ln()
        };
        let (h, at) = (1e-6, f(0.3, 1.7));
        for (k, (dx, dy)) in [(h, 0.0), (0.0, h)].into_iter().enumerate() {
            let slope = (f(0.3 + dx, 1.7 + dy) - f(0.3 - dx, 1.7 - dy)) * (0.5 / h);
            assert!((slope.value - at.gradient[k]).abs() < 1e-7);
            assert!((0..2).all(|j| (slope.gradient[j] - at.hessian[k][j]).abs() < 1e-7));
        }
    }
}
