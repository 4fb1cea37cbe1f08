\name{write_example}
\alias{write_example}
\title{Write Small Synthetic Data to Try the Functions On}
\description{
Writes a class of 30 pupils in four waves, with two models (\file{model.toml} and \file{small.toml}) and
the values that made the data (\file{truth.json}); \file{contacts.csv} for circle links; and
\file{weights.csv} for the DCFM. If the folder has another file under one of these names, nothing is
written.
}
\usage{
write_example(folder = "tieflow-example")
}
\arguments{
  \item{folder}{The folder, which is made if it does not exist.}
}
\value{The folder.}
\examples{
list.files(write_example(tempfile()))
}
