% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_describe}
\alias{saom_describe}
\title{Describe a Panel}
\description{
Ties, turnover, Jaccard indices, scores and missing values.
}
\usage{
saom_describe(
  model, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_describe} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{actors}, \verb{behaviors}, \verb{continuous}, \verb{covariates}, \verb{group}, \verb{groups}, \verb{networks}, \verb{notes}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
saom_describe(file.path(folder, "small.toml"))
}
