% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_init}
\alias{saom_init}
\title{Write a Starting Model}
\description{
Writes a commented model file for some data files, or for those in a folder.
}
\usage{
saom_init(
  files, output = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{files}{The paths of files or folders.}
  \item{output}{The model file; by default \verb{model.toml} in \verb{out} or the working directory.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_init} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{doubts}, \verb{files}, \verb{text}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
files <- file.path(folder, c("actors.csv", "friendship1.csv", "friendship2.csv"))
saom_init(files, output = file.path(folder, "start.toml"))
}
