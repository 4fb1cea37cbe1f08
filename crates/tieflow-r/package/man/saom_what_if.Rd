% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_what_if}
\alias{saom_what_if}
\title{Scenarios of an Actor-Oriented Model}
\description{
Simulates a fit with other parameters, covariates or starting scores, and compares the outcomes, with intervals that include the uncertainty of the estimates.
}
\usage{
saom_what_if(
  model, at, set = NULL, parameter = NULL, actor = NULL, among = NULL, top = NULL,
  by = NULL, hold = FALSE, period = NULL, runs = 2000, seed = NULL, threads = NULL,
  out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{set}{Change a covariate, or a behaviour at the start of each period, as in 'alcohol = 1' or 'alcohol -= 1'; += and *= work too. There may be several.}
  \item{parameter}{Change a parameter likewise, as in 'avSim(friendship) = 0' or 'recip *= 0.5'.}
  \item{actor}{Apply \verb{set} to the actor with this id, and not to all. There may be several.}
  \item{among}{Apply it to those who meet a condition, as in 'sex = girl' or 'alcohol >= 4'. There may be several.}
  \item{top}{Apply it to this many of each group, who rank highest at the start of the period.}
  \item{by}{What \verb{top} ranks by: a behaviour, a covariate, outdegree or 'indegree(advice)' (default: the indegree in the first one-mode network).}
  \item{hold}{Keep the scores that \verb{set} gives for the whole period.}
  \item{period}{Only this period, counted from 1 through all groups.}
  \item{runs}{The number of simulations at the estimates, with the changes and without. The intervals take twice as many again.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_what_if} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{changes}, \verb{conditional}, \verb{constraints}, \verb{draws}, \verb{held}, \verb{notes}, \verb{outcomes}, \verb{parameters}, \verb{periods}, \verb{runs}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "model.toml")
saom_what_if(model, file.path(folder, "truth.json"), set = "delinquency = 1", top = 5, runs = 200)
}
