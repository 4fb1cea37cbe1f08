% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_table}
\alias{saom_table}
\title{Fits Side by Side}
\description{
Sets fits of actor-oriented models side by side, as one table for a manuscript.
}
\usage{
saom_table(
  fits, name = names(fits), title = "Estimates of stochastic actor-oriented models",
  decimals = 3, no_stars = FALSE, no_rates = FALSE, threads = NULL, out = NULL
)
}
\arguments{
  \item{fits}{A list of fits, or of the paths of their JSON.}
  \item{name}{The heading of a fit; give one for each (default: the name of its file or folder).}
  \item{title}{The caption.}
  \item{decimals}{The decimals to show.}
  \item{no_stars}{Do not star small p-values.}
  \item{no_rates}{Leave out the basic rates.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_table} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{fits}, \verb{notes}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
fit <- saom_fit(file.path(folder, "small.toml"))
toLatex(saom_table(list(Class = fit), no_rates = TRUE))
}
