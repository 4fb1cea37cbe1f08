% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{growth_simulate}
\alias{growth_simulate}
\title{Simulate a Growing Network}
\description{
Grows a network, from parameters or \verb{like} an observed one. The result also has \verb{edge_list}, a data frame of \verb{source}, \verb{target} and \verb{time} in seconds.
}
\usage{
growth_simulate(
  like = NULL, output = NULL, columns = NULL, date_format = NULL, time_unit = NULL,
  id_case = NULL, id_separator = NULL, unknown_ids = NULL, min_duration = NULL,
  from = NULL, to = NULL, keep_silence = FALSE, observed_until = NULL, model = NULL,
  nodes = NULL, days = NULL, growth = NULL, lambda = NULL, alpha = NULL, beta = NULL,
  compare = FALSE, seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{like}{An observed network, in any form that \code{\link{growth_fit}} takes.}
  \item{output}{A file to write the edges to.}
  \item{columns}{What each column is, with \verb{_} for one to leave out, as in \verb{source,target,_,time}. There are also \verb{day}, \verb{weight}, \verb{end}, \verb{duration}, \verb{change}, \verb{cc} and \verb{kind=VALUE}.}
  \item{date_format}{How dates are written: as in \verb{\%d/\%m/\%Y}, \verb{excel} for a spreadsheet's numbers of days, or \verb{number} for no dates.}
  \item{time_unit}{The unit of times that are numbers, from \verb{microseconds} to \verb{years} (default: what the times show). One of \verb{"microseconds"}, \verb{"milliseconds"}, \verb{"seconds"}, \verb{"minutes"}, \verb{"hours"}, \verb{"days"}, \verb{"weeks"}, \verb{"years"}.}
  \item{id_case}{Whether ids that differ only in letter case are two nodes (\verb{keep}) or one (\verb{ignore}). One of \verb{"keep"}, \verb{"ignore"}.}
  \item{id_separator}{What divides several ids in one cell, as in \verb{;}, or \verb{none}.}
  \item{unknown_ids}{Whether ids such as \verb{-} and \verb{unknown} are nodes (\verb{keep}), or their rows are left out (\verb{drop}). One of \verb{"keep"}, \verb{"drop"}.}
  \item{min_duration}{Leave out contacts that last less than this, in the unit of the times; for dates, seconds.}
  \item{from}{Keep the rows from this time or date on. A number, a \verb{Date}, a \verb{POSIXct} or a date as text.}
  \item{to}{Keep the rows before this time or date. A number, a \verb{Date}, a \verb{POSIXct} or a date as text.}
  \item{keep_silence}{Take a long time without events as observed, and not as a hole in the record.}
  \item{observed_until}{The time or date at which observation ended (default: that of the last row). A number, a \verb{Date}, a \verb{POSIXct} or a date as text.}
  \item{model}{The path of a model file, or its tables as a list; see \link{tieflow-data}.}
  \item{nodes}{The number of nodes.}
  \item{days}{The length of the run.}
  \item{growth}{The factor by which the arrival rate grows during the run (default: 1).}
  \item{lambda}{Deaths per day.}
  \item{alpha}{The gap after d edges has a density proportional to x^-alpha exp(-beta d x), for x in days.}
  \item{beta}{See \verb{alpha}.}
  \item{compare}{Compare with plain preferential attachment. \verb{like} and \verb{out} always do.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_growth_simulate} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{adjustment}, \verb{alpha}, \verb{beta}, \verb{comparison}, \verb{edges}, \verb{gamma}, \verb{joint}, \verb{lambda}, \verb{mixture}, \verb{model}, \verb{nodes}, \verb{notes}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
grown <- growth_simulate(nodes = 500, days = 100, lambda = 0.01, alpha = 0.8, beta = 0.002)
head(grown$edge_list)
}
