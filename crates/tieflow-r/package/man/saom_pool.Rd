% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_pool}
\alias{saom_pool}
\title{Pool the Fits of Several Imputations}
\description{
Pools the fits of one model to your own imputations of one panel, by Rubin's rules. The result is a fit. \code{\link{saom_fit}} with \verb{imputations} also makes the imputations.
}
\usage{
saom_pool(
  fits, threads = NULL, out = NULL
)
}
\arguments{
  \item{fits}{A list of fits, or of the paths of their JSON.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_pool} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{conditioned_on}, \verb{constraints}, \verb{converged}, \verb{covariance}, \verb{data_digest}, \verb{derivative}, \verb{estimator}, \verb{failure}, \verb{imputations}, \verb{influence}, \verb{max_convergence_ratio}, \verb{model}, \verb{notes}, \verb{parameters}, \verb{seed}, \verb{selection}, \verb{simulations}, \verb{statistics_covariance}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
fit_of <- function(estimate) {
  data.frame(
    variable = "advice", "function" = "evaluation", effect = "recip", estimate = estimate, se = 0.2
  )
}
saom_pool(lapply(c(1.1, 1.3, 1.2), fit_of))
}
