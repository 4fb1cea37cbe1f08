% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{dcfm_fit}
\alias{dcfm_fit}
\title{Fit the Dynamic Contextual Friendship Model}
\description{
Finds the contexts, moves, rates and friendliness in weights or, with \verb{step}, in events. An interrupt returns the estimates so far.
}
\usage{
dcfm_fit(
  weights, draws = NULL, columns = NULL, date_format = NULL, time_unit = NULL,
  id_case = NULL, id_separator = NULL, unknown_ids = NULL, min_duration = NULL,
  step = NULL, from = NULL, to = NULL, keep_silence = FALSE, variant = NULL,
  fix_rates = FALSE, chains = 4, ess = 400, max_sweeps = 12800, actors = NULL,
  steps = NULL, initial_actors = NULL, arrivals = NULL, contexts = NULL, alpha = 1,
  alpha_peak = 5, switch_every = 1, friend_a = 1, friend_b = 8, gamma_high = NULL,
  gamma_low = NULL, crossing = NULL, stay = NULL, epsilon = 1, weight_cap = 1000000,
  triadic = TRUE, seed = NULL, threads = NULL, out = NULL
)
}
\arguments{
  \item{weights}{The path of a file of weights or events, a data frame or matrix, or an igraph graph whose edges have a \verb{time}.}
  \item{draws}{An HDF5 file for the draws; by default one in the folder \verb{out}.}
  \item{columns}{What each column is, with \verb{_} for one to leave out, as in \verb{source,target,_,time}. There are also \verb{day}, \verb{weight}, \verb{end}, \verb{duration}, \verb{change}, \verb{cc} and \verb{kind=VALUE}.}
  \item{date_format}{How dates are written: as in \verb{\%d/\%m/\%Y}, \verb{excel} for a spreadsheet's numbers of days, or \verb{number} for no dates.}
  \item{time_unit}{The unit of times that are numbers, from \verb{microseconds} to \verb{years} (default: what the times show). One of \verb{"microseconds"}, \verb{"milliseconds"}, \verb{"seconds"}, \verb{"minutes"}, \verb{"hours"}, \verb{"days"}, \verb{"weeks"}, \verb{"years"}.}
  \item{id_case}{Whether ids that differ only in letter case are two nodes (\verb{keep}) or one (\verb{ignore}). One of \verb{"keep"}, \verb{"ignore"}.}
  \item{id_separator}{What divides several ids in one cell, as in \verb{;}, or \verb{none}.}
  \item{unknown_ids}{Whether ids such as \verb{-} and \verb{unknown} are nodes (\verb{keep}), or their rows are left out (\verb{drop}). One of \verb{"keep"}, \verb{"drop"}.}
  \item{min_duration}{Leave out contacts that last less than this, in the unit of the times; for dates, seconds.}
  \item{step}{Count events in steps of this length: \verb{week}, \verb{day}, \verb{2 weeks}, \verb{12h}, or a number in the unit of the times. Step 1 begins at \verb{from}.}
  \item{from}{Keep the rows from this time or date on. A number, a \verb{Date}, a \verb{POSIXct} or a date as text.}
  \item{to}{Keep the rows before this time or date. A number, a \verb{Date}, a \verb{POSIXct} or a date as text.}
  \item{keep_silence}{Take a long time without events as observed, and not as a hole in the record.}
  \item{variant}{The \verb{paper}'s model; or one in which actors also meet across contexts, with steady activity or with activity that varies by step (default: chosen by held-out fit). One of \verb{"paper"}, \verb{"crossing"}, \verb{"varying"}.}
  \item{fix_rates}{Hold \verb{gamma_high}, \verb{gamma_low}, \verb{crossing} and \verb{stay} at their values, where given, and do not estimate them.}
  \item{chains}{The chains, which run in parallel.}
  \item{ess}{Go on until the rates have this effective sample size, as well as an R-hat below 1.05. A fit that stops earlier has converged with 100, or with this if it is less.}
  \item{max_sweeps}{Stop each chain after this many sweeps.}
  \item{actors}{The final number of actors (simulate: 200; fit: those in the file).}
  \item{steps}{The last step (simulate: 200; fit: the file's last).}
  \item{initial_actors}{The actors present before step 1 (simulate: 0; fit: each arrives with its first row).}
  \item{arrivals}{The newcomers of each step (simulate: 1; fit: each arrives with its first row).}
  \item{contexts}{The number of contexts (simulate: 10; fit: chosen by held-out fit, or 10 if \verb{variant} is paper). Without a \verb{variant}, a fit uses fewer than are given if they predict better.}
  \item{alpha}{The Dirichlet weight of an ordinary context.}
  \item{alpha_peak}{The Dirichlet weight of an actor's favourite context.}
  \item{switch_every}{The steps between redraws of the contexts; 0 is never.}
  \item{friend_a}{Friendliness is Beta(a, b): its a.}
  \item{friend_b}{Its b. The larger, the less friendly.}
  \item{gamma_high}{The factor on a weight after a meeting (simulate: 2; fit: estimated, but see \verb{fix_rates}).}
  \item{gamma_low}{The factor without a meeting, below 1 (simulate: 0.5; fit: estimated, but see \verb{fix_rates}).}
  \item{crossing}{The factor on the chance of meeting someone in another context (simulate: 0, as in the paper; fit: estimated, but see \verb{fix_rates}).}
  \item{stay}{The chance of keeping one's context at a redraw (simulate: 0, as in the paper; fit: estimated, but see \verb{fix_rates}).}
  \item{epsilon}{What a meeting adds to the old weight.}
  \item{weight_cap}{A larger old weight counts as this.}
  \item{triadic}{1 introduces newcomers to the friends of those whom they meet, and 0 does not.}
  \item{seed}{The seed of the random numbers. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats a run.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_dcfm_fit} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{absence}, \verb{activity}, \verb{actors}, \verb{capped_weights}, \verb{chains}, \verb{checks}, \verb{choice}, \verb{converged}, \verb{crossing}, \verb{gamma_high}, \verb{gamma_low}, \verb{interrupted}, \verb{louvain}, \verb{mean_friendliness}, \verb{model}, \verb{moves}, \verb{notes}, \verb{seed}, \verb{start}, \verb{stay}, \verb{steps}, \verb{sweeps}, \verb{unidentified}, \verb{variant}, \verb{warmup}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
dcfm_fit(file.path(folder, "weights.csv"), chains = 2, ess = 50)
}
