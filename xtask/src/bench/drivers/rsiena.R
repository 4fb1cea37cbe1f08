# Times RSiena for `cargo xtask bench`, and prints one line of JSON. `rsiena.rs` writes FOLDER.
#
#   rsiena.R versions
#   rsiena.R simulate FOLDER SEED RUNS
#   rsiena.R fit FOLDER SEED
#   rsiena.R study FOLDER SEED PACKAGE, for a folder that has `study.rds`
#   rsiena.R effects FOLDER RUNS
#   rsiena.R call FOLDER FUNCTION [FILE ...] [KEY=VALUE ...], for a function of tieflow's package

suppressMessages(library(RSiena))
# The last line is the one that is reported.
options(error = function() {
  message(gsub("\\s+", " ", geterrmessage()))
  quit(status = 1)
})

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
  nodes <- if (row$nodes == "") "Actors" else paste0("Of", row$nodes)
  centered <- as.logical(row$centered)
  type <- if (row$nodes == "") "oneMode" else "bipartite"
  switch(row$kind,
    network = sienaDependent(values),
    two_mode = sienaDependent(values, "bipartite", c("Actors", nodes)),
    behavior = ,
    continuous = sienaDependent(values[, 1, ], row$kind),
    covariate = if (is_constant) {
      coCovar(values[, 1, 1], centered, nodes)
    } else {
      varCovar(values[, 1, ], centered, nodes)
    },
    dyadic = if (is_constant) {
      coDyadCovar(values[, , 1], centered, c("Actors", nodes), type = type)
    } else {
      varDyadCovar(values, centered, c("Actors", nodes), type = type)
    }
  )
}

read_group <- function(rows) {
  variables <- lapply(split(rows, factor(rows$name, rows$name)), read_variable)
  second <- rows[rows$kind == "two_mode", ]
  second <- second[!duplicated(second$nodes), ]
  sets <- Map(sienaNodeSet, as.integer(c(rows$rows[1], second$columns)),
    c("Actors", sprintf("Of%s", second$nodes))
  )
  do.call(sienaDataCreate, c(variables, list(nodeSets = sets)))
}

# Switches on the effect of one parameter's factors. Gives the effects, and its row's name.
include <- function(effects, factors) {
  own <- effects$name == factors$variable[1]
  if (factors$period[1] != "") {
    row <- which(own & effects$basicRate)[as.integer(factors$period[1])]
  } else if (nrow(factors) == 1) {
    is_named <- own & effects$type == factors$type & effects$shortName == factors$effect
    row <- which(is_named & effects$interaction1 == factors$argument & effects$interaction2 == "")
    # By default these two take the degrees of their targets from the start of the period.
    if (factors$effect %in% c("outPopSqrt", "inActSqrt")) effects$parm[row] <- 1
  } else {
    before <- effects$include
    effects <- do.call(includeInteraction, c(list(effects), factors$effect, list(
      name = factors$variable[1], type = factors$type[1], interaction1 = factors$argument,
      character = TRUE, verbose = FALSE
    )))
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
    rules = Filter(length, sapply(c("modelType", "MaxDegree"), rule, simplify = FALSE))
  )
}

run <- function(study, ..., previous = NULL) {
  settings <- c(list(projname = NULL, silent = TRUE, cond = FALSE, ...), study$rules)
  siena07(do.call(sienaAlgorithmCreate, settings), data = study$data, effects = study$effects,
    prevAns = previous, batch = TRUE, silent = TRUE
  )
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
    parameters = by_parameter(study, target = answer$targets, mean = colMeans(statistics))
  )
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
  found <- by_parameter(study, target = answer$targets, estimate = answer$theta, se = answer$se)
  measurement(time, converged = converged, simulations = simulations, parameters = found)
}

# One call with the study's own algorithm, on one thread.
time_study <- function(seed, package) {
  study <- readRDS("study.rds")
  study$algorithm[c("randomSeed", "projname")] <- list(seed, tempfile())
  siena07 <- getExportedValue(package, "siena07")
  time <- seconds(answer <- siena07(
    study$algorithm,
    data = study$data, effects = study$effects, batch = TRUE, silent = TRUE,
    useCluster = package == "tieflow", nbrNodes = 1
  ))
  ratio <- c(answer$tconv.max, NaN)[1]
  measurement(time, ratio = ratio, simulations = answer$n, targets = as.list(answer$targets))
}

time_call <- function(name, words) {
  found <- getExportedValue("tieflow", chartr(".", "_", name))
  is_setting <- grepl("=", words)
  inputs <- as.list(words[!is_setting])
  if (name %in% c("saom.pool", "saom.table")) inputs <- list(inputs)
  settings <- lapply(sub("[^=]*=", "", words[is_setting]), type.convert, as.is = TRUE)
  names(settings) <- sub("=.*", "", words[is_setting])
  measurement(seconds(suppressWarnings(do.call(found, c(inputs, settings)))))
}

versions <- function() {
  found <- list(RSiena = format(packageVersion("RSiena")), R = format(getRversion()))
  if (requireNamespace("tieflow", quietly = TRUE)) {
    found[["tieflow for R"]] <- format(packageVersion("tieflow"))
  }
  found
}

# The effects of one model of models.csv, switched on and with their values.
with_values <- function(effects, parameters) {
  effects$include <- FALSE
  for (own in split(parameters, seq_len(nrow(parameters)))) {
    # RSiena leaves out the name of the network whose rate it is.
    is_implied <- own$type == "rate" && own$first == own$variable && own$effect != "RateX"
    first <- if (is_implied) "" else own$first
    rows <- effects$name == own$variable & if (own$effect == "") effects$basicRate else
      effects$type == own$type & effects$shortName == own$effect &
        effects$interaction1 == first & effects$interaction2 == own$second
    # The rates of a continuous behaviour are not listed under its name.
    if (own$effect == "" && !any(rows)) rows <- effects$shortName == "scale"
    if (!any(rows)) stop("RSiena does not offer it", call. = FALSE)
    if (own$effect != "") rows <- which(rows)[1]
    effects$include[rows] <- TRUE
    effects$initialValue[rows] <- as.numeric(own$value)
    if (own$p != "") effects$parm[rows] <- as.numeric(own$p)
  }
  effects
}

# The CPU seconds of one simulation. A call of siena07 costs more than a few, so each is timed.
time_model <- function(study, runs) {
  times <- numeric()
  algorithm <- sienaAlgorithmCreate(projname = NULL, silent = TRUE, cond = FALSE, simOnly = TRUE,
    nsub = 0, n3 = runs, seed = 1
  )
  algorithm$FRAN <- function(...) {
    started <- proc.time()
    on.exit(times <<- c(times, sum((proc.time() - started)[1:2])))
    RSiena:::simstats0c(...)
  }
  siena07(algorithm, data = study$data, effects = study$effects, batch = TRUE, silent = TRUE)
  median(times)
}

# For each model, its seconds or why there are none. Some effects end R, so each runs in a fork.
time_effects <- function(runs) {
  variables <- read_list("variables.csv")
  models <- read_list("models.csv")
  studies <- list()
  times <- lapply(split(models, as.integer(models$model)), function(parameters) {
    rows <- variables[variables$name %in% unlist(parameters[c("variable", "first", "second")]), ]
    key <- toString(rows$name)
    if (is.null(studies[[key]])) {
      data <- read_group(rows)
      study <- list(data = data, effects = getEffects(data, nintn = 1, behNintn = 1))
      # The first call loads RSiena's code for all forks.
      if (length(studies) == 0) time_model(study, FEW)
      studies[[key]] <<- study
    }
    attempt <- function() {
      tryCatch(
        time_model(within(studies[[key]], effects <- with_values(effects, parameters)), runs),
        error = function(error) gsub("[^[:alnum:]]+", " ", conditionMessage(error))
      )
    }
    if (.Platform$OS.type != "unix") return(attempt())
    child <- parallel::mcparallel(attempt(), silent = TRUE)
    time <- suppressWarnings(parallel::mccollect(child))[[1]]
    tempdir(check = TRUE)
    if (is.null(time)) "RSiena crashes" else time
  })
  measurement(proc.time()[c(1, 3)], seconds = unname(times))
}

arguments <- commandArgs(trailingOnly = TRUE)
number <- function(place) as.integer(arguments[place])
if (arguments[1] != "versions") setwd(arguments[2])
output <- switch(arguments[1],
  versions = versions(),
  simulate = time_simulations(read_study(), number(3), number(4)),
  study = time_study(number(3), arguments[4]),
  effects = time_effects(number(3)),
  call = time_call(arguments[3], arguments[-(1:3)]),
  fit = time_fit(read_study(), number(3))
)
cat("\n", json(output), "\n", sep = "")
