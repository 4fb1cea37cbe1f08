# These tests are of the installed package.

repository <- normalizePath("../../..")
example <- write_example(tempfile())
withr::local_options(tieflow.progress = FALSE, .local_envir = teardown_env())
# A call without a seed draws one from R's generator.
withr::local_seed(1, .local_envir = teardown_env())

in_example <- function(name) file.path(example, name)
read_example <- function(name) read.csv(in_example(name))

pupils <- read_example("actors.csv")[c("id", "sex")]
tie_lists <- lapply(c("friendship1.csv", "friendship2.csv"), read_example)

as_matrix <- function(ties) {
  cells <- matrix(0, nrow(pupils), nrow(pupils), dimnames = list(pupils$id, pupils$id))
  cells[cbind(match(ties$source, pupils$id), match(ties$target, pupils$id))] <- 1
  cells
}

matrices <- lapply(tie_lists, as_matrix)

small_model <- function(waves = tie_lists, actors = pupils, sex = list(columns = "sex"), ...) {
  effects <- c("density", "recip", "egoX(sex)", "sameX(sex)")
  list(
    actors = actors,
    network = list(x = list(waves = waves, effects = effects, ...)),
    covariate = list(sex = sex)
  )
}

# They have the sum of ties by the sender's sex, which changes with any mismatch of actors.
targets <- function(...) {
  model <- small_model(...)
  at <- data.frame(
    variable = "x",
    "function" = c("rate", rep("evaluation", 4)),
    effect = c("period 1", model$network$x$effects),
    estimate = c(1, 0, 0, 0, 0)
  )
  suppressMessages(saom_simulate(model, at, runs = 2))$parameters$target
}

shuffled <- function(frame) withr::with_seed(1, frame[sample(nrow(frame)), , drop = FALSE])
