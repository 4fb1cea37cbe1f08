//! Why saved fits cannot be pooled.

use crate::estimate::Fit;

/// Saved fits that cannot be pooled. They are given by their names.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum PoolError {
    #[error("pooling needs two or more fits, and has {0}")]
    TooFew(usize),
    #[error("`{0}` lacks the standard errors (`se`) that pooling needs")]
    NoErrors(String),
    #[error("`{0}` did not converge; fit that imputation again, or leave it out")]
    NotConverged(String),
    #[error(
        "`{}` and `{}` are fits of the same data, and a meta-analysis needs separate studies; leave one out",
        .0[0], .0[1]
    )]
    SameData([String; 2]),
    #[error(
        "`{variable}` has another `tie_rule` or kind in `{}` than in `{}`, so its parameters do not mean the same; pool each kind apart",
        fits[0], fits[1]
    )]
    OtherKind { fits: [String; 2], variable: String },
    #[error("`{}` and `{}` are one fit, and each imputation needs its own; leave one out", .0[0], .0[1])]
    SameFit([String; 2]),
    #[error("`{0}` is already pooled; give the fits of single imputations")]
    AlreadyPooled(String),
    #[error("`{}` and `{}` were fitted by different methods, and imputations need one", .0[0], .0[1])]
    OtherEstimator([String; 2]),
    #[error("no two of the fits share a parameter; give their variables the same names")]
    NothingShared,
    #[error(
        "only one of `{}` and `{}` has `{parameter}`, and imputations need one model",
        fits[0], fits[1]
    )]
    OtherModel { fits: [String; 2], parameter: String },
}

impl PoolError {
    /// What every kind of pooling needs.
    pub(super) fn check(fits: &[(String, Fit)]) -> Result<(), Self> {
        let lacks_errors = |fit: &Fit| {
            !fit.has_failed() && !fit.parameters.iter().any(|own| own.se.is_some_and(|se| se > 0.0))
        };
        match fits.iter().find(|(_, fit)| lacks_errors(fit)) {
            _ if fits.len() < 2 => Err(Self::TooFew(fits.len())),
            Some((name, _)) => Err(Self::NoErrors(name.clone())),
            None => Ok(()),
        }
    }
}
