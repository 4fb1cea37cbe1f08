# Times RSiena for `cargo xtask bench`, and prints one line of JSON. `rsiena.rs` writes FOLDER.
#
#   rsiena.R versions
#   rsiena.R simulate FOLDER SEED RUNS
#   rsiena.R fit FOLDER SEED
#   rsiena.R study FOLDER SEED PACKAGE, for a folder that has `study.rds`

suppressMessages(library(RSiena))
# The last line is the one that is reported.
options(error = function() { message(gsub("\\s+", " ", geterrmessage())); quit(status = 1) })

json <- function(x) {
  if (is.list(x) && is.null(names(x))) sprintf("[%s]", toString(sapply(x, json)))
  else if (is.list(x)) sprintf("{%s}", toString(sprintf('"%s": %s', names(x), sapply(x, json))))
  else if (is.character(x)) sprintf('"%s"', x)
  else if (is.logical(x)) tolower(x)
  else if (is.finite(x)) sprintf("%.17g", x)
  else "null"
}

read_list <- function(file) read.csv(file, colClasses = "character")

# One row of variables.csv. Its file has the values of an array, with the first index fastest.
read_variable <- function(row) {
  values <- array(scan(row$file, quiet = TRUE), as.integer(c(row$rows, row$columns, row$layers)))
  is_constant <- row$layers == "1"
  switch(row$kind,
    network = sienaDependent(values),
    two_mode = sienaDependent(values, "bipartite", c("Actors", paste0("Of", row$name))),
    behavior = sienaDependent(values[, 1, ], "behavior"),
    covariate = if (is_constant) coCovar(values[, 1, 1]) else varCovar(values[, 1, ]),
    dyadic = if (is_constant) coDyadCovar(values[, , 1]) else varDyadCovar(values))
}

read_group <- function(rows) {
  variables <- lapply(split(rows, factor(rows$name, rows$name)), read_variable)
  second <- rows[rows$kind == "two_mode", ]
  sets <- Map(sienaNodeSet, as.integer(c(rows$rows[1], second$columns)),
    c("Actors", sprintf("Of%s", second$name)))
  do.call(sienaDataCreate, c(variables, list(nodeSets = sets)))
}

# Switches on the effect of one parameter's factors. Gives the effects, and its row's name.
include <- function(effects, factors) {
  own <- effects$name == factors$variable[1]
  if (factors$period[1] != "") {
    row <- which(own & effects$basicRate)[as.integer(factors$period[1])]
  } else if (nrow(factors) == 1) {
    row <- which(own & effects$type == factors$type & effects$shortName == factors$effect &
      effects$interaction1 == factors$argument & effects$interaction2 == "")
    # By default these two take the degrees of their targets from the start of the period.
    if (factors$effect %in% c("outPopSqrt", "inActSqrt")) effects$parm[row] <- 1
  } else {
    before <- effects$include
    effects <- do.call(includeInteraction, c(list(effects), factors$effect, list(
      name = factors$variable[1], type = factors$type[1], interaction1 = factors$argument,
      character = TRUE, verbose = FALSE)))
    row <- which(effects$include != before)
  }
  if (length(row) != 1) stop("RSiena has no single effect ", toString(factors$effect))
  effects$include[row] <- TRUE
  list(effects = effects, row = rownames(effects)[row])
}

# The data and effects, and the place of each of tieflow's parameters among RSiena's.
read_study <- function() {
  variables <- read_list("variables.csv")
  groups <- lapply(split(variables, as.integer(variables$group)), read_group)
  data <- if (length(groups) == 1) groups[[1]] else sienaGroupCreate(unname(groups))
  effects <- getEffects(data)
  effects$include <- FALSE
  factors <- read_list("effects.csv")
  rows <- character()
  for (parameter in split(factors, as.integer(factors$parameter))) {
    included <- include(effects, parameter)
    effects <- included$effects
    rows <- c(rows, included$row)
  }
  rules <- read_list("rules.csv")
  rule <- function(key) with(rules[rules$option == key, ], setNames(as.integer(value), network))
  list(data = data, effects = effects, rows = rows,
    places = match(rows, rownames(effects)[effects$include]),
    rules = Filter(length, sapply(c("modelType", "MaxDegree"), rule, simplify = FALSE)))
}

run <- function(study, ..., previous = NULL) {
  settings <- c(list(projname = NULL, silent = TRUE, cond = FALSE, ...), study$rules)
  siena07(do.call(sienaAlgorithmCreate, settings), data = study$data, effects = study$effects,
    prevAns = previous, batch = TRUE, silent = TRUE)
}

# CPU and wall seconds.
seconds <- function(work) {
  time <- system.time(work)
  c(time[["user.self"]] + time[["sys.self"]], time[["elapsed"]])
}

measurement <- function(time, ...) list(cpu = time[1], wall = time[2], result = list(...))

by_parameter <- function(study, ...) {
  columns <- list(...)
  lapply(study$places, function(place) lapply(columns, `[[`, place))
}

FEW <- 2

time_simulations <- function(study, seed, runs) {
  study$effects[study$rows, "initialValue"] <- scan("values.txt", quiet = TRUE)
  simulate <- function(n) run(study, simOnly = TRUE, nsub = 0, n3 = n, seed = seed)
  # The first call loads RSiena's code. The second shows what a call costs beyond its runs.
  simulate(FEW)
  overhead <- seconds(simulate(FEW))
  time <- seconds(answer <- simulate(FEW + runs)) - overhead
  if (!any(answer$ssc != 0)) stop("RSiena kept no scores")
  statistics <- apply(answer$sf2, c(1, 3), sum)
  measurement(time, runs = nrow(statistics),
    parameters = by_parameter(study, target = answer$targets, mean = colMeans(statistics)))
}

MOST_PASSES <- 10

time_fit <- function(study, seed) {
  run(study, simOnly = TRUE, nsub = 0, n3 = FEW, seed = seed)
  answer <- NULL
  simulations <- 0
  time <- seconds(for (pass in seq_len(MOST_PASSES)) {
    answer <- run(study, seed = MOST_PASSES * seed + pass, previous = answer)
    simulations <- simulations + answer$n
    converged <- isTRUE(answer$tconv.max[1] < 0.25)
    if (converged) break
  })
  measurement(time, converged = converged, simulations = simulations,
    parameters = by_parameter(study, target = answer$targets, estimate = answer$theta, se = answer$se))
}

# One call with the study's own algorithm, on one thread.
time_study <- function(seed, package) {
  study <- readRDS("study.rds")
  study$algorithm[c("randomSeed", "projname")] <- list(seed, tempfile())
  siena07 <- getExportedValue(package, "siena07")
  time <- seconds(answer <- siena07(study$algorithm,
    data = study$data, effects = study$effects, batch = TRUE, silent = TRUE,
    useCluster = package == "tieflow", nbrNodes = 1
  ))
  ratio <- c(answer$tconv.max, NaN)[1]
  measurement(time, ratio = ratio, simulations = answer$n, targets = as.list(answer$targets))
}

versions <- function() {
  found <- list(RSiena = format(packageVersion("RSiena")), R = format(getRversion()))
  if (requireNamespace("tieflow", quietly = TRUE)) {
    found[["tieflow for R"]] <- format(packageVersion("tieflow"))
  }
  found
}

arguments <- commandArgs(trailingOnly = TRUE)
number <- function(place) as.integer(arguments[place])
if (arguments[1] != "versions") setwd(arguments[2])
output <- switch(arguments[1],
  versions = versions(),
  simulate = time_simulations(read_study(), number(3), number(4)),
  study = time_study(number(3), arguments[4]),
  fit = time_fit(read_study(), number(3)))
cat("\n", json(output), "\n", sep = "")
