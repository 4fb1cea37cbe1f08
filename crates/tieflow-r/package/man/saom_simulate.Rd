% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_simulate}
\alias{saom_simulate}
\title{Simulate an Actor-Oriented Model}
\description{
Simulates a model's statistics at given parameter values.
}
\usage{
saom_simulate(
  model, at, waves = NULL, networks = NULL, runs = 1000, scores = FALSE,
  changes = FALSE, as_observed = FALSE, seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{waves}{A new model file to write one simulated panel to, with CSV files beside it.}
  \item{networks}{A file for the ties and scores that end each period of each run, as a tidy table; or \verb{TRUE}, to keep them for \code{\link{simulated_array}}, \code{\link{simulated_graph}} and \code{\link{simulated_frame}}.}
  \item{runs}{The number of simulations.}
  \item{scores}{Also find the derivative of the expected statistics, from the scores.}
  \item{changes}{With \verb{waves}, also write every change and its time, for a fit in continuous time.}
  \item{as_observed}{With \verb{networks}, give the data as run 0, and leave their missing values out of every run.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_simulate} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{constraints}, \verb{derivative}, \verb{notes}, \verb{parameters}, \verb{runs}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
saom_simulate(file.path(folder, "model.toml"), file.path(folder, "truth.json"), runs = 100)
}
