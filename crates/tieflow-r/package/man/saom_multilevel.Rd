% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_multilevel}
\alias{saom_multilevel}
\title{A Bayesian Multilevel Model of Several Groups}
\description{
Fits all groups in one model, in which the rates and the effects under \verb{multilevel$varying} differ between them. With one group it is a plain Bayesian fit. The package posterior takes the result as draws.
}
\usage{
saom_multilevel(
  model, keep = NULL, chains = NULL, ess = 400, max_sweeps = 50000, seed = NULL,
  threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{keep}{A folder in which to keep the chains. They continue from what it has.}
  \item{chains}{The chains, which run in parallel, as do the groups in each (default: 4, or 2 in a large study).}
  \item{ess}{Go on until each parameter of the population has this many effective draws, and an R-hat below 1.01.}
  \item{max_sweeps}{Stop each chain after this many sweeps.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_multilevel} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{chains}, \verb{checks}, \verb{constraints}, \verb{converged}, \verb{correlations}, \verb{draws}, \verb{failure}, \verb{groups}, \verb{notes}, \verb{parameters}, \verb{seed}, \verb{slopes}, \verb{sweeps}, \verb{thinning}, \verb{warmup}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
waves <- lapply(file.path(folder, sprintf("friendship\%d.csv", 1:4)), read.csv)
model <- list(
  actors = read.csv(file.path(folder, "actors.csv")),
  groups = list(
    autumn = list(first = waves[[1]], second = waves[[2]]),
    spring = list(first = waves[[3]], second = waves[[4]])
  ),
  network = list(friendship = list(waves = c("first", "second"), effects = c("density", "recip"))),
  multilevel = list(varying = "density")
)
saom_multilevel(model, keep = tempfile(), chains = 2, ess = 50)
}
