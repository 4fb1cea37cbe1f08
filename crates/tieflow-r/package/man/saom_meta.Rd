% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{saom_meta}
\alias{saom_meta}
\title{Meta-Analysis of Several Groups}
\description{
Fits each group of a model apart, and pools the estimates without the bias of small groups. Or it pools the saved fits of separate studies.
}
\usage{
saom_meta(
  model = NULL, keep = NULL, fits = NULL, uncorrected = FALSE, name = names(fits),
  seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{keep}{A folder in which to keep the finished fits. Those that it has are not made again.}
  \item{fits}{In place of a model, a list of fits or of the paths of their JSON.}
  \item{uncorrected}{Pool the groups' own fits, with the bias that small groups give them.}
  \item{name}{The name of a saved fit's study; give one for each (default: the name of its file or folder).}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_saom_meta} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{converged}, \verb{corrected}, \verb{groups}, \verb{notes}, \verb{of_saved_fits}, \verb{parameters}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
waves <- lapply(file.path(folder, sprintf("friendship\%d.csv", 1:4)), read.csv)
model <- list(
  actors = read.csv(file.path(folder, "actors.csv")),
  groups = list(
    autumn = list(first = waves[[1]], second = waves[[2]]),
    spring = list(first = waves[[3]], second = waves[[4]])
  ),
  network = list(friendship = list(waves = c("first", "second"), effects = c("density", "recip")))
)
saom_meta(model, keep = tempfile())
}
