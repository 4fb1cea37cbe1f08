% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_gof}
\alias{saom_gof}
\title{Goodness of Fit of an Actor-Oriented Model}
\description{
Compares degrees, triads, distances and scores with those of simulations from a fit.
}
\usage{
saom_gof(
  model, at, runs = 2000, by_period = FALSE, seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{runs}{The number of simulations.}
  \item{by_period}{Also test each period apart.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_gof} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{by_period}, \verb{conditional}, \verb{constraints}, \verb{notes}, \verb{runs}, \verb{seed}, \verb{tests}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "small.toml")
saom_gof(model, at = saom_fit(model), runs = 200)
}
