% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_choices}
\alias{saom_choices}
\title{Actors' Choices}
\description{
Actors' options at the start of each period with their probabilities and change statistics, average marginal effects on the probability of a tie, and the entropy measure of explained variation.
}
\usage{
saom_choices(
  model, at, period = NULL, variable = NULL, actor = NULL, seed = NULL, threads = NULL,
  out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{period}{Only the start of this period, counted from 1 through all groups.}
  \item{variable}{Only this network or behaviour.}
  \item{actor}{Only the actor with this id. There may be several.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_choices} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{actors}, \verb{choices}, \verb{constraints}, \verb{drifts}, \verb{effect_sizes}, \verb{entropy}, \verb{marginal_effects}, \verb{notes}, \verb{period}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "small.toml")
choices <- saom_choices(model, at = saom_fit(model), period = 1)
choices$marginal_effects
head(as.data.frame(choices))
}
