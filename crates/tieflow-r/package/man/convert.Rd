% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{convert}
\alias{convert}
\title{Convert to and from the HDF5 Store}
\description{
Converts events or a model file to a store (\verb{.h5}), or a store to CSV or a model file.
}
\usage{
convert(
  source, output, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, force = FALSE,
  threads = NULL, out = NULL
)
}
\arguments{
  \item{source}{The path of events, a model file or a store; or events as a data frame, matrix or igraph graph.}
  \item{output}{The file to write.}
  \item{columns}{What each column is, with \verb{_} for one to leave out, as in \verb{source,target,_,time}. There are also \verb{day}, \verb{weight}, \verb{end}, \verb{duration}, \verb{change}, \verb{cc} and \verb{kind=VALUE}.}
  \item{date_format}{How dates are written: as in \verb{\%d/\%m/\%Y}, \verb{excel} for a spreadsheet's numbers of days, or \verb{number} for no dates.}
  \item{time_unit}{The unit of times that are numbers, from \verb{microseconds} to \verb{years} (default: what the times show). One of \verb{"microseconds"}, \verb{"milliseconds"}, \verb{"seconds"}, \verb{"minutes"}, \verb{"hours"}, \verb{"days"}, \verb{"weeks"}, \verb{"years"}.}
  \item{id_case}{Whether ids that differ only in letter case are two nodes (\verb{keep}) or one (\verb{ignore}). One of \verb{"keep"}, \verb{"ignore"}.}
  \item{id_separator}{What divides several ids in one cell, as in \verb{;}, or \verb{none}.}
  \item{unknown_ids}{Whether ids such as \verb{-} and \verb{unknown} are nodes (\verb{keep}), or their rows are left out (\verb{drop}). One of \verb{"keep"}, \verb{"drop"}.}
  \item{min_duration}{Leave out contacts that last less than this, in the unit of the times; for dates, seconds.}
  \item{force}{Replace existing files. Without it, only a store of the same kind is replaced.}
  \item{threads}{Threads to use (default: all cores). The result does not depend on it.}
  \item{out}{Also write into this folder: the JSON, an HTML report, its tables and its plots.}
}
\value{
A list of the classes \code{tieflow_convert} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{events}, \verb{files}, \verb{nodes}, \verb{notes}, \verb{times}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
folder <- write_example(tempfile())
convert(file.path(folder, "contacts.csv"), file.path(folder, "contacts.h5"))
}
