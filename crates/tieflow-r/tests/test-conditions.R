model <- in_example("model.toml")
truth <- in_example("truth.json")

test_that("an error has the class of its cause, and its place", {
  path <- withr::local_tempfile(lines = c("[network.x]", "wavs = []"))
  error <- expect_error(saom_fit(path), "wavs", class = "tieflow_model_error")
  expect_equal(error[c("path", "line")], list(path = path, line = 2))

  sevens <- small_model(lapply(matrices, `*`, 7))
  error <- expect_error(saom_describe(sevens), class = "tieflow_data_error")
  expect_match(conditionMessage(error), "<network$x$waves[[1]]>", fixed = TRUE)
  expect_null(error$path)
})

test_that("a message spells a setting as an argument", {
  expect_error(dcfm_fit("weights.csv", fix_rates = TRUE), "`fix_rates = TRUE` needs `gamma_high`")
})

test_that("an argument of the wrong kind is an error", {
  calls <- expression(
    saom_fit(3), saom_fit(NULL), saom_fit(pupils), saom_fit(model, from = 1), saom_gof(model, NULL),
    saom_fit(model, seed = NA), saom_fit(model, seed = -1), saom_fit(model, seed = 1:2),
    saom_fit(model, threads = 0), saom_fit(model, out = 1), saom_fit(model, threads = sum),
    saom_gof(model, truth, runs = 2.5), saom_gof(model, truth, runs = Inf), saom_table(pupils),
    circle(list(1)), circle(NULL), circle(in_example("contacts.csv"), ties = "some"),
    convert(model, NULL), saom_effects(1), write_example(NULL), saom_init(list(NULL))
  )
  for (call in calls) {
    expect_error(eval(call), class = "tieflow_argument_error", label = deparse(call))
  }
})

test_that("a model of the wrong shape is an error", {
  models <- list(
    list(network = 1), list(network = list(1)), list(network = list(x = list(waves = sum))),
    list(actors = pupils, actors = pupils), list(groups = list(a = 1)), list(actors = NULL),
    small_model(max_degree = 1:2), small_model(list(array(0, rep(2, 4)))),
    small_model(list(matrix(0, 0, 0))), small_model(actors = data.frame())
  )
  for (wrong in models) {
    expect_error(saom_describe(wrong), class = "tieflow_error", label = deparse(wrong)[1])
  }
})

test_that("a note is a message, and its handler may leave the call", {
  run <- function() saom_simulate(in_example("small.toml"), at = truth, runs = 2)
  expect_match(tryCatch(run(), tieflow_note = conditionMessage), "is not in the model")
  expect_s3_class(suppressMessages(run()), "tieflow_saom_simulate")
})

test_that("a result that has not converged comes with a warning", {
  expect_warning(
    fit <- suppressMessages(dcfm_fit(in_example("weights.csv"), max_sweeps = 20, ess = 1e4)),
    class = "tieflow_convergence_warning"
  )
  expect_false(fit$converged)
})

# Interrupts this process when the library gives a note, so while its work goes on.
interrupted_at_note <- function(code) {
  withCallingHandlers(code, tieflow_note = function(note) {
    tools::pskill(Sys.getpid(), tools::SIGINT)
    invokeRestart("muffleMessage")
  })
}

# Values of which one is not in the model, and so gets a note.
with_one_note <- function(model) {
  rows <- suppressMessages(saom_simulate(model, truth, runs = 2))$parameters
  rows <- rows[c(seq_len(nrow(rows)), 1), ]
  rows$variable[nrow(rows)] <- "other"
  rows
}

test_that("an interrupt stops a simulation, and goes on", {
  skip_on_os("windows")
  folder <- tempfile()
  at <- with_one_note(model)
  work <- function() saom_simulate(model, at, runs = 1e9, out = folder)
  expect_true(tryCatch(interrupted_at_note(work()), interrupt = function(condition) TRUE))
  expect_length(list.files(folder), 0)
})

test_that("an interrupted fit gives estimates to go on from", {
  skip_on_os("windows")
  from <- with_one_note(model)
  expect_warning(
    fit <- interrupted_at_note(saom_fit(model, from, seed = 1, threads = 1)),
    class = "tieflow_interrupted"
  )
  expect_equal(fit$failure$reason, "interrupted")
  expect_true(all(is.finite(coef(fit))) && all(is.na(vcov(fit))))
  expect_true(saom_fit(model, from = fit, seed = 1)$converged)
})

test_that("a forked process can call the library", {
  skip_on_os("windows")
  run <- function(seed) saom_simulate(model, truth, runs = 20, seed = seed)$parameters
  expect_identical(parallel::mclapply(1:2, run, mc.cores = 2), lapply(1:2, run))
})
