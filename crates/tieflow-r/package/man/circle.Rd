% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{circle}
\alias{circle}
\title{Circle Links of Contact Data}
\description{
Analyses the contacts as a whole. \code{\link{circle_by_day}} has the arguments for days.
}
\usage{
circle(
  contacts, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, from = NULL, to = NULL,
  step = NULL, ties = "paper", baselines = FALSE, shuffles = NULL, sensors = FALSE,
  seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{contacts}{The path of a file of contacts, a data frame or matrix, or an igraph graph whose edges have a \verb{time}.}
  \item{columns}{What each column is, with \verb{_} for one to leave out, as in \verb{source,target,_,time}. There are also \verb{day}, \verb{weight}, \verb{end}, \verb{duration}, \verb{change}, \verb{cc} and \verb{kind=VALUE}.}
  \item{date_format}{How dates are written: as in \verb{\%d/\%m/\%Y}, \verb{excel} for a spreadsheet's numbers of days, or \verb{number} for no dates.}
  \item{time_unit}{The unit of times that are numbers, from \verb{microseconds} to \verb{years} (default: what the times show). One of \verb{"microseconds"}, \verb{"milliseconds"}, \verb{"seconds"}, \verb{"minutes"}, \verb{"hours"}, \verb{"days"}, \verb{"weeks"}, \verb{"years"}.}
  \item{id_case}{Whether ids that differ only in letter case are two nodes (\verb{keep}) or one (\verb{ignore}). One of \verb{"keep"}, \verb{"ignore"}.}
  \item{id_separator}{What divides several ids in one cell, as in \verb{;}, or \verb{none}.}
  \item{unknown_ids}{Whether ids such as \verb{-} and \verb{unknown} are nodes (\verb{keep}), or their rows are left out (\verb{drop}). One of \verb{"keep"}, \verb{"drop"}.}
  \item{min_duration}{Leave out contacts that last less than this, in the unit of the times; for dates, seconds.}
  \item{from}{Keep the contacts from this time or date on. A number, a \verb{Date}, a \verb{POSIXct} or a date as text.}
  \item{to}{Keep the contacts before this time or date. A number, a \verb{Date}, a \verb{POSIXct} or a date as text.}
  \item{step}{The longest pause within one record, in the unit of the times (default: the interval at which contacts were logged).}
  \item{ties}{How to link partners whose records start together. Without integer ids, \verb{paper} becomes \verb{all}. One of \verb{"paper"}, \verb{"all"}, \verb{"chain"}.}
  \item{baselines}{Add the AUC of circle links, common neighbours, Adamic-Adar and resource allocation.}
  \item{shuffles}{Test the link measures against this many shuffles of each kind.}
  \item{sensors}{Add the share of edges recovered against the share of people with a sensor.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_circle} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{auc_adamic_adar}, \verb{auc_common_neighbours}, \verb{auc_resource_allocation}, \verb{auc_wcl}, \verb{betweenness_sources}, \verb{cc_mean}, \verb{circle_links}, \verb{circle_pairs}, \verb{contacts}, \verb{cr_mean}, \verb{edges}, \verb{ego_precision}, \verb{ego_recall}, \verb{global_precision}, \verb{global_recall}, \verb{h1_mean}, \verb{h2_mean}, \verb{m0}, \verb{m0_distinct}, \verb{nodes}, \verb{notes}, \verb{null_tests}, \verb{p_cr_cc}, \verb{p_cr_wcc}, \verb{records}, \verb{repeats_dropped}, \verb{rho_betweenness_wcl}, \verb{rho_ccl_wcl}, \verb{rho_ccl_wl}, \verb{rho_wl_wcl}, \verb{scr_mean}, \verb{self_circle_links}, \verb{self_contacts_dropped}, \verb{sensor_curve}, \verb{step}, \verb{t_cr_cc}, \verb{t_cr_wcc}, \verb{ties}, \verb{wcc_mean}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
circle(read.csv(file.path(folder, "contacts.csv")))
}
