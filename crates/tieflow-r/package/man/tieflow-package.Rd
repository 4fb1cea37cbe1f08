\name{tieflow-package}
\alias{tieflow-package}
\alias{tieflow}
\docType{package}
\title{Models of How Social Networks Change over Time}
\description{
Each function calls the same library as the \command{tieflow} command of its name, so the numbers,
checks and defaults are the command's. \code{vignette("tieflow")} is a tour.
}
\section{Functions}{
\describe{
  \item{RSiena's objects}{\code{\link{siena07}}}
  \item{Actor-oriented models}{\code{\link{saom_init}}, \code{\link{saom_describe}},
    \code{\link{saom_fit}}, \code{\link{saom_gof}}, \code{\link{saom_test}},
    \code{\link{saom_decompose}}, \code{\link{saom_choices}}, \code{\link{saom_what_if}},
    \code{\link{saom_table}}, \code{\link{saom_simulate}}, \code{\link{saom_meta}},
    \code{\link{saom_power}} and \code{\link{saom_effects}}. See \link{tieflow-data} for their models.}
  \item{Contact data}{\code{\link{circle}} and \code{\link{circle_by_day}}}
  \item{Growing networks}{\code{\link{growth_fit}}, \code{\link{growth_simulate}} and
    \code{\link{growth_forecast}}}
  \item{Weighted links}{\code{\link{dcfm_fit}} and \code{\link{dcfm_simulate}}}
  \item{Files}{\code{\link{convert}} and \code{\link{write_example}}}
}
}
\section{Conditions}{
\describe{
  \item{\code{tieflow_error}}{The class of every error, beside one of \code{tieflow_data_error},
    \code{tieflow_model_error}, \code{tieflow_argument_error} and \code{tieflow_internal_error}.
    Its \code{path} and \code{line} say where the fault is, if it is in a file. A result that could
    not be saved is its \code{partial}.}
  \item{\code{tieflow_convergence_warning}}{The result is returned, but has not converged.}
  \item{\code{tieflow_interrupted}}{Such a warning, after an interrupt. A fit then returns the
    estimates so far, which may take ten seconds unless it is interrupted again. Any other work
    stops within a second, and the interrupt goes on as usual.}
  \item{\code{tieflow_note}}{A message on how the input was taken.}
}
}
\section{Options}{
\code{options(tieflow.progress = FALSE)} hides the progress of long computations.
}
\keyword{package}
