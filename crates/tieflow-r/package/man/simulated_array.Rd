\name{simulated_array}
\alias{simulated_array}
\alias{simulated_graph}
\alias{simulated_frame}
\title{Simulated Networks and Scores}
\description{
The networks and scores that end each period of each run of \code{\link{saom_simulate}}.
}
\usage{
simulated_array(simulation, variable, period = NULL)
simulated_graph(simulation, variable, run = 1, period = NULL)
simulated_frame(simulation)
}
\arguments{
  \item{simulation}{A result of \code{saom_simulate(networks = TRUE)}.}
  \item{variable}{The name of a network or behaviour.}
  \item{period}{The period, from 1 through all groups. It may be left out if there is only one.}
  \item{run}{The run, from 1. Under \code{as_observed}, the data are run 0.}
}
\value{
\code{simulated_array} gives a network as an array of actors, alters and runs, and a behaviour as
a matrix of actors and runs, in which an absent actor's score is \code{NA}.

\code{simulated_graph} gives the arguments of \code{igraph::graph_from_data_frame}: the data frames
\code{d} and \code{vertices}, and \code{directed}. The vertices are those who are present. They have their scores, and in a two-mode
network a \code{type}.

\code{simulated_frame} gives a row for each tie and each score, with the columns \code{run},
\code{group}, \code{period}, \code{variable}, \code{actor}, \code{alter} and \code{value}. An
undirected tie has one row.
}
\examples{
folder <- write_example(tempfile())
model <- file.path(folder, "model.toml")
simulation <- saom_simulate(model, file.path(folder, "truth.json"), networks = TRUE, runs = 20)
rowMeans(simulated_array(simulation, "friendship", period = 1), dims = 2)[1:4, 1:4]
head(simulated_graph(simulation, "friendship", run = 3, period = 1)$d)
head(simulated_frame(simulation))
}
