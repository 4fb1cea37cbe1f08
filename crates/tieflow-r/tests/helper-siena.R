# The stored studies of the synthetic class, with what RSiena gave for them.

siena_studies <- c("network", "coevolution", "groups", "two-mode", "likelihood")

stored_study <- function(name, ...) {
  study <- readRDS(testthat::test_path("../../../fixtures/rsiena", paste0(name, ".rds")))
  changes <- list(projname = tempfile(), ...)
  study$algorithm[names(changes)] <- changes
  study$row <- function(short_name, type = "eval") {
    which(study$effects$shortName == short_name & study$effects$type == type)[1]
  }
  study
}

fit_study <- function(study, ...) {
  suppressMessages(
    tieflow::siena07(study$algorithm, data = study$data, effects = study$effects, ...)
  )
}
