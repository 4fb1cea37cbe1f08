\name{siena07}
\alias{siena07}
\alias{siena}
\title{Fit or Simulate the Model of RSiena's Objects}
\description{
These functions take the place of RSiena's. Attach tieflow after RSiena, and a script runs as it
stands: RSiena prepares the data and the effects, tieflow fits the model, and RSiena's functions
print, test and tabulate the fit.
}
\usage{
siena07(alg, batch = FALSE, verbose = FALSE, silent = FALSE, useCluster = FALSE,
        nbrNodes = 2, thetaValues = NULL, returnThetas = FALSE, thetaBound = 50,
        targets = NULL, initC = TRUE, clusterString = NULL, tt = NULL,
        parallelTesting = FALSE, clusterIter = NULL, clusterType = NULL, cl = NULL,
        data = NULL, effects = NULL, prevAns = NULL, returnDeps = FALSE, ...,
        absentActors = getOption("tieflow.absent_actors", "removed"))

siena(data = NULL, effects = NULL, control_model = NULL, control_algo = NULL,
      control_out = NULL, thetaBound = 50, returnDeps = FALSE, batch = FALSE,
      verbose = FALSE, silent = FALSE, initC = TRUE, nbrNodes = 1, clusterString = NULL,
      clusterType = NULL, cl = NULL, prevAns = NULL, ...,
      absentActors = getOption("tieflow.absent_actors", "removed"))
}
\arguments{
\item{data}{RSiena's data object, or a group of them.}
\item{effects}{Its effects object. By default, the effects that RSiena starts with.}
\item{alg, control_model, control_algo, control_out}{Its algorithm object, or the three parts of
  one. \code{n3} is the least number of final runs, and \code{nsub = 0} keeps the initial values.
  Other settings that only tune RSiena's search have no effect.}
\item{prevAns}{An earlier fit, of either package, to start from.}
\item{returnDeps}{Whether to keep the simulated networks and behaviours of \code{n3} runs, which
  \code{sienaGOF} needs.}
\item{targets}{Statistics to match in place of the observed ones.}
\item{thetaValues}{With \code{simOnly}, a matrix that has a row of parameter values for each run.}
\item{useCluster, nbrNodes, cl}{A cluster's size is the number of threads. No cluster is started
  or used. By default all cores are, and the result is the same.}
\item{silent}{Whether to hide the progress.}
\item{batch, verbose, returnThetas, thetaBound, initC, clusterString, tt, parallelTesting,
  clusterIter, clusterType}{Accepted, and without effect.}
\item{absentActors}{With joiners and leavers, \code{"removed"} is the process of RSiena's manual,
  in which an absent actor has no ties. \code{"passive"} is that of its code, and gives its
  estimates: an absent actor can be chosen, and one who leaves at a wave stays for the next period.}
\item{...}{Other arguments of RSiena's. One that asks for something that tieflow cannot return,
  such as \code{returnChains}, is refused by name.}
}
\details{
The search goes on until the fit has converged, so it needs no restart. If it fails, a warning of
the class \code{tieflow_convergence_warning} says why. An interrupt gives the estimates so far.

The algorithm's \code{seed} makes a run repeatable, and without one \code{\link{set.seed}} does.
The random numbers are not RSiena's, so estimates differ from its own by Monte Carlo error.

Where RSiena's code departs from its manual, tieflow follows the manual. A fit that this affects
says so in a message, and in its \code{notes}. The report of each fit is added to the text file
that \code{projname} names.
}
\value{
An object of RSiena's class \code{sienaFit}, with the further field \code{notes}.
}
\examples{
\dontshow{folder <- setwd(tempdir())}
if (requireNamespace("RSiena", quietly = TRUE)) {
  waves <- array(c(RSiena::s501, RSiena::s502, RSiena::s503), c(50, 50, 3))
  data <- RSiena::sienaDataCreate(friendship = RSiena::sienaDependent(waves))
  effects <- RSiena::includeEffects(RSiena::getEffects(data), transTrip)
  algorithm <- RSiena::sienaAlgorithmCreate(seed = 1)
  fit <- siena07(algorithm, data = data, effects = effects, useCluster = TRUE, nbrNodes = 2)
  print(fit)
}
\dontshow{setwd(folder)}
}
