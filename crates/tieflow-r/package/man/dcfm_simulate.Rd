% Written by `cargo xtask r-functions` from commands.toml and the Rust library.
\name{dcfm_simulate}
\alias{dcfm_simulate}
\title{Simulate the Dynamic Contextual Friendship Model}
\description{
Simulates the model, and averages the statistics of its networks.
}
\usage{
dcfm_simulate(
  output = NULL, replicates = 20, actors = NULL, steps = NULL, initial_actors = NULL,
  arrivals = NULL, contexts = NULL, alpha = 1, alpha_peak = 5, switch_every = 1,
  friend_a = 1, friend_b = 8, gamma_high = NULL, gamma_low = NULL, crossing = NULL,
  stay = NULL, epsilon = 1, weight_cap = 1000000, triadic = TRUE, seed = NULL,
  threads = NULL, out = NULL
)
}
\arguments{
  \item{output}{A file for the first run's weights and arrivals: CSV, or a store if it is named \verb{.h5}.}
  \item{replicates}{The runs to average over.}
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
A list of the classes \code{tieflow_dcfm_simulate} and \code{\link[=tieflow-result]{tieflow_result}}.
Its fields are those of the command's JSON: \verb{births_per_step}, \verb{births_per_step_se}, \verb{capped_replicates}, \verb{clustering}, \verb{clustering_deg2}, \verb{clustering_deg2_se}, \verb{clustering_se}, \verb{deaths_per_step}, \verb{deaths_per_step_se}, \verb{diameter}, \verb{diameter_se}, \verb{introductions_per_step}, \verb{introductions_per_step_se}, \verb{mean_degree}, \verb{mean_degree_se}, \verb{mean_log_weight}, \verb{mean_log_weight_se}, \verb{mean_path_length}, \verb{mean_path_length_se}, \verb{mean_weight}, \verb{mean_weight_se}, \verb{meetings_per_step}, \verb{meetings_per_step_se}, \verb{replicates}, \verb{sampled_replicates}.
}
\seealso{\link{tieflow-package} for errors, notes and interrupts.}
\examples{
dcfm_simulate(actors = 50, steps = 50, replicates = 5)
}
