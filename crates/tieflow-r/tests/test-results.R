model <- in_example("small.toml")
fit <- saom_fit(model, seed = 2)

test_that("a fit has its estimates in every form", {
  rows <- as.data.frame(fit)
  expect_true(fit$converged)
  expect_equal(unname(coef(fit)), rows$estimate)
  expect_equal(unname(sqrt(diag(vcov(fit)))), rows$se)
  expect_equal(coef(fit)[["friendship: recip"]], rows$estimate[rows$effect == "recip"])
  expect_output(print(fit), sprintf("%.3f", rows$estimate[5]), fixed = TRUE)
  expect_match(format(fit, "html"), "<table")
  expect_match(toLatex(fit), "toprule", all = FALSE)
})

test_that("a test takes the names of the coefficients", {
  names <- names(coef(fit))[c(2, 5)]
  found <- saom_test(model, fit, wald = names, runs = 100)$wald_tests
  expect_equal(found$chi_square, unname(coef(fit)^2 / diag(vcov(fit)))[c(2, 5)])
})

test_that("a seed repeats a run, with any number of threads", {
  run <- function(...) saom_simulate(model, fit, runs = 20, ...)
  first <- withr::with_seed(5, list(run(), run()))
  expect_identical(withr::with_seed(5, run(threads = 1)), first[[1]])
  expect_false(identical(first[[1]]$parameters, first[[2]]$parameters))
  expect_identical(run(seed = first[[2]]$seed), first[[2]])
})

test_that("a saved fit serves as the fit does", {
  folder <- withr::local_tempdir()
  expect_identical(saom_fit(model, seed = 2, out = folder), fit)
  expect_true(file.exists(file.path(folder, "fit.html")))
  saveRDS(fit, file.path(folder, "fit.rds"))
  run <- function(at) saom_simulate(model, at, runs = 20, seed = 1)$parameters
  saved <- list(file.path(folder, "fit.json"), readRDS(file.path(folder, "fit.rds")))
  for (at in c(saved, list(fit$parameters))) {
    expect_identical(run(at), run(fit))
  }
})

test_that("estimates that were changed in R are used as they are now", {
  changed <- fit
  changed$parameters$estimate[4] <- -3
  run <- function(at) saom_simulate(model, at, runs = 20, seed = 1)$parameters
  expect_identical(run(changed), run(changed$parameters))
  expect_false(identical(run(changed), run(fit)))
})

test_that("a table has the names of its fits", {
  rows <- as.data.frame(saom_table(list(One = fit, Two = fit)))
  expect_equal(rows$fit, rep(c("One", "Two"), each = 12))
  expect_equal(rows$estimate, rep(fit$parameters$estimate, 2))
})

test_that("a grown network has its edges", {
  grown <- growth_simulate(nodes = 99, days = 50, lambda = 0.01, alpha = 0.8, beta = 0.01, seed = 1)
  expect_equal(nrow(grown$edge_list), grown$edges)
  expect_equal(range(grown$edge_list[c("source", "target")]), c(1, 99))
  expect_equal(as.data.frame(grown)$alpha, 0.8)
})

test_that("a prediction has its tables", {
  days <- suppressMessages(circle_by_day(in_example("contacts.csv"), predict = TRUE, seed = 1))
  expect_equal(days$prediction$circle_link_gains$candidates, c("new", "all"))
  expect_setequal(days$prediction$mean_aucs$predictor, days$forecasts$predictor)
})

test_that("functions give the JSON of their commands", {
  command <- Sys.getenv("TIEFLOW_COMMAND")
  skip_if(command == "", "TIEFLOW_COMMAND does not name the command")
  expect_json <- function(result, ...) {
    printed <- system2(command, c(..., "--json"), stdout = TRUE, stderr = FALSE)
    expect_identical(strsplit(format(suppressMessages(result), "json"), "\n")[[1]], printed)
  }
  truth <- c(in_example("model.toml"), in_example("truth.json"))
  contacts <- in_example("contacts.csv")
  expect_json(fit, "saom fit --seed 2", model)
  expect_json(saom_describe(model), "saom describe", model)
  expect_json(
    saom_gof(truth[1], truth[2], runs = 100, by_period = TRUE, seed = 3),
    "saom gof --runs 100 --by-period --seed 3", truth[1], "--at", truth[2]
  )
  expect_json(
    circle(contacts, ties = "all", shuffles = 3, to = 1e5, seed = 3),
    "circle --ties all --shuffles 3 --to 100000 --seed 3", contacts
  )
  expect_json(
    circle_by_day(contacts, predict = TRUE, seed = 3),
    "circle --predict --seed 3", contacts
  )
  expect_json(
    dcfm_simulate(actors = 20, steps = 20, triadic = FALSE, alpha = 0.1, seed = 3),
    "dcfm simulate --actors 20 --steps 20 --triadic 0 --alpha 0.1 --seed 3"
  )
})

test_that("each command is exported, and masks nothing of R's", {
  exports <- getNamespaceExports("tieflow")
  commands <- parse(file.path(repository, "crates/tieflow-r/package/R/commands.R"))
  expect_equal(setdiff(vapply(commands, function(own) format(own[[2]]), ""), exports), character())
  attached <- c("base", "stats", "utils", "graphics", "grDevices", "methods")
  expect_equal(intersect(exports, unlist(lapply(attached, getNamespaceExports))), character())
})

test_that("only the estimation masks RSiena", {
  skip_if_not_installed("RSiena")
  masked <- intersect(getNamespaceExports("tieflow"), getNamespaceExports("RSiena"))
  expect_equal(setdiff(masked, c("siena", "siena07")), character())
})

test_that("the examples of the manual run", {
  withr::local_dir(withr::local_tempdir())
  page <- paste(readLines(file.path(repository, "docs/r.md")), collapse = "\n")
  blocks <- regmatches(page, gregexpr("(?s)(?<=```r\n).*?(?=```)", page, perl = TRUE))[[1]]
  run <- function() source(exprs = str2expression(blocks), local = new.env(), print.eval = TRUE)
  expect_output(suppressMessages(run()), "toprule")
})

test_that("saved fits are pooled as imputations or as studies", {
  fit_of <- function(estimate) {
    data.frame(variable = "x", "function" = "evaluation", effect = "recip", estimate, se = 2)
  }
  fits <- lapply(c(a = 1, b = 4, c = 4), fit_of)
  pooled <- saom_pool(fits)
  expect_equal(coef(pooled), c("x: recip" = 3))
  expect_equal(as.data.frame(pooled)$missing_information, 0.5)
  expect_equal(saom_meta(fits = fits)$groups$group, names(fits))
  expect_error(saom_meta(), "`model` or `fits`")
})
