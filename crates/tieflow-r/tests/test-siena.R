# `siena07` and `siena` on stored objects. Nothing here needs RSiena.

for (name in siena_studies) {
  test_that(paste("the fit of", name, "is RSiena's"), {
    study <- stored_study(name)
    fit <- fit_study(study)
    expected <- study$expected
    expect_identical(class(fit), "sienaFit")
    for (column in setdiff(names(expected$effects), "initialValue")) {
      expect_equal(fit$requestedEffects[[column]], expected$effects[[column]], label = column)
    }
    expect_equal(fit$targets2, expected$targets2)
    expect_lt(fit$tconv.max, 0.25)
    expect_gte(fit$n3, study$algorithm$n3)
    expect_equal(is.na(fit$se), is.na(expected$se))
    expect_equal(fit$theta[fit$fixed], expected$theta[fit$fixed])
    expect_lt(max(abs(fit$theta - expected$theta) / expected$se, na.rm = TRUE), 0.35)
    is_effect <- !fit$posj & !fit$fixed
    expect_lt(max(abs(log(fit$se / expected$se))[is_effect]), log(1.3))
  })
}

test_that("a conditional fit has RSiena's rates and score tests", {
  study <- stored_study("network")
  fit <- fit_study(study)
  expected <- study$expected
  expect_lt(max(abs(fit$rate - expected$rate) / expected$vrate), 0.35)
  expect_equal(fit$vrate, expected$vrate, tolerance = 0.1)
  expect_equal(colMeans(fit$ntim), fit$rate)
  expect_equal(is.na(fit$testresulto), is.na(expected$testresulto))
  expect_lt(max(abs(fit$testresulto - expected$testresulto), na.rm = TRUE), 0.2)
  expect_equal(attr(fit$f, "condEffects")$period, c("1", "2", "3"))
})

test_that("the runs of a fit give its moments", {
  fit <- fit_study(stored_study("groups"))
  by_period <- function(a, b) Reduce(`+`, lapply(1:3, function(m) cov(a[, m, ], b[, m, ])))
  expect_equal(apply(fit$sf2, c(1, 3), sum), sweep(fit$sf, 2, fit$targets, `+`))
  expect_equal(by_period(fit$sf2, fit$sf2), fit$msf)
  expect_equal(by_period(fit$sf2, fit$ssc), unname(fit$dfra))
  expect_equal(colMeans(fit$sf) / sqrt(diag(fit$msf)), fit$tconv)
  free <- !fit$fixed
  expect_equal(fit$dinv[free, free], solve(unname(fit$dfra)[free, free]))
  expect_equal(attr(fit$f, "periodNos"), c(1, 2, 4))
})

test_that("simulated networks are those that the statistics count", {
  fit <- fit_study(stored_study("groups", n3 = 50), returnDeps = TRUE)
  expect_equal(c(length(fit$sims), dim(fit$sf2)[1]), c(50, 50))
  expect_named(fit$sims[[1]]$Data2$friends, "4")
  ties <- sapply(fit$sims, function(run) nrow(run$Data1$friends[[2]]))
  expect_equal(ties, fit$sf2[, 2, fit$requestedEffects$shortName == "density"])
  expect_equal(dim(fit$f$Data2$depvars$friends), c(24, 24, 2))
})

test_that("a seed repeats a run, on any number of threads", {
  study <- stored_study("groups")
  expect_identical(fit_study(study)$sf, fit_study(study, useCluster = TRUE, nbrNodes = 1)$sf)
  study$algorithm$randomSeed <- NULL
  seeded <- function(seed) {
    set.seed(seed)
    fit_study(study)$theta
  }
  expect_identical(seeded(5), seeded(5))
  expect_false(identical(seeded(5), seeded(6)))
})

test_that("siena takes the algorithm in parts", {
  study <- stored_study("two-mode")
  parts <- split(unclass(study$algorithm), names(study$algorithm) %in% c("modelType", "MaxDegree"))
  fit <- siena(study$data, study$effects, parts[["TRUE"]], parts[["FALSE"]])
  expect_identical(fit$theta, fit_study(study)$theta)
  expect_match(readLines(paste0(study$algorithm$projname, ".txt")), "altX", all = FALSE)
})

test_that("nsub = 0 keeps the values of prevAns, and simOnly simulates them", {
  fit <- fit_study(stored_study("network"))
  kept <- fit_study(stored_study("network", nsub = 0), prevAns = fit)
  expect_equal(kept$theta, fit$theta)
  expect_equal(kept$se, fit$se, tolerance = 0.1)
  simulated <- fit_study(stored_study("network", nsub = 0, simOnly = TRUE, n3 = 400), prevAns = fit)
  expect_equal(dim(simulated$sf), c(400, fit$pp))
  expect_lt(max(abs(simulated$tstat[!fit$fixed])), 4 / sqrt(400) + 0.1)
  expect_equal(simulated$rate, fit$rate, tolerance = 0.05)
})

test_that("each run takes its row of thetaValues, fixed parameters too", {
  study <- stored_study("groups", nsub = 0, simOnly = TRUE, n3 = 40)
  values <- matrix(study$expected$theta, 40, length(study$expected$theta), byrow = TRUE)
  values[21:40, which(study$expected$effects$fix)] <- 6
  fit <- fit_study(study, thetaValues = values)
  expect_equal(fit$thetaUsed, values)
  ties <- fit$sf2[, 3, fit$requestedEffects$shortName == "density"]
  expect_gt(min(ties[21:40]), max(ties[1:20]))
  expect_error(fit_study(study, thetaValues = values[, -1]), "each of the 8 parameters")
})

test_that("a rate of pairs that is conditioned on is squared, on the way out and in", {
  study <- stored_study("two-mode", cconditional = TRUE, condvarno = 1)
  fit <- fit_study(study)
  expect_equal(fit$rate, study$expected$theta[1]^2, tolerance = 0.1)
  study$algorithm[c("nsub", "simOnly", "n3")] <- list(0, TRUE, 400)
  relative <- replace(fit$theta, fit$posj, fit$theta[fit$posj] / fit$rate)
  study$effects$initialValue[study$effects$include] <- c(fit$rate, fit$theta)
  for (values in list(NULL, rbind(relative))) {
    expect_lt(max(abs(fit_study(study, thetaValues = values)$tstat)), 4 / sqrt(400) + 0.1)
  }
})

test_that("a covariate that was changed in its data object is taken as it is", {
  study <- stored_study("two-mode", nsub = 0, simOnly = TRUE, n3 = 2)
  before <- fit_study(study)
  study$data$cCovars$size[] <- study$data$cCovars$size + 2
  after <- fit_study(study)
  expect_equal(after$targets[5], before$targets[5] + 2 * before$targets[4])
  expect_match(after$notes, "`size` was changed", all = FALSE)
})

test_that("targets replace the observed statistics", {
  study <- stored_study("two-mode")
  fit <- fit_study(study)
  density <- which(fit$requestedEffects$shortName == "density")[2]
  targets <- replace(c(fit$targets), density, fit$targets[density] - 8)
  sparser <- fit_study(study, targets = targets)
  expect_equal(c(sparser$targets), targets)
  expect_lt(sparser$theta[density], fit$theta[density] - 0.05)
})

test_that("a fit says where RSiena departs from its manual", {
  study <- stored_study("groups")
  study$effects$include[study$row("reciPop")] <- TRUE
  expect_match(fit_study(study)$notes, "`reciPop`, RSiena counts", all = FALSE)
})

test_that("an actor who leaves at a wave has no ties after it, unless absent actors are passive", {
  study <- stored_study("coevolution", nsub = 0, simOnly = TRUE, n3 = 20)
  study$data$compositionChange[[1]][[5]] <- c(1, 3)
  ties_of_leaver <- function(...) {
    fit <- fit_study(study, returnDeps = TRUE, ...)
    sum(sapply(fit$sims, function(run) sum(run$Data1$friends[[3]][, 1:2] == 5)))
  }
  expect_equal(ties_of_leaver(), 0)
  expect_gt(ties_of_leaver(absentActors = "passive"), 20)
  expect_match(fit_study(study)$notes, "absentActors", all = FALSE)
  expect_error(ties_of_leaver(absentActors = "idle"), "`absentActors`")
})

test_that("what is lacking or wrong is refused by name", {
  refused <- function(study, pattern, ...) {
    expect_error(fit_study(study, ...), pattern, fixed = TRUE, class = "tieflow_error")
  }
  refused(stored_study("network"), "`returnChains`", returnChains = TRUE)
  refused(stored_study("network"), "`prevAns`", prevAns = 1)
  refused(stored_study("network"), "`simOnly = TRUE`", thetaValues = diag(2))
  refused(stored_study("network", FRANname = "mine"), "`fn = mine`")
  refused(stored_study("network", modelType = c(friends = 3)), "not symmetric")
  refused(stored_study("network", MaxDegree = c(foes = 3)), "`MaxDegree`")
  refused(stored_study("network", cconditional = TRUE, condname = "foes"), "`condname`")
  study <- stored_study("network")
  study$effects$shortName[study$row("recip")] <- "unheardOf"
  refused(study, "`unheardOf`")
  study$effects <- stored_study("two-mode")$effects
  refused(study, "`allies`")
  study$data <- diag(3)
  refused(study, "`data`")
})
