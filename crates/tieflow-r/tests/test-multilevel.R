test_that("a multilevel model takes its population as lists, and gives its draws as an array", {
  waves <- lapply(sprintf("friendship%d.csv", 1:3), read_example)
  model <- list(
    actors = pupils,
    groups = list(
      a = list(w1 = waves[[1]], w2 = waves[[2]]),
      b = list(w1 = waves[[2]], w2 = waves[[3]])
    ),
    network = list(x = list(waves = c("w1", "w2"), effects = c("density", "recip"))),
    covariate = list(age = list(by_group = c(11, 12))),
    multilevel = list(
      varying = "density",
      covariates = list(density = "age"),
      priors = list(recip = c(mean = 1, sd = 0.01), density = list(between_sd = 0.1))
    )
  )
  fit <- suppressMessages(saom_multilevel(model, chains = 2, ess = 20, seed = 1, keep = tempfile()))
  expect_equal(coef(fit)[["x: recip"]], 1, tolerance = 0.03)
  expect_equal(is.na(as.data.frame(fit)$between_sd.mean), c(FALSE, FALSE, TRUE))
  draws <- as.array(fit)
  expect_equal(draws[, 2, "x: density ~ age"], fit$draws[["x: density ~ age"]][2, ])
  expect_equal(mean(draws[, , "x: density"]), coef(fit)[["x: density"]])
})
