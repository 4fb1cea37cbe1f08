# RSiena's `siena07` and `siena`. The library reads their arguments, and writes the fit's fields.

# nolint start: object_name_linter. The arguments are RSiena's.
siena07 <- function(alg, batch = FALSE, verbose = FALSE, silent = FALSE, useCluster = FALSE,
                    nbrNodes = 2, thetaValues = NULL, returnThetas = FALSE, thetaBound = 50,
                    targets = NULL, initC = TRUE, clusterString = NULL, tt = NULL,
                    parallelTesting = FALSE, clusterIter = NULL, clusterType = NULL, cl = NULL,
                    data = NULL, effects = NULL, prevAns = NULL, returnDeps = FALSE, ...,
                    absentActors = getOption("tieflow.absent_actors", "removed")) {
  threads <- if (length(cl) > 0) length(cl) else if (useCluster) nbrNodes
  others <- list(returnDeps = returnDeps, targets = targets, thetaValues = thetaValues, ...)
  others$absentActors <- absentActors
  fit <- siena_fit(data, effects, alg, prevAns, others, threads, progress = !silent)
  fit$effectsName <- deparse1(substitute(effects))
  fit
}

siena <- function(data = NULL, effects = NULL, control_model = NULL, control_algo = NULL,
                  control_out = NULL, thetaBound = 50, returnDeps = FALSE, batch = FALSE,
                  verbose = FALSE, silent = FALSE, initC = TRUE, nbrNodes = 1, clusterString = NULL,
                  clusterType = NULL, cl = NULL, prevAns = NULL, ...,
                  absentActors = getOption("tieflow.absent_actors", "removed")) {
  threads <- if (length(cl) > 0) length(cl) else if (nbrNodes > 1) nbrNodes
  if (is.null(control_algo)) {
    control_algo <- from_rsiena("set_algorithm_saom", "control_algo")
  }
  algorithm <- c(control_model, control_algo, control_out)
  if (is.null(algorithm[["projname"]])) {
    name <- substitute(data)
    algorithm$projname <- paste0(if (is.name(name)) as.character(name) else "Siena", "_out")
  }
  others <- list(returnDeps = returnDeps, absentActors = absentActors, ...)
  fit <- siena_fit(data, effects, algorithm, prevAns, others, threads, progress = !silent)
  fit$effectsName <- deparse1(substitute(effects))
  fit
}
# nolint end

# RSiena's default for an argument, by the function that makes it.
from_rsiena <- function(maker, argument, ...) {
  if (!requireNamespace("RSiena", quietly = TRUE)) {
    refuse("argument", sprintf("give `%s`, or install RSiena for its default", argument))
  }
  getExportedValue("RSiena", maker)(...)
}

siena_fit <- function(data, effects, algorithm, previous, others, threads, progress) {
  started <- Sys.time()
  if (is.null(effects) && inherits(data, c("siena", "sienadata"))) {
    effects <- from_rsiena("getEffects", "effects", data)
  }
  if (inherits(previous, "sienaFit")) {
    # Its simulations can be large, and are not needed.
    previous[setdiff(names(previous), c("requestedEffects", "theta", "rate", "f"))] <- NULL
    previous$f <- structure(list(), condEffects = attr(previous$f, "condEffects"))
  }
  arguments <- c(list(data = data, effects = effects, algorithm = algorithm), others)
  arguments$prevAns <- previous
  seed <- if (is.list(algorithm)) algorithm[["randomSeed"]]
  native("siena", list(serialised = serialize(arguments, NULL)),
    # Like `set.seed`, this takes any whole number.
    settings = list(seed = as.integer(seed_or_drawn(seed)) %% 2^32, threads = threads),
    convert = function(parts) as_siena_fit(parts, data, effects, algorithm, started),
    progress = progress && getOption("tieflow.progress", TRUE)
  )
}

# Joins the parts that the library has made with those that the call had.
as_siena_fit <- function(parts, data, effects, algorithm, started) {
  fit <- parts$fields
  fit[names(parts$each_run)] <- lapply(parts$each_run, function(one) rep(list(one), fit$n3))
  tables <- lapply(parts$tables, effect_rows, effects)
  fit[c("effects", "requestedEffects")] <- tables[c("effects", "requestedEffects")]
  groups <- if (inherits(data, "sienaGroup")) data else list(data)
  about <- attributes(fit$f)
  if (fit$returnDeps) {
    fit$f <- c(stats::setNames(lapply(groups, as_group), fit$f$groupNames), fit$f)
  }
  about$names <- names(fit$f)
  attributes(fit$f) <- c(about, tables["condEffects"][fit$cconditional])
  algorithm[names(parts$x)] <- parts$x
  fit$x <- algorithm
  fit$startingDate <- format(started, "%a %b %e %H:%M:%S %Y")
  fit$compTime <- round(as.numeric(Sys.time() - started, units = "secs"), 2)
  append_report(attr(parts, "report"), algorithm[["projname"]], fit$startingDate)
  structure(fit, class = "sienaFit", version = fit$version)
}

# A group object has each behaviour's range under the name that `sienaGOF` reads.
as_group <- function(data) {
  data$depvars <- lapply(data$depvars, function(variable) {
    range <- attr(variable, "behRange")
    structure(variable, behRange = if (is.null(range)) attr(variable, "range2") else range)
  })
  unclass(data)
}

effect_rows <- function(table, effects) {
  rows <- effects[table$rows, ]
  for (name in names(table$columns)) {
    values <- table$columns[[name]]
    rows[[name]] <- ifelse(is.na(values), as.vector(rows[[name]]), values)
  }
  row.names(rows) <- NULL
  rows
}

# RSiena adds each fit to the project's text file. A file that cannot be written loses no fit.
append_report <- function(report, project, date) {
  if (!is.null(report) && is.character(project)) {
    text <- sprintf("\ntieflow %s, %s\n\n%s", getNamespaceVersion("tieflow"), date, report)
    tryCatch(cat(text, file = paste0(project, ".txt"), append = TRUE), error = function(e) NULL)
  }
}
