% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_test}
\alias{saom_test}
\title{Tests of an Actor-Oriented Model}
\description{
Wald and score tests, heterogeneity over time, and the relative importance of effects.
}
\usage{
saom_test(
  model, at, runs = 10000, wald = NULL, add = NULL, seed = NULL, threads = NULL,
  out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{runs}{The number of simulations.}
  \item{wald}{A Wald test that these are zero, as in 'egoX(v); altX(v)' or 'egoX(v) - altX(v)'. There may be several.}
  \item{add}{A score test of an effect that was left out, as in cycle3 or 'alcohol: indeg(friendship)'. There may be several.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_test} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{conditional}, \verb{constraints}, \verb{importance}, \verb{joint_score_test}, \verb{notes}, \verb{one_step}, \verb{runs}, \verb{score_tests}, \verb{seed}, \verb{time_test}, \verb{wald_tests}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "small.toml")
saom_test(model, at = saom_fit(model), add = "friendship: cycle3", wald = "recip; transTrip")
}
