% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_effects}
\alias{saom_effects}
\title{The Effects of Actor-Oriented Models}
\description{
All the effects with their formulas, or one of them.
}
\usage{
saom_effects(
  name = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{name}{The name of one effect.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_effects} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{effects}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
saom_effects("transTrip")
}
