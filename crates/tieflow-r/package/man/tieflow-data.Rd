\name{tieflow-data}
\alias{tieflow-data}
\title{Models as Lists, and Data in Memory}
\description{
A model is the path of a model file, or a list with the tables and keys of one. In a list, an object
may stand for any file. It is read as the same object in an \file{.rds} file is, with the same checks.
}
\section{Tables and keys}{
\describe{
  \item{\code{actors}}{A table with a row for each actor, or a vector of ids.}
  \item{\code{network}}{For each network by name, its \code{waves} and \code{effects}; and perhaps
    \code{rate}, \code{endowment}, \code{creation}, \code{tie_rule}, \code{two_mode} or \code{missing}.}
  \item{\code{behavior}}{For each behaviour, its \code{effects}, and its \code{columns} of
    \code{actors} or a \code{file} with a column for each wave.}
  \item{\code{covariate}}{For each covariate, its \code{columns} or \code{file}.}
  \item{\code{dyadic}}{For each dyadic covariate, its \code{waves}.}
  \item{\code{groups}}{Names of folders; or for each group by name, a list of its data under the
    names that the model gives as files.}
  \item{\code{estimation}}{Its \code{method}.}
}
\file{docs/model-file.md} in tieflow's repository lists all the keys, and \code{\link{saom_effects}}
the effects.
}
\section{Objects}{
\describe{
  \item{A data frame}{A table with a header. A factor gives its words, and an ordered factor their
    order too. Dates and times keep their zone. Row names in words are ids.}
  \item{A matrix or vector}{Its names are ids. Without them it is in the order of the actors. It
    may be sparse, of the package Matrix.}
  \item{An array or list}{Under \code{waves}, a matrix for each wave.}
  \item{An \code{igraph} or \code{network} graph}{A wave. As events, an igraph graph needs the edge
    attribute \code{time}.}
}
\code{NA} is missing. Rows without ids are refused where their order is in doubt: beside a graph or
cross table with names, unless the model has \code{actors}; and in a data frame of variables whose row
names are other numbers than those of \code{actors}.
}
\examples{
folder <- write_example(tempfile())
read <- function(name) read.csv(file.path(folder, name))
model <- list(
  actors = read("actors.csv"),
  network = list(friendship = list(
    waves = list(read("friendship1.csv"), read("friendship2.csv")),
    effects = c("density", "recip", "sameX(sex)")
  )),
  covariate = list(sex = list(columns = "sex"))
)
saom_fit(model)
}
