//! The processor's vector instructions, and running code with them.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16};

/// Names narrower instructions than the processor's best: `avx2` or `baseline`.
const VARIABLE: &str = "TIEFLOW_SIMD";

/// The instructions to use. The results are the same with any.
pub(super) fn level() -> Level {
    static LEVEL: LazyLock<Level> =
        LazyLock::new(|| named(&std::env::var(VARIABLE).unwrap_or_default()));
    *LEVEL
}

/// The best instructions that the processor has, up to those with a name.
pub(super) fn named(name: &str) -> Level {
    match name {
        #[cfg(target_arch = "x86_64")]
        "avx2" => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        "baseline" => Level::baseline(),
        _ => Level::new(),
    }
}

/// Evaluates an expression with the vector instructions of a `Level`. After `move` it takes the
/// variables that it names, which then stay in registers. Processors that have only SSE 4.2 get
/// those of SSE 2, as each version takes long to compile.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, move $simd:ident => $action:expr) => {
        dispatch!($level, $simd => move || $action; as_avx512, as_avx2, as_sse2)
    };
    ($level:expr, $simd:ident => $action:expr) => {
        dispatch!($level, $simd => || $action; as_avx512, as_avx2, as_sse2)
    };
    ($level:expr, $simd:ident => $closure:expr; $($cast:ident),+) => {
        match $level {
            $(level if let Some($simd) = level.$cast() => {
                fearless_simd::Simd::vectorize($simd, #[inline(always)] $closure)
            })+
            _ => unreachable!("every x86-64 processor has SSE 2"),
        }
    };
}
#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    ($level:expr, move $simd:ident => $action:expr) => {
        fearless_simd::dispatch!($level, $simd => $action)
    };
    ($level:expr, $simd:ident => $action:expr) => {
        fearless_simd::dispatch!($level, $simd => $action)
    };
}
pub(super) use dispatch;

/// The entries of a table at some places, of which only the lowest four bits count. It is quicker
/// if all are known to be in the `first_half`.
#[inline(always)]
pub(super) fn look_up<S: Simd>(
    simd: S,
    table: f32x16<S>,
    places: i32x16<S>,
    first_half: bool,
) -> f32x16<S> {
    let (table, places) = (table.to_array(), places.to_array());
    #[cfg(target_arch = "x86_64")]
    if let Some(found) = x86::look_up(simd.level(), &table, &places, first_half) {
        return f32x16::load_array_ref(simd, &found);
    }
    let length = table.len() >> usize::from(first_half);
    f32x16::from_fn(simd, |lane| table[places[lane] as usize % length])
}

/// The portable instruction moves bytes, which takes several times as long.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{Level, f32x8, f32x16, i32x16, kernel};

    #[inline(always)]
    pub fn look_up(
        level: Level,
        table: &[f32; 16],
        places: &[i32; 16],
        first_half: bool,
    ) -> Option<[f32; 16]> {
        if let Some(simd) = level.as_avx512() {
            let places = i32x16::load_array_ref(simd, places).into();
            let found = whole(simd, f32x16::load_array_ref(simd, table).into(), places);
            return Some(f32x16::simd_from(simd, found).to_array());
        }
        let simd = level.as_avx2()?;
        let (low, high) = f32x16::load_array_ref(simd, table).split();
        let high = if first_half { low } else { high };
        let (first, second) = i32x16::load_array_ref(simd, places).split();
        let first = f32x8::simd_from(simd, half(simd, low.into(), high.into(), first.into()));
        let second = f32x8::simd_from(simd, half(simd, low.into(), high.into(), second.into()));
        Some(first.combine(second).to_array())
    }

    kernel!(
        #[inline(always)]
        fn whole(simd: Avx512, table: __m512, places: __m512i) -> __m512 {
            _mm512_permutexvar_ps(places, table)
        }
    );

    kernel!(
        #[inline(always)]
        fn half(simd: Avx2, low: __m256, high: __m256, places: __m256i) -> __m256 {
            let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(places));
            let low = _mm256_permutevar8x32_ps(low, places);
            _mm256_blendv_ps(low, _mm256_permutevar8x32_ps(high, places), is_high)
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_read_alike_on_any_processor() {
        let table: [f32; 16] = std::array::from_fn(|k| 0.5 * k as f32);
        let all: [i32; 16] = std::array::from_fn(|k| 7 * k as i32 - 20);
        let cases = [(all, false), (all.map(|place| place.rem_euclid(8)), true)];
        let levels = ["", "avx2", "baseline"].map(named);
        for (level, (places, first_half)) in levels.into_iter().flat_map(|l| cases.map(|c| (l, c)))
        {
            let found = dispatch!(level, simd => {
                let table = f32x16::load_array_ref(simd, &table);
                look_up(simd, table, i32x16::load_array_ref(simd, &places), first_half).to_array()
            });
            assert_eq!(found, places.map(|place| table[place.rem_euclid(16) as usize]));
        }
    }
}
