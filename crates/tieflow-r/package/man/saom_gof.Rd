% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_gof}
\alias{saom_gof}
\title{Goodness of Fit of an Actor-Oriented Model}
\description{
Compares the data with simulations from a fit, and ranks the effects that might mend a misfit. With \verb{own} or \verb{values}, only the statistics that are named are tested beside them.
}
\usage{
saom_gof(
  model, at, own = NULL, values = NULL, runs = 2000, by_period = FALSE,
  statistic = NULL, levels = NULL, cumulative = TRUE, mend = "misfit", candidate = NULL,
  seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{at}{A fit or the path of its JSON, or a data frame of \verb{variable}, \verb{function}, \verb{effect} and \verb{estimate}.}
  \item{own}{A statistic of your own, or a list of them with names. It is a function of the end of a period, in the data or a simulation, which has \verb{networks} (matrices), \verb{edges} (two columns), \verb{behaviors}, \verb{actors}, \verb{group}, \verb{period} and \verb{run}. It gives numbers, which are summed over the periods. A name that it leaves out counts as 0, so a table will do.}
  \item{values}{A statistic that has been computed already: a data frame or the path of a table of \verb{run}, \verb{period} and its values, in which run 0 is the data.}
  \item{runs}{The number of simulations.}
  \item{by_period}{Also test each period apart.}
  \item{statistic}{What to compare: standard (the default: indegree, outdegree, triad_census, geodesic and behavior), edgewise_partners, dyadwise_partners, mixed_triad_census, ego_alter, transitions, autocorrelation, all, or effects such as 'cycle3; transTies'. It may have a variable and options, as in 'friendship: outdegree(levels=0:6, cumulative=false)' or 'ego_alter(sex)'. There may be several.}
  \item{levels}{The levels of each statistic that has none of its own, as in 0:8 or '1:5 inf'. By default they suit the data.}
  \item{cumulative}{Whether a distribution counts all that are at most each level, or only those at it.}
  \item{mend}{When to rank the effects that were left out by their score tests: after a misfit, always or never. One of \verb{"misfit"}, \verb{"always"}, \verb{"never"}.}
  \item{candidate}{An effect to rank in place of the common ones, as in cycle3 or 'alcohol: indeg(friendship)'. There may be several.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_gof} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{by_period}, \verb{candidates}, \verb{conditional}, \verb{constraints}, \verb{notes}, \verb{runs}, \verb{seed}, \verb{tests}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "small.toml")
fit <- saom_fit(model)
saom_gof(model, at = fit, runs = 200)
saom_gof(model, at = fit, runs = 200, statistic = "outdegree", levels = 0:6, cumulative = FALSE)
unnamed <- function(end) sum(colSums(end$networks$friendship) == 0)
saom_gof(model, at = fit, runs = 200, own = list(unnamed = unnamed))
}
