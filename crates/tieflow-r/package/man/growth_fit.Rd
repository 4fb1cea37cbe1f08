% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{growth_fit}
\alias{growth_fit}
\title{Fit a Growing Network}
\description{
Estimates arrivals, lifetimes, gaps, attachment, fitness and triangle closing. A part that the data do not allow has only the field \verb{not_estimable}, with the reason.
}
\usage{
growth_fit(
  edges, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, from = NULL, to = NULL,
  keep_silence = FALSE, observed_until = NULL, no_locality = FALSE, top = 20,
  seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{edges}{The path of a file of edges, a data frame or matrix, or a directed igraph graph whose edges have a \verb{time}.}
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
  \item{no_locality}{Leave out hops and triangle closing, which cost the most.}
  \item{top}{The number of the fittest nodes to list.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_growth_fit} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{arrivals}, \verb{attachment}, \verb{closing}, \verb{counts}, \verb{fitness}, \verb{gaps}, \verb{hops}, \verb{hops_null}, \verb{hops_sample}, \verb{hops_sample_se}, \verb{joint}, \verb{joint_rounded}, \verb{lifetime}, \verb{notes}, \verb{observed_gamma}, \verb{predicted_gamma}, \verb{seed}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
grown <- growth_simulate(nodes = 500, days = 100, lambda = 0.01, alpha = 0.8, beta = 0.002)
growth_fit(grown$edge_list)
}
