# Goodness of fit with statistics of the user's own, and beside RSiena's.

gof <- function(...) {
  files <- in_example(c("model.toml", "truth.json"))
  suppressMessages(saom_gof(files[1], files[2], runs = 100, mend = "never", seed = 1, ...))$tests
}

test_that("a function or its kept values give the test of the same statistic", {
  degrees <- function(end) table(rowSums(end$networks$friendship))
  found <- gof(statistic = "outdegree", levels = 0:29, cumulative = FALSE, own = degrees)
  expect_equal(found$categories[[1]], found$categories[[2]])
  expect_equal(found$distance[1], found$distance[2])

  rows <- list()
  ties <- function(end) {
    count <- nrow(end$edges$friendship)
    rows[[length(rows) + 1]] <<- data.frame(run = end$run, period = end$period, ties = count)
    count
  }
  found <- gof(statistic = "density", own = list(ties = ties))
  expect_equal(found$name, c("density", "ties"))
  expect_equal(found$distance, rep(gof(values = do.call(rbind, rows))$distance, 2))
  found <- gof(statistic = "geodesic", levels = c(1, 2, Inf))
  expect_equal(found$categories[[1]]$label[3], "any")
})

test_that("a fault of a function is signalled", {
  expect_error(gof(own = function(end) stop("mine")), "mine")
  expect_error(gof(own = function(end) "many"), "give numbers", class = "tieflow_argument_error")
  expect_error(gof(own = function(end) NA), "the data", class = "tieflow_argument_error")
  expect_error(gof(own = list(sum)), "with names", class = "tieflow_argument_error")
})

test_that("with missing and structural values, the data have RSiena's statistics", {
  skip_if_not_installed("RSiena")
  withr::local_seed(1)
  draw <- function(columns, p) array(rbinom(20 * columns * 2, 1, p), c(20, columns, 2))
  x <- draw(20, 0.2)
  x[rep(diag(20) == 1, 2)] <- 0
  x[3, -3, 1] <- x[4, 5, 2] <- NA
  x[6, 7, ] <- 11
  x[8, 9, 2] <- 10
  y <- draw(6, 0.3)
  y[2, 2, 2] <- NA
  z <- matrix(sample(1:3, 40, replace = TRUE), 20)
  z[5, 1] <- z[10, 2] <- NA
  nodes <- Map(RSiena::sienaNodeSet, c(20, 6), c("Actors", "Clubs"))
  data <- RSiena::sienaDataCreate(
    x = RSiena::sienaDependent(x), z = RSiena::sienaDependent(z, type = "behavior"),
    y = RSiena::sienaDependent(y, type = "bipartite", nodeSet = c("Actors", "Clubs")),
    nodeSets = nodes
  )
  attr(data$depvars$z, "behRange") <- c(1, 3)
  model <- list(
    network = list(
      x = list(waves = list(x[, , 1], x[, , 2]), effects = "density"),
      y = list(waves = list(y[, , 1], y[, , 2]), effects = "density", two_mode = TRUE)
    ),
    behavior = list(z = list(file = z, effects = "linear"))
  )
  at <- data.frame(
    variable = rep(c("x", "y", "z"), each = 2), "function" = c("rate", "evaluation"),
    effect = c("period 1", "density", "period 1", "density", "period 1", "linear"),
    estimate = c(8, -0.6, 3, -0.4, 2, 0)
  )
  compare <- function(statistic, theirs, names, ...) {
    found <- saom_gof(model, at, statistic = statistic, runs = 200, mend = "never")$tests
    ours <- found$categories[[1]]
    theirs <- theirs(NULL, list(Data1 = data), NULL, 1, "Data1", names, ...)
    labels <- gsub("[^0-9A-Z]", "", ours$label)
    expect_equal(ours$observed, unname(theirs[labels]))
    expect_equal(sum(ours$observed), sum(theirs))
  }
  suppressMessages({
    compare("x: mixed_triad_census(y)", RSiena::mixedTriadCensus, c("x", "y"))
    compare("x: triad_census", RSiena::TriadCensus, "x")
    compare("x: ego_alter(z)", RSiena::egoAlterCombi, c("x", "z"))
    compare("x: outdegree(levels=2 3 5)", RSiena::OutdegreeDistribution, "x", c(2, 3, 5))
    compare("y: indegree(levels=0:20, cumulative=0)", RSiena::IndegreeDistribution, "y", 0:20, 0)
    compare("behavior(cumulative=0)", RSiena::BehaviorDistribution, "z", NULL, FALSE)
  })
})
