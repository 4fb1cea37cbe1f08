\name{tieflow-result}
\alias{tieflow-result}
\alias{print.tieflow_result}
\alias{format.tieflow_result}
\alias{toLatex.tieflow_result}
\alias{as.data.frame.tieflow_result}
\alias{as.data.frame.tieflow_saom_describe}
\alias{as.data.frame.tieflow_saom_table}
\alias{coef.tieflow_saom_fit}
\alias{vcov.tieflow_saom_fit}
\alias{coef.tieflow_saom_multilevel}
\alias{as.array.tieflow_saom_multilevel}
\title{Results and Their Reports}
\description{
A result is a list with the fields of its command's JSON. Records are a data frame, rows of numbers
are a matrix, and a value that is not known is \code{NULL}, or \code{NA} among others. It can be saved
with \code{\link{saveRDS}}.
}
\usage{
\method{print}{tieflow_result}(x, ...)
\method{format}{tieflow_result}(x, as = c("text", "json", "html", "latex", "markdown", "csv"),
  ...)
\method{toLatex}{tieflow_result}(object, ...)
\method{as.data.frame}{tieflow_result}(x, ...)
\method{coef}{tieflow_saom_fit}(object, ...)
\method{vcov}{tieflow_saom_fit}(object, ...)
\method{coef}{tieflow_saom_multilevel}(object, ...)
\method{as.array}{tieflow_saom_multilevel}(x, ...)
}
\arguments{
  \item{x, object}{A result.}
  \item{as}{The form of the report.}
  \item{...}{Not used.}
}
\value{
\code{format} gives the report or the JSON as one string; as \code{"latex"}, \code{"markdown"} or
\code{"csv"}, a string for each table of the report. The LaTeX needs the package booktabs.

\code{as.data.frame} gives the main table, or else the single values as one row.

\code{coef} and \code{vcov} name each parameter as \code{\link{saom_test}} takes it.

\code{as.array} gives the draws of a multilevel model, by iteration, chain and variable.
}
\examples{
folder <- write_example(tempfile())
fit <- saom_fit(file.path(folder, "small.toml"))
as.data.frame(fit)[c("variable", "effect", "estimate", "se")]
confint(fit, "friendship: recip")
toLatex(fit)
}
