% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_decompose}
\alias{saom_decompose}
\title{Selection or Influence}
\description{
Splits the autocorrelation of a behaviour on a network into trend, control, selection, influence and an indeterminate part, with intervals.
}
\usage{
saom_decompose(
  model, at, runs = 2000, network = NULL, behavior = NULL, selection = NULL,
  influence = NULL, seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{runs}{The number of simulations of each model.}
  \item{network}{Only this network (default: each that an effect joins to a behaviour).}
  \item{behavior}{Only this behaviour.}
  \item{selection}{An effect that is selection, as in 'simX(alcohol)'. There may be several (default: the network's effects that read the behaviour).}
  \item{influence}{An effect that is influence, as in 'avSim(friendship)'. There may be several (default: the behaviour's effects that read the network).}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_decompose} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{conditional}, \verb{constraints}, \verb{converged}, \verb{decompositions}, \verb{notes}, \verb{refits}, \verb{runs}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "model.toml")
saom_decompose(model, at = saom_fit(model), runs = 200)
}
