% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_power}
\alias{saom_power}
\title{Power of an Actor-Oriented Model}
\description{
Simulates and refits many panels at assumed values, for power, bias and coverage. The data may have only their first wave.
}
\usage{
saom_power(
  model, at, keep = NULL, panels = 100, seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{keep}{A folder in which to keep the finished fits. Those that it has are not made again.}
  \item{panels}{The number of panels to simulate and fit.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_power} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{constraints}, \verb{converged}, \verb{failures}, \verb{notes}, \verb{panels}, \verb{parameters}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "small.toml")
saom_power(model, at = saom_fit(model), keep = tempfile(), panels = 3)
}
