% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_fit}
\alias{saom_fit}
\title{Fit a Stochastic Actor-Oriented Model}
\description{
Estimates a model of networks and behaviour. An interrupt returns the estimates so far. Unless a fit has \verb{converged}, its estimates are only where the search stopped.
}
\usage{
saom_fit(
  model, from = NULL, imputations = NULL, seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{from}{Estimates to start from, in any form that \verb{at} of \code{\link{saom_gof}} takes.}
  \item{imputations}{Impute the missing ties and scores this many times, fit each completed panel, and pool the fits by Rubin's rules; 20 to 50 are usual.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_fit} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{conditioned_on}, \verb{constraints}, \verb{converged}, \verb{covariance}, \verb{data_digest}, \verb{derivative}, \verb{estimator}, \verb{failure}, \verb{imputations}, \verb{influence}, \verb{max_convergence_ratio}, \verb{model}, \verb{notes}, \verb{parameters}, \verb{seed}, \verb{selection}, \verb{simulations}, \verb{statistics_covariance}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
fit <- saom_fit(file.path(folder, "small.toml"), seed = 2)
fit
coef(fit)
}
