# RSiena's own functions on tieflow's fits.

quietly <- function(value) {
  utils::capture.output(force(value))
  value
}

test_that("RSiena prints, tabulates and tests a fit", {
  skip_if_not_installed("RSiena")
  fit <- fit_study(stored_study("network"))
  expect_output(print(fit), "Dummy3:friends ego x reciprocity")
  expect_output(print(summary(fit)), "One-step estimates")
  expect_equal(unname(coef(fit)), fit$theta)
  expect_equal(unname(sqrt(diag(vcov(fit)))), fit$se)
  table <- tempfile(fileext = ".tex")
  quietly(RSiena::siena_table(fit, file = table))
  expect_match(readLines(table), "GWESP", all = FALSE)
  expect_equal(RSiena::Multipar.RSiena(fit, 2)$chisquare, (fit$theta[2] / fit$se[2])^2)
  expect_equal(RSiena::score.Test(fit)$chisquare, fit$testresOverall)
  expect_equal(c(RSiena::score.Test(fit, which(fit$test)[1])$onesided), fit$testresulto[1])
})

test_that("its time test and goodness of fit agree with those of its own fit", {
  skip_if_not_installed("RSiena")
  study <- stored_study("coevolution", n3 = 600)
  study$effects$timeDummy <- ","
  ours <- fit_study(study, returnDeps = TRUE)
  study$algorithm$nsub <- 0
  theirs <- quietly(RSiena::siena07(study$algorithm,
    data = study$data, effects = study$effects, prevAns = ours, returnDeps = TRUE, batch = TRUE
  ))
  expect_equal(theirs$theta, ours$theta)
  expect_lt(theirs$tconv.max, 0.4)
  both <- function(of) sapply(list(ours, theirs), of)
  times <- both(function(fit) RSiena::sienaTimeTest(fit)$JointTestStatistics$testresOverall)
  expect_equal(times[1], times[2], tolerance = 0.25)
  mutual <- function(i, data, sims, period, group, variable) {
    ties <- as.matrix(RSiena::sparseMatrixExtraction(i, data, sims, period, group, variable))
    c(mutual = sum(ties * t(ties)), ties = sum(ties))
  }
  for (case in list(list(mutual, "friends"), list(RSiena::BehaviorDistribution, "acts"))) {
    means <- both(function(fit) {
      gof <- RSiena::sienaGOF(fit, case[[1]], varName = case[[2]], iterations = 200)
      colMeans(gof$Joint$Simulations)
    })
    expect_equal(means[, 1], means[, 2], tolerance = 0.03)
  }
  expect_equal(fit_study(study, prevAns = theirs)$theta, theirs$theta)
})

test_that("its meta-analysis pools fits", {
  skip_if_not_installed("RSiena")
  study <- stored_study("groups", cconditional = NA)
  fits <- lapply(study$data, function(group) {
    fit_study(list(algorithm = study$algorithm, data = group, effects = RSiena::getEffects(group)))
  })
  pooled <- RSiena::siena08(fits, projname = tempfile())
  each <- sapply(fits, function(fit) coef(fit)[["recipr"]])
  expect_equal(pooled$thetadf$theta[pooled$thetadf$effects == "eval : reciprocity"], unname(each))
})

test_that("siena has RSiena's defaults, and a likelihood fit has a time test", {
  skip_if_not_installed("RSiena")
  study <- stored_study("likelihood")
  fit <- siena(study$data, control_out = RSiena::set_output_saom(tempfile()))
  expect_equal(fit$requestedEffects$shortName, c("density", "recip"))
  tests <- lapply(list(fit, fit_study(study)), RSiena::sienaTimeTest)
  expect_equal(c(tests[[1]]$JointTest), c(tests[[2]]$JointTest), tolerance = 0.5)
})

class_waves <- function() unclass(stored_study("groups")$data[[1]]$depvars$friends)[, , ]

class_scores <- function() unclass(stored_study("coevolution")$data$depvars$acts)[, 1, 2:4]

# RSiena's simulations at tieflow's estimates have the targets as their means.
expect_solution <- function(data, effects, ...) {
  algorithm <- function(...) {
    RSiena::sienaAlgorithmCreate(projname = tempfile(), seed = 1, cond = FALSE, silent = TRUE, ...)
  }
  ours <- fit_study(list(algorithm = algorithm(...), data = data, effects = effects))
  theirs <- quietly(RSiena::siena07(algorithm(nsub = 0, n3 = 300, ...),
    data = data, effects = effects, prevAns = ours, batch = TRUE
  ))
  testthat::expect_equal(c(ours$targets), c(theirs$targets))
  distances <- colMeans(theirs$sf) - colMeans(ours$sf)
  testthat::expect_lt(max(abs(distances) / apply(theirs$sf, 2, stats::sd)), 0.3)
  testthat::expect_equal(ours$theta, theirs$theta)
  testthat::expect_equal(ours$gmmEffects, theirs$gmmEffects)
  testthat::expect_equal(ours[["B"]], theirs[["B"]], tolerance = 0.3, ignore_attr = TRUE)
  testthat::expect_output(print(ours), "Convergence")
}

include <- function(...) RSiena::includeEffects(..., character = TRUE, verbose = FALSE)

test_that("the absorbing boundary and diffusion have RSiena's process", {
  skip_if_not_installed("RSiena")
  adopted <- 1 * outer(1:30, c(6, 12, 19), `<=`)
  data <- RSiena::sienaDataCreate(
    friends = RSiena::sienaDependent(class_waves()),
    acts = RSiena::sienaDependent(class_scores(), type = "behavior"),
    adopted = RSiena::sienaDependent(adopted, type = "behavior")
  )
  effects <- RSiena::getEffects(data) |>
    RSiena::setEffect("totExposure",
      name = "adopted", type = "rate", interaction1 = "friends", fix = TRUE, initialValue = 0.3,
      character = TRUE, verbose = FALSE
    )
  expect_solution(data, effects, behModelType = c(acts = 2, adopted = 1))
})

test_that("a continuous behaviour has RSiena's process", {
  skip_if_not_installed("RSiena")
  data <- RSiena::sienaDataCreate(
    friends = RSiena::sienaDependent(class_waves()),
    grades = RSiena::sienaDependent(class_scores() + sin(1:90) / 4, type = "continuous")
  )
  expect_solution(data, include(RSiena::getEffects(data), "altX", interaction1 = "grades"))
})

test_that("generalised moments have RSiena's statistics", {
  skip_if_not_installed("RSiena")
  data <- RSiena::sienaDataCreate(friends = RSiena::sienaDependent(class_waves()))
  effects <- include(RSiena::getEffects(data), "transTrip")
  effects <- RSiena::includeGMoMStatistics(effects, "newrecip", character = TRUE, verbose = FALSE)
  expect_solution(data, effects, gmm = TRUE)
})
