# Simulated networks and scores as arrays, as graphs for igraph, and as a tidy frame.

# `TRUE`, or the path of a file.
as_destination <- function(x, name) {
  if (isTRUE(x)) TRUE else if (!isFALSE(x)) as_path(x, name)
}

# Each variable at the end of each period.
simulated_ends <- function(simulation) {
  ends <- if (inherits(simulation, "tieflow_saom_simulate")) simulation[["networks"]]
  if (length(ends) == 0) {
    refuse("argument", "`simulation` must be a result of `saom_simulate(networks = TRUE)`")
  }
  ends
}

simulated_end <- function(simulation, variable, period) {
  ends <- simulated_ends(simulation)
  names <- vapply(ends, `[[`, "", "variable")
  if (!is_text(variable) || !variable %in% names) {
    refuse("argument", paste("`variable` must be one of", toString(unique(names))))
  }
  ends <- ends[names == variable]
  if (is.null(period) && length(ends) == 1) {
    period <- 1
  }
  if (!is_among(period, seq_along(ends))) {
    refuse("argument", sprintf("`period` must be a number from 1 to %d", length(ends)))
  }
  ends[[period]]
}

is_among <- function(x, numbers) {
  is.numeric(x) && length(x) == 1 && x %in% numbers
}

alters_of <- function(end) {
  if (is.null(end$nodes)) end$actors else end$nodes
}

simulated_array <- function(simulation, variable, period = NULL) {
  end <- simulated_end(simulation, variable, period)
  if (is.null(end$ties)) {
    names <- list(actor = end$actors, run = end$runs)
    return(matrix(end$scores, length(end$actors), dimnames = names))
  }
  names <- list(actor = end$actors, alter = alters_of(end), run = end$runs)
  if (prod(lengths(names)) > 5e8) {
    refuse("argument", "the array is too large; use `simulated_frame()` or `simulated_graph()`")
  }
  ties <- array(0L, unname(lengths(names)), names)
  run <- end$ties$run - end$runs[1] + 1L
  ties[cbind(end$ties$actor, end$ties$alter, run)] <- 1L
  if (!end$directed && is.null(end$nodes)) {
    ties[cbind(end$ties$alter, end$ties$actor, run)] <- 1L
  }
  ties
}

simulated_graph <- function(simulation, variable, run = 1, period = NULL) {
  end <- simulated_end(simulation, variable, period)
  if (is.null(end$ties)) {
    refuse("argument", sprintf("`%s` is a behaviour, and has no graph", variable))
  }
  if (!is_among(run, end$runs)) {
    refuse("argument", sprintf("`run` must be a number from %d to %d", end$runs[1], max(end$runs)))
  }
  alters <- alters_of(end)
  if (any(end$nodes %in% end$actors)) {
    alters <- paste0(variable, ": ", alters)
  }
  vertices <- list(name = c(end$actors, if (!is.null(end$nodes)) alters))
  is_node <- seq_along(vertices$name) > length(end$actors)
  vertices$type <- if (any(is_node)) is_node
  for (other in simulated_ends(simulation)) {
    if (is.null(other$ties) && other$period == end$period) {
      scores <- other$scores[(run - end$runs[1]) * length(end$actors) + seq_along(end$actors)]
      vertices <- c(vertices, stats::setNames(list(scores[seq_along(is_node)]), other$variable))
    }
  }
  own <- which(end$ties$run == run)
  edges <- list(from = end$actors[end$ties$actor[own]], to = alters[end$ties$alter[own]])
  is_kept <- !seq_along(is_node) %in% end$absent | vertices$name %in% unlist(edges)
  vertices <- list2DF(lapply(vertices, `[`, is_kept))
  list(d = list2DF(edges), directed = end$directed, vertices = vertices)
}

simulated_frame <- function(simulation) {
  rows <- function(end) {
    if (is.null(end$ties)) {
      known <- which(!is.na(end$scores))
      run <- end$runs[(known - 1) %/% length(end$actors) + 1]
      actor <- (known - 1) %% length(end$actors) + 1
      own <- list(alter = NA_character_, value = end$scores[known])
    } else {
      run <- end$ties$run
      actor <- end$ties$actor
      own <- list(alter = alters_of(end)[end$ties$alter], value = 1)
    }
    place <- c(list(run = run), end[c("group", "period", "variable")])
    lapply(c(place, list(actor = end$actors[actor]), own), rep_len, length(run))
  }
  columns <- do.call(Map, c(list(c), lapply(simulated_ends(simulation), rows)))
  list2DF(lapply(columns, `[`, order(columns$run, method = "radix")))
}

as.data.frame.tieflow_saom_choices <- function(x, ...) {
  choices <- x[["choices"]]
  if (length(choices) == 0) {
    return(as.data.frame(x[["drifts"]]))
  }
  options <- choices$options
  counts <- vapply(options, nrow, 0L)
  column <- function(name) {
    cells <- function(own, count) if (is.null(own[[name]])) rep(NA, count) else own[[name]]
    unlist(Map(cells, options, counts), use.names = FALSE)
  }
  owners <- lapply(choices[names(choices) != "options"], rep, counts)
  list2DF(c(owners, sapply(unique(unlist(lapply(options, names))), column, simplify = FALSE)))
}
