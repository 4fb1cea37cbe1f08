% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_effects}
\alias{saom_effects}
\title{The Effects of Actor-Oriented Models}
\description{
The effects with their formulas: all, one by its name, or those that have some words.
}
\usage{
saom_effects(
  name = NULL, model = NULL, search = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{name}{The name of one effect, or a word to search for.}
  \item{model}{A model. Only the effects that its variables can have are then listed, each with its \verb{uses}.}
  \item{search}{List only the effects that have all of these words in their name, formula, meaning, source or family.}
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
saom_effects(search = "exposure")
}
